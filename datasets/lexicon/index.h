/* How n-grams are keyed, and a lexicon is made from them. index.c explains the layout. */
#pragma once

#include "datasets/lexicon.h"

/* Of entries that a file held and the lexicon does not. */
typedef struct {
    int64_t rare, too_long, empty;
} Skipped;

/* The key of a text that has from 1 to LONGEST_NGRAM tokens. */
uint64_t index_key(const Tokens *tokens);

uint64_t index_entry(uint64_t key, Prior prior);

/* `entries` holds what index_entry() gave, in rising order, one for each key. */
Lexicon *index_build(const GArray *entries, Skipped skipped);
