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

/* How many rows early one is asked for. A rare word's has left the cache since it was last seen,
 * and other cores have copies of what they read, which a write must first recall. */
enum { AHEAD = 2 };

INLINE void prefetch_step(const Buffer *parameter, int row, const Site *site)
{
    int width = parameter->width;
    for (int i = 0; i < width; i += ROW_ALIGN) {
        __builtin_prefetch(parameter->row[row] + i, 1);
        __builtin_prefetch(parameter->moments[row] + width + i, 1);
        if (site->batch->optimizer == OPTIMIZER_ADAM)
            __builtin_prefetch(parameter->moments[row] + i, 1);
    }
}

/* The optimiser's step, with L2, on one row of a parameter. */
INLINE void step_at(Pace pace, const Buffer *parameter, int row, const float *gradient,
                    const Site *site)
{
    int width = parameter->width;
    float *weight = parameter->row[row];
    float *mean = parameter->moments[row];
    float *square = mean + width;
    float rate = pace.rate * parameter->shape->parameter.pace;
    float decay = 2 * pace.l2;
    float scale = site->scale;
    if (site->batch->optimizer == OPTIMIZER_ADAM)
        FOR_FLOATS (i, width)
            weight[i] = formula_adam(weight[i], scale * gradient[i] + decay * weight[i], &mean[i],
                                     &square[i], rate);
    else if (site->batch->optimizer == OPTIMIZER_ADAGRAD)
        FOR_FLOATS (i, width)
            weight[i] = formula_adagrad(weight[i], scale * gradient[i] + decay * weight[i],
                                        &square[i], rate);
    else
        FOR_FLOATS (i, width)
            weight[i] -= rate * (scale * gradient[i] + decay * weight[i]);
}

/* A gradient that is `lasting` stays as it is until the step ends, so it can be held in place. */
static void step_row(const Buffer *parameter, int row, const float *gradient, bool lasting,
                     const Site *site)
{
    int width = parameter->width;
    Held *held = site->held;
    if (!held) {
        step_at((Pace){site->batch->rate, site->batch->l2}, parameter, row, gradient, site);
        return;
    }
    held->squares += row_dot(gradient, gradient, width);
    if (!lasting) {
        row_put(held->room, gradient, 1, width, false);
        gradient = held->room;
        held->room += width;
    }
    held->rows[held->count++] = (HeldRow){row, gradient};
}

static void step_held(const Launch *launch, const Site *site)
{
    const Held *held = site->held;
    Site stepping = *site;
    stepping.held = NULL;
    for (int i = 0; i < held->count; i++) {
        prefetch_step(launch->out, held->rows[MIN(i + AHEAD, held->count - 1)].row, site);
        step_row(launch->out, held->rows[i].row, held->rows[i].gradient, true, &stepping);
    }
}

/* The gradient of one tile of a matrix: some rows of one group. It is a sum of outer products, each
 * of a factor per row with a vector, which are queued and then multiplied all at once. */
typedef struct {
    const Buffer *matrix;
    const Site *site;
    int group, first, count;
    bool begun;
    int terms;
    _Alignas(Vec) float factor[MIX_DEPTH][SCRATCH_ROWS];
    const float *vector[MIX_DEPTH];
} MatrixSum;

INLINE void matrix_sum_start(MatrixSum *sum, const Buffer *matrix, const Site *site)
{
    int blocks = site->parts / matrix->shape->parameter.groups;
    sum->matrix = matrix;
    sum->site = site;
    sum->group = site->part / blocks;
    sum->first = site->part % blocks * SCRATCH_ROWS;
    sum->count = MIN(SCRATCH_ROWS, matrix->shape->parameter.rows - sum->first);
    sum->begun = false;
    sum->terms = 0;
}

static void matrix_sum_flush(MatrixSum *sum)
{
    mix(sum->site->scratch, sum->count, (Factors){sum->factor[0], 1, SCRATCH_ROWS}, sum->vector,
        sum->terms, (Span){0, sum->matrix->width}, sum->begun);
    sum->begun = true;
    sum->terms = 0;
}

/* Queues a vector, and returns where the factors of the tile's rows go. */
INLINE float *matrix_sum_next(MatrixSum *sum, const float *vector)
{
    if (sum->terms == MIX_DEPTH)
        matrix_sum_flush(sum);
    sum->vector[sum->terms] = vector;
    return sum->factor[sum->terms++];
}

/* `factors` is a padded row, with one for each row of the group. */
INLINE void matrix_sum_add(MatrixSum *sum, const float *factors, const float *vector)
{
    row_put(matrix_sum_next(sum, vector), factors + sum->first, 1, row_padded(sum->count), false);
}

INLINE void matrix_sum_step(MatrixSum *sum)
{
    matrix_sum_flush(sum);
    int first = sum->group * sum->matrix->shape->parameter.rows + sum->first;
    for (int i = -AHEAD; i < sum->count; i++) {
        if (i + AHEAD < sum->count && !sum->site->held)
            prefetch_step(sum->matrix, first + i + AHEAD, sum->site);
        if (i >= 0)
            step_row(sum->matrix, first + i, sum->site->scratch[i], false, sum->site);
    }
}
