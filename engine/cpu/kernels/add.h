/* Adding to each row its own shift or its example's, with or without a tanh after. */
#pragma once

#include "engine/cpu/kernels/simd.h"

INLINE bool shifts_by_row(const Launch *launch)
{
    const Shape *shift = launch->in[ADD_SHIFT]->shape;
    return shift && shift->extent != EXTENT_EXAMPLES;
}

static void add_forward(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    float *const *shift = launch->in[ADD_SHIFT]->row;
    int width = out->width;
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span rows = rows_of_example(site, out->shape->extent, e);
        for (int row = rows.first; row < rows.end; row++) {
            float *y = out->row[row];
            row_put(y, launch->in[ADD_X]->row[row], 1, width, false);
            if (shift)
                row_put(y, shift[shifts_by_row(launch) ? row : e], 1, width, true);
            if (launch->op->option)
                FOR_FLOATS (i, width)
                    y[i] = formula_tanh(y[i]);
        }
    }
}

static void add_backward(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    float *const *dx = launch->in[ADD_X]->gradient;
    float *const *dshift = launch->in[ADD_SHIFT]->gradient;
    int width = out->width;
    bool by_row = shifts_by_row(launch);
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span rows = rows_of_example(site, out->shape->extent, e);
        if (dshift && !by_row && !launch->add[ADD_SHIFT])
            row_clear(dshift[e], width);
        for (int row = rows.first; row < rows.end; row++) {
            const float *y = out->row[row];
            float *dy = out->gradient[row]; /* nothing reads it after this */
            if (launch->op->option)
                FOR_FLOATS (i, width)
                    dy[i] *= formula_tanh_slope(y[i]);
            if (dx)
                row_put(dx[row], dy, 1, width, launch->add[ADD_X]);
            if (dshift)
                row_put(dshift[by_row ? row : e], dy, 1, width, !by_row || launch->add[ADD_SHIFT]);
        }
    }
}
