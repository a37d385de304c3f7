/* A lexicon's prior for any model. Words that training has too seldom to learn, or not at all, read
 * a row that they share with the others that the lexicon scores alike. So what the few teach holds
 * for them all, and no op has to know. */
#pragma once

#include "datasets/lexicon.h"
#include "datasets/vocabulary.h"

/* Turns `ids`, those of the words of `tokens`, into shared ones where the lexicon has a prior. */
void sharing_apply(const Vocabulary *vocabulary, const Lexicon *lexicon, const Tokens *tokens,
                   int32_t *ids);
