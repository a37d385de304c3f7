/* A batch as the GPU reads it: one run of bytes, with offsets in place of pointers, that is only as
 * long as this batch needs. It compiles as C and as CUDA. */
#pragma once

#include "engine/ops.h"

/* Bytes from the start of the Step; always a multiple of STEP_ALIGN. */
typedef uint32_t Offset;
enum { STEP_ALIGN = 16 };

/* One example. */
typedef struct {
    int32_t first[EXTENT_RAGGED], end[EXTENT_RAGGED]; /* its rows */
    int32_t term, term_length, label;                 /* the label is negative if it has none */
    float weight;
} Text;

typedef struct {
    int32_t child[2], token, kind; /* a missing child is negative */
    float features[PRIOR_FEATURES + 1];
} Vertex;

/* The rows of gradient that add up to one row, `id`, of a table or of a value over words. */
typedef struct {
    int32_t id, first, end; /* the last two index Sums.terms */
} Sum;

typedef struct {
    int32_t count;
    Offset sums;    /* of Sum */
    Offset terms;   /* of pointers to rows in the GPU's memory */
    Offset present; /* for a dense update: a bit for each id that has a Sum */
} Sums;

/* A Text for each example follows it. */
typedef struct __attribute__((aligned(STEP_ALIGN))) {
    uint32_t size;
    int32_t next; /* the slot of the ring that the following step will be in */
    int32_t rows[EXTENT_RAGGED];
    uint32_t random;
    int32_t optimizer, dense;
    float rate, l2, clip, attack;

    Offset id[EXTENT_RAGGED];       /* of int32_t, by row */
    Offset borrowed[EXTENT_RAGGED]; /* the pretrained rows for ids past a table's own */
    Offset word;                    /* of int32_t, by token */
    Offset priors;                  /* of uint32_t, by token */
    Offset vertices;                /* of Vertex, by node */
    Offset sums;                    /* of Sums */
} Step;
