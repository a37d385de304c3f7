/* The descriptor of one step. It lives in back-end memory, and is all that differs from one step to
 * the next: ops read extents, offsets, randomness and rates here and never from their arguments, so
 * a back end can record a step once and replay it. */
#pragma once

#include "engine/arena.h"
#include "engine/corpus.h"
#include "engine/tape.h"

/* The most that a batch may hold. */
typedef struct {
    int examples, tokens, longest;
} Capacity;

enum { NO_ROW = -1 };

/* One extent of a batch, with no padding. */
typedef struct {
    int32_t *first; /* by example, and one more: where its rows start */
    int32_t *id;    /* by row */

    /* While training, the rows are also chained by id, so that an update finds all that used one
     * table row. */
    int32_t *example;  /* by row */
    int32_t *next;     /* by row: another row with the same id, or NO_ROW */
    int32_t *head;     /* by id: the first row of its chain, or NO_ROW */
    int32_t *distinct; /* the ids that occur */
    int32_t distinct_count;
} Ragged;

typedef struct {
    int32_t term, term_length;
    int32_t label; /* or NO_LABEL */
    float weight;  /* of its loss in the objective */
} Target;

typedef struct {
    int32_t examples;
    Ragged extent[EXTENT_RAGGED];
    Target *target;  /* by example */
    uint32_t random; /* this step's key */
    float rate, l2;
    bool dense; /* update every row of the tables, not only those in the batch */
} Batch;

/* How many rows of an extent a batch may have. */
int capacity_rows(Capacity capacity, Extent extent);

/* Room for any `examples` samples of the corpus. */
Capacity capacity_for(const Corpus *corpus, int examples);

/* Takes a batch from the arena. `ids` bounds the ids that are chained; 0 chains none. */
Batch *batch_lay_out(Arena *arena, Capacity capacity, int ids);

/* Describes the samples that `order` picks. Their weights are left to the caller. */
void batch_fill(Batch *batch, const Corpus *corpus, const int32_t *order, int count);
