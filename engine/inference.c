#include "engine/inference.h"

/* The usual batch is small enough for its buffers to stay in cache. */
enum { MOST_EXAMPLES = 64, USUAL_TOKENS = 4096, USUAL_LONGEST = 512 };

struct Inference {
    const Model *model;
    const Weights *weights;
    Purpose purpose;
    Capacity room;  /* of the usual program */
    Program *usual; /* each is made when first needed */
    Program *large; /* for one text that is too long for the other */
};

Inference *inference_new(const Model *model, const Weights *weights, Purpose purpose)
{
    return g_memdup2(&(Inference){.model = model,
                                  .weights = weights,
                                  .purpose = purpose,
                                  .room = {MOST_EXAMPLES, USUAL_TOKENS, USUAL_LONGEST}},
                     sizeof(Inference));
}

void inference_free(Inference *inference)
{
    g_clear_pointer(&inference->usual, program_free);
    g_clear_pointer(&inference->large, program_free);
    g_free(inference);
}

static Program *program_for(Inference *inference, int length, GError **error)
{
    Capacity capacity = inference->room;
    Program **program = &inference->usual;
    if (length > USUAL_LONGEST) {
        capacity = (Capacity){1, length + length / 2, length + length / 2};
        program = &inference->large;
    }
    if (*program && (*program)->capacity.longest < length)
        g_clear_pointer(program, program_free);
    if (!*program)
        *program = program_new(inference->weights, vocabulary_vectors(inference->model->vocabulary),
                               capacity, inference->purpose, error);
    return *program;
}

/* Lists as many samples as fit, from `first` on. */
static int choose(const Corpus *corpus, int first, Capacity room, int32_t *order)
{
    int count = 0;
    for (int i = first; i < corpus_size(corpus) && count < room.examples; i++) {
        int length = corpus_sample(corpus, i)->length;
        room.tokens -= length;
        if (length > room.longest || room.tokens < 0)
            break;
        order[count++] = i;
    }
    return count;
}

bool inference_run(Inference *inference, const Corpus *corpus, int cores, Answer *answer,
                   void *data, GError **error)
{
    for (int first = 0; first < corpus_size(corpus);) {
        Program *program = program_for(inference, corpus_sample(corpus, first)->length, error);
        if (!program)
            return false;
        int32_t order[MOST_EXAMPLES];
        int count = choose(corpus, first, program->capacity, order);
        batch_fill(program->batch, corpus, order, count);
        program_run(program, cores);
        if (!program_await_answers(program, error))
            return false;
        for (int e = 0; e < count; e++)
            answer(program, e, first++, data);
    }
    return true;
}

bool inference_once(const Model *model, const Weights *weights, Purpose purpose,
                    const Corpus *corpus, Answer *answer, void *data, GError **error)
{
    if (corpus_size(corpus) == 0)
        return true;
    g_autoptr(Inference) inference = inference_new(model, weights, purpose);
    Capacity needed = capacity_for(corpus, MOST_EXAMPLES);
    inference->room = (Capacity){needed.examples, CLAMP(needed.tokens, 1, USUAL_TOKENS),
                                 CLAMP(needed.longest, 1, USUAL_LONGEST)};
    return inference_run(inference, corpus, 1, answer, data, error);
}

void answer_score(const Program *program, int example, int index G_GNUC_UNUSED, void *data)
{
    scores_add(data, program->batch->target[example].label,
               program_tap(program, TAP_PROBABILITIES, 0, example),
               *program_tap(program, TAP_LOSS, 0, example));
}
