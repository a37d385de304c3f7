/* The descriptor of one step. It is all that differs from one step to
 * the next: ops read extents, offsets, randomness and rates here and never from their arguments, so
 * a back end can record a step once and replay it. */
#pragma once

#include "engine/arena.h"
#include "engine/lattice.h"
#include "engine/settings.h"

/* The most that a batch may hold. */
typedef struct {
    int examples, tokens, longest;
    int past_words; /* of earlier batches, whose rows are kept; only while the weights stay still */
} Capacity;

/* One extent of a batch, with no padding. */
typedef struct {
    int32_t rows;
    int32_t *first; /* by example, and one more: where its rows start. For words, 0, 1, 2... */
    int32_t *id;    /* by row */

    /* While training, the rows are also chained by id, so that an update finds all that used one
     * table row. Ids past the table's are pretrained words, which nothing updates. */
    int32_t table_rows;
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
    float fade;    /* as in Sample */
} Target;

/* Which tokens are the same word. */
typedef struct {
    int32_t *word;  /* by token */
    int32_t *token; /* by word: one of its tokens */
    int32_t *next;  /* by token: another of the same word, or NO_ROW */
    int32_t *seen;  /* by id: its word plus one, or 0. NULL makes every token a word of its own */
    int32_t past, most_past; /* how many of the words are from earlier batches, and may be */
} Repeats;

/* A lattice's nodes by kind. Its words are ordered by the kinds that they feed: only chain nodes,
 * then both, then only forks. */
typedef struct {
    int32_t *row[NODE_KINDS], count[NODE_KINDS];
    int32_t first_forked, chained; /* of the words */
} Kinds;

typedef struct {
    int32_t examples;
    Ragged extent[EXTENT_RAGGED];
    Repeats repeats;  /* if the tape has EXTENT_WORDS */
    Node *node;       /* if it has EXTENT_NODES */
    Kinds kinds;      /* likewise */
    uint32_t *priors; /* if it has OP_PRIORS: by token, a bit for each of the PRIOR_MARKS */
    Target *target;   /* by example */
    uint32_t random;  /* this step's key */
    Optimizer optimizer;
    float rate, l2;
    float clip; /* the most that the whole gradient's norm may be; 0 for no limit */
    /* Above 0, the step repeats the last one's batch, with each of EXTENT_WORDS' vectors moved
     * along the gradient that it had then; see formula_attack(). */
    float attack;
    bool dense; /* update every row of the tables, not only those in the batch */
    bool blind; /* batch_fill() leaves out every sample's term and category */

    /* For saliency, or NULL: padded rows of probabilities for the backward pass to start from. */
    const float *pooled;
} Batch;

/* How many rows of an extent a batch may have. */
int capacity_rows(Capacity capacity, Extent extent);

/* Room for any `examples` samples of the corpus. */
Capacity capacity_for(const Corpus *corpus, int examples);

/* Takes a batch for a tape from the arena. Ids below `merged` are merged into words. */
Batch *batch_lay_out(Arena *arena, const Tape *tape, Capacity capacity, bool chained, int merged);

/* Describes the samples that `order` picks. Each has a weight of 1. */
void batch_fill(Batch *batch, const Corpus *corpus, const int32_t *order, int count);

/* Has the next batch work out all of its words anew. */
void batch_forget_words(Batch *batch);
