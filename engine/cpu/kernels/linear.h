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

/* One product, in parts that are each summed as the whole would be. */
typedef struct {
    const Launch *launch;
    Span rows;
    bool by_blas;
    int parts;
} Product;

/* A few examples wait on a matrix's passage through one core, which idle cores can shorten. */
INLINE void multiply(const Launch *launch, const Site *site, Span rows, TeamTask *part)
{
    const Buffer *w = launch->in[LINEAR_WEIGHTS];
    int shares = (int)((int64_t)w->shape->rows * w->stride / (2 * LARGE_MATRIX));
    Product product = {launch, rows, suits_blas(launch, site, rows), 1};
    if (!product.by_blas)
        product.parts = CLAMP(shares, 1, 1 + site->spare_cores);
    if (rows.first == rows.end)
        return;
    if (product.parts > 1)
        team_run(site->team, product.parts, product.parts, part, &product);
    else
        part(&product, 0, 0);
}

static void forward_part(void *data, int part, int member G_GNUC_UNUSED)
{
    const Product *product = data;
    const Buffer *x = product->launch->in[LINEAR_X];
    const Buffer *y = product->launch->out;
    float *const *w = product->launch->in[LINEAR_WEIGHTS]->row;
    Span rows = product->rows;
    int outputs = y->shape->columns;
    Span share = span_part(y->shape->groups * outputs, part, product->parts);
    for (int first = share.first, count; first < share.end; first += count) {
        int at = first / outputs * y->stride + first % outputs;
        count = MIN(outputs - first % outputs, share.end - first);
        if (product->by_blas)
            blas_product((Operand){y->row[rows.first] + at, y->width, false},
                         (Operand){x->row[rows.first], x->stride, false},
                         (Operand){w[first], x->stride, true}, rows.end - rows.first, count,
                         x->stride, false);
        else
            dots(y->row + rows.first, at, (Rows)x->row + rows.first, rows.end - rows.first,
                 (Rows)w + first, count, x->stride);
    }
}

static void linear_forward(const Launch *launch, const Site *site)
{
    const Buffer *y = launch->out;
    float *const *bias = launch->in[LINEAR_BIAS]->row;
    Span rows = rows_wanted(site, launch->op, rows_of(site, y->shape->extent, site->examples));
    multiply(launch, site, rows, forward_part);
    for (int row = rows.first; bias && row < rows.end; row++)
        row_put(y->row[row], bias[0], 1, y->width, true); /* its groups lie end to end */
}

static void backward_part(void *data, int part, int member G_GNUC_UNUSED)
{
    const Product *product = data;
    const Launch *launch = product->launch;
    const Buffer *x = launch->in[LINEAR_X];
    const Buffer *y = launch->out;
    Span rows = product->rows;
    Span share = span_part(x->stride / ROW_ALIGN, part, product->parts);
    Span columns = {share.first * ROW_ALIGN, share.end * ROW_ALIGN};
    int outputs = y->shape->columns;
    bool add = launch->add[LINEAR_X];
    for (int g = 0; g < y->shape->groups; g++, add = true) {
        float *const *w = launch->in[LINEAR_WEIGHTS]->row + g * outputs;
        float *dy = y->gradient[rows.first] + g * y->stride;
        if (product->by_blas)
            blas_product((Operand){x->gradient[rows.first], x->stride, false},
                         (Operand){dy, y->width, false}, (Operand){w[0], x->stride, false},
                         rows.end - rows.first, x->stride, outputs, add);
        else
            mix_deep(x->gradient + rows.first, rows.end - rows.first, (Factors){dy, y->width, 1},
                     (Rows)w, outputs, columns, add);
    }
}

static void linear_backward(const Launch *launch, const Site *site)
{
    const Buffer *x = launch->in[LINEAR_X];
    if (!x->gradient)
        return;
    Span all = rows_of(site, launch->out->shape->extent, site->examples);
    Span rows = rows_wanted(site, launch->op, all);
    for (int row = all.first; !launch->add[LINEAR_X] && row < all.end; row++)
        if (row < rows.first || row >= rows.end)
            row_clear(x->gradient[row], x->stride);
    multiply(launch, site, rows, backward_part);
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
