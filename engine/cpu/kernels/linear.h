/* y = W x + b. W has a row per output, in groups. */
#pragma once

#include "engine/cpu/blas.h"
#include "engine/cpu/kernels/gather.h"

enum { LINEAR_X, LINEAR_WEIGHTS, LINEAR_BIAS };

/* OpenBLAS packs its operands, which pays on many rows, and sooner if its vectors are wider than
 * ours. It is kept to training, because a row's last bits then depend on its neighbours. */
INLINE bool suits_blas(const Launch *launch, const Site *site, Span rows)
{
    int least = site->blas_lanes > LANES ? 12 : site->blas_lanes == LANES ? 96 : INT_MAX;
    return launch->program->trains && rows.end - rows.first >= least &&
           launch->out->shape->columns >= 64 && !launch->in[LINEAR_X]->shape->view;
}

static void linear_forward(const Launch *launch, const Site *site)
{
    const Buffer *x = launch->in[LINEAR_X];
    const Buffer *y = launch->out;
    float *const *bias = launch->in[LINEAR_BIAS]->row;
    Span rows = rows_of(site, y->shape->extent, site->examples);
    int outputs = y->shape->columns;
    for (int g = 0; g < y->shape->groups; g++) {
        float *const *w = launch->in[LINEAR_WEIGHTS]->row + g * outputs;
        if (suits_blas(launch, site, rows))
            blas_product(
                (Matrix){y->row[rows.first] + g * y->stride, y->shape->groups * y->stride, false},
                (Matrix){x->row[rows.first], x->stride, false}, (Matrix){w[0], x->stride, true},
                rows.end - rows.first, outputs, x->stride, false);
        else
            dots(y->row + rows.first, g * y->stride, (Rows)x->row + rows.first,
                 rows.end - rows.first, (Rows)w, outputs, x->stride);
        for (int row = rows.first; bias && row < rows.end; row++)
            row_put(y->row[row] + g * y->stride, bias[g], 1, y->stride, true);
    }
}

static void linear_backward(const Launch *launch, const Site *site)
{
    const Buffer *x = launch->in[LINEAR_X];
    const Buffer *y = launch->out;
    Span rows = rows_of(site, y->shape->extent, site->examples);
    if (!x->gradient || rows.first == rows.end)
        return;
    int outputs = y->shape->columns;
    bool add = launch->add[LINEAR_X];
    int width = y->shape->groups * y->stride;
    for (int g = 0; g < y->shape->groups; g++, add = true) {
        float *const *w = launch->in[LINEAR_WEIGHTS]->row + g * outputs;
        float *dy = y->gradient[rows.first] + g * y->stride;
        if (suits_blas(launch, site, rows))
            blas_product((Matrix){x->gradient[rows.first], x->stride, false},
                         (Matrix){dy, width, false}, (Matrix){w[0], x->stride, false},
                         rows.end - rows.first, x->stride, outputs, add);
        else
            mix_deep(x->gradient + rows.first, rows.end - rows.first, (Factors){dy, width, 1},
                     (Rows)w, outputs, x->stride, add);
    }
}

INLINE int rows_in_batch(const Buffer *value, const Site *site)
{
    return site->batch->extent[value->shape->extent].first[site->batch->examples];
}

static void update_bias(const Launch *launch, const Site *site, int group)
{
    Gather gather;
    gather_start(&gather, site->scratch[0], launch->out->stride, false);
    for (int u = 0; u < launch->use_count; u++) {
        const Buffer *y = launch->uses[u]->out;
        for (int row = 0; row < rows_in_batch(y, site); row++)
            gather_add(&gather, 1, y->gradient[row] + group * y->stride);
    }
    gather_flush(&gather);
    step_row(launch->out, group, gather.sum, site->batch);
}

/* dW = dY' X for some outputs of one group, as one product over every use. */
static void weight_gradient(const Launch *launch, const Site *site, int group, Span outputs)
{
    float factor[MIX_DEPTH][SCRATCH_ROWS];
    const float *input[MIX_DEPTH];
    Factors dy = {factor[0], 1, SCRATCH_ROWS};
    int count = outputs.end - outputs.first;
    int terms = 0;
    bool add = false;
    for (int u = 0; u < launch->use_count; u++) {
        const Buffer *y = launch->uses[u]->out;
        for (int row = 0, rows = rows_in_batch(y, site); row < rows; row++) {
            if (terms == MIX_DEPTH) {
                mix(site->scratch, count, dy, input, terms, launch->out->stride, add);
                terms = 0;
                add = true;
            }
            memcpy(factor[terms], y->gradient[row] + group * y->stride + outputs.first,
                   count * sizeof(float));
            input[terms++] = launch->uses[u]->in[LINEAR_X]->row[row];
        }
    }
    mix(site->scratch, count, dy, input, terms, launch->out->stride, add);
}

static void linear_update(const Launch *launch, const Site *site)
{
    const Parameter *parameter = &launch->out->shape->parameter;
    int blocks = site->parts / parameter->groups;
    int group = site->part / blocks;
    if (launch->slot == LINEAR_BIAS) {
        update_bias(launch, site, group);
        return;
    }
    int first = site->part % blocks * SCRATCH_ROWS;
    Span outputs = {first, MIN(first + SCRATCH_ROWS, parameter->rows)};
    weight_gradient(launch, site, group, outputs);
    for (int o = outputs.first; o < outputs.end; o++)
        step_row(launch->out, group * parameter->rows + o, site->scratch[o - first], site->batch);
}
