/* Finds what to ask about a text that names no aspect: the terms seen in training that it contains,
 * or the categories that a small detector hears in it. Immutable once it has learned. */
#pragma once

#include "datasets/tokens.h"
#include "engine/corpus.h"

#include <stdbool.h>

/* The known terms. Each is its folded words with spaces between. */
typedef struct Terms Terms;

Terms *terms_new(void);
void terms_free(Terms *terms);

/* Adds the term that `tokens` marks. */
void terms_add(Terms *terms, const Tokens *tokens);

/* The terms, each followed by a newline; and the reverse. */
const char *terms_text(const Terms *terms);
void terms_restore(Terms *terms, const char *text);

/* A term's words in a text, or a category's id. */
typedef struct {
    int term, term_length;
    int category;
} Found;

/* Appends each different term of the text to `found`, an array of Found, where it first stands. Of
 * terms that overlap, the earliest and then the longest wins. */
void terms_find(const Terms *terms, const Tokens *tokens, GArray *found);

/* A logistic regression for each category, on a text's counts of the commonest words. */
typedef struct {
    int words, categories;
    float *weights; /* [words][categories]; row 0, the unknown word's, is the bias */
} Detector;

/* All zero. It keeps fewer than `words` when there are very many categories. */
Detector *detector_new(int words, int categories);
void detector_free(Detector *detector);

/* `corpus` has a sample for each text and category. Those of one text are neighbours, and share
 * their `first`. */
void detector_learn(Detector *detector, const Corpus *corpus);

/* The place of the word that most signals a category; the first of equals. */
int detector_strongest(const Detector *detector, const int32_t *words, int count, int category);

/* Appends the text's categories to `found`, an array of Found. */
void detector_find(const Detector *detector, const int32_t *words, int count, GArray *found);
