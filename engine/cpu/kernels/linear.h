/* y = W x + b. W has a row per output, in groups. */
#pragma once

#include "engine/cpu/blas.h"
#include "engine/cpu/kernels/gather.h"

/* OpenBLAS packs its operands, which pays on many rows, and sooner if its vectors are wider than
 * ours. It is kept to training, because a row's last bits then depend on its neighbours. */
INLINE bool suits_blas(const Launch *launch, const Site *site, Span rows)
{
    int least = site->blas_lanes > LANES ? 12 : site->blas_lanes == LANES ? 96 : INT_MAX;
    return launch->program->purpose == PURPOSE_TRAIN && rows.end - rows.first >= least &&
           launch->out->shape->columns >= 64 && !launch->in[LINEAR_X]->shape->view;
}

static void linear_forward(const Launch *launch, const Site *site)
{
    const Buffer *x = launch->in[LINEAR_X];
    const Buffer *y = launch->out;
    float *const *bias = launch->in[LINEAR_BIAS]->row;
    Span rows = rows_wanted(site, launch->op, rows_of(site, y->shape->extent, site->examples));
    int outputs = y->shape->columns;
    for (int g = 0; g < y->shape->groups; g++) {
        float *const *w = launch->in[LINEAR_WEIGHTS]->row + g * outputs;
        if (suits_blas(launch, site, rows))
            blas_product((Operand){y->row[rows.first] + g * y->stride, y->width, false},
                         (Operand){x->row[rows.first], x->stride, false},
                         (Operand){w[0], x->stride, true}, rows.end - rows.first, outputs,
                         x->stride, false);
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
    if (!x->gradient)
        return;
    Span all = rows_of(site, y->shape->extent, site->examples);
    Span rows = rows_wanted(site, launch->op, all);
    int outputs = y->shape->columns;
    bool add = launch->add[LINEAR_X];
    int width = y->width;
    for (int row = all.first; !add && row < all.end; row++)
        if (row < rows.first || row >= rows.end)
            row_clear(x->gradient[row], x->stride);
    for (int g = 0; g < y->shape->groups && rows.first < rows.end; g++, add = true) {
        float *const *w = launch->in[LINEAR_WEIGHTS]->row + g * outputs;
        float *dy = y->gradient[rows.first] + g * y->stride;
        if (suits_blas(launch, site, rows))
            blas_product((Operand){x->gradient[rows.first], x->stride, false},
                         (Operand){dy, width, false}, (Operand){w[0], x->stride, false},
                         rows.end - rows.first, x->stride, outputs, add);
        else
            mix_deep(x->gradient + rows.first, rows.end - rows.first, (Factors){dy, width, 1},
                     (Rows)w, outputs, x->stride, add);
    }
}

INLINE Span rows_of_use(const Launch *use, const Site *site)
{
    return rows_wanted(site, use->op, (Span){0, site->batch->extent[use->out->shape->extent].rows});
}

static void update_bias(const Launch *launch, const Site *site)
{
    int group = site->part;
    Gather gather;
    gather_start(&gather, site->scratch[0], launch->out->stride, false);
    for (int u = 0; u < launch->use_count; u++) {
        const Buffer *y = launch->uses[u]->out;
        Span rows = rows_of_use(launch->uses[u], site);
        for (int row = rows.first; row < rows.end; row++)
            gather_add(&gather, 1, y->gradient[row] + group * y->stride);
    }
    gather_flush(&gather);
    step_row(launch->out, group, gather.sum, false, site);
}

/* dW = dY' X, as one product over every use. */
static void linear_update(const Launch *launch, const Site *site)
{
    if (launch->slot == LINEAR_BIAS) {
        update_bias(launch, site);
        return;
    }
    MatrixSum sum;
    matrix_sum_start(&sum, launch->out, site);
    for (int u = 0; u < launch->use_count; u++) {
        const Buffer *y = launch->uses[u]->out;
        Span rows = rows_of_use(launch->uses[u], site);
        for (int row = rows.first; row < rows.end; row++)
            matrix_sum_add(&sum, y->gradient[row] + sum.group * y->stride,
                           launch->uses[u]->in[LINEAR_X]->row[row]);
    }
    matrix_sum_step(&sum);
}
