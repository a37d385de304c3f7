/* The files that vectors are published in. GloVe's text has a word and its numbers on each line;
 * word2vec's and fastText's put "COUNT DIM" first; word2vec's binary follows that header with each
 * word, a space and DIM little-endian floats. */
#pragma once

#include "datasets/input.h"

typedef struct {
    Input *input;
    int dim;
    bool binary;
    int64_t announced, seen; /* words: by the header, or 0; and so far */
} VectorParser;

/* Works out the format and `dim`. It borrows `input`. */
bool parser_start(VectorParser *parser, Input *input, GError **error);

/* Writes `dim` floats, and gives their word, which lasts until the next call and need not be UTF-8.
 * `word->begin` is NULL at the end. */
bool parser_next(VectorParser *parser, Span *word, float *row, GError **error);
