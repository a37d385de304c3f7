/* The neural bag of words: a softmax of the summed word vectors. It ignores any aspect. */
#include "engine/models/models.h"

Value nbow_record(const Blueprint *blueprint)
{
    Tape *tape = blueprint->tape;
    const Settings *settings = blueprint->settings;
    Value words = tape_lookup(tape, blueprint_words(blueprint, "A"), EXTENT_TOKENS);
    tape_tap(tape, TAP_INPUT, words);
    Value sum = tape_pool(tape, tape_dropout(tape, words, settings->dropout), false);
    return blueprint_output(blueprint, sum);
}
