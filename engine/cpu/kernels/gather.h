/* Summing a gradient from many scattered shares, in one pass, and stepping a parameter by it. */
#pragma once

#include "engine/cpu/kernels/products.h"

enum { GATHER_TERMS = 128 };

/* One row's running sum of factor * vector. Terms are queued, and added in registers. */
typedef struct {
    float *sum;
    int width;
    bool begun; /* whether `sum` holds anything yet */
    int count;
    float factor[GATHER_TERMS];
    const float *vector[GATHER_TERMS];
} Gather;

INLINE void gather_start(Gather *gather, float *sum, int width, bool begun)
{
    gather->sum = sum;
    gather->width = width;
    gather->begun = begun;
    gather->count = 0;
}

INLINE void gather_flush(Gather *gather)
{
    mix_one(gather->sum, gather->factor, 1, gather->vector, gather->count, gather->width,
            gather->begun);
    gather->begun = true;
    gather->count = 0;
}

INLINE void gather_add(Gather *gather, float factor, const float *vector)
{
    if (gather->count == GATHER_TERMS)
        gather_flush(gather);
    gather->factor[gather->count] = factor;
    gather->vector[gather->count++] = vector;
}

/* Adds what the value's outer products send to token `token` of an example. */
INLINE void gather_outers(Gather *gather, const Buffer *value, int example, int token)
{
    for (int o = 0; o < value->outer_count; o++) {
        const OuterRows *outer = &value->outers[o];
        for (int k = 0; k < outer->groups; k++)
            gather_add(gather, outer->along[example][k * outer->along_stride + token],
                       outer->across[example] + k * outer->across_stride);
    }
}

static void settle(const Launch *launch, const Site *site)
{
    const Buffer *value = launch->out;
    Gather gather;
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span rows = rows_of_example(site, EXTENT_TOKENS, e);
        for (int row = rows.first; row < rows.end; row++) {
            gather_start(&gather, value->gradient[row], value->stride, launch->add[0]);
            gather_outers(&gather, value, e, row - rows.first);
            gather_flush(&gather);
        }
    }
}

/* Adam's step, with L2, on one row of a parameter. */
static void step_row(const Buffer *parameter, int row, const float *gradient, const Batch *batch)
{
    int width = parameter->stride;
    float *weight = parameter->row[row];
    float *mean = parameter->moments[row];
    float *square = mean + width;
    float rate = batch->rate * parameter->shape->parameter.pace;
    float decay = 2 * batch->l2;
    FOR_FLOATS (i, width)
        weight[i] =
            formula_adam(weight[i], gradient[i] + decay * weight[i], &mean[i], &square[i], rate);
}
