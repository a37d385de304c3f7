/* Dropout. The mask is a hash, so the backward pass works it out again rather than storing it. */
#pragma once

#include "engine/cpu/kernels/simd.h"

INLINE void drop(const Launch *launch, const Site *site, float *const *to, float *const *from,
                 bool add)
{
    const Buffer *out = launch->out;
    int width = out->width;
    float rate = launch->program->purpose == PURPOSE_TRAIN ? launch->op->number : 0;
    uint32_t key = random_key(site->batch->random, launch->op->out);
    Span rows = rows_of(site, out->shape->extent, site->examples);
    for (int row = rows.first; row < rows.end; row++) {
        float *y = to[row];
        const float *x = from[row];
        uint32_t start = (uint32_t)row * width;
        FOR_FLOATS (i, width)
            y[i] = x[i] * formula_dropout(key, start + i, rate) + (add ? y[i] : 0);
    }
}

static void dropout_forward(const Launch *launch, const Site *site)
{
    drop(launch, site, launch->out->row, launch->in[0]->row, false);
}

static void dropout_backward(const Launch *launch, const Site *site)
{
    if (launch->add[0])
        drop(launch, site, launch->in[0]->gradient, launch->out->gradient, true);
    else
        drop(launch, site, launch->in[0]->gradient, launch->out->gradient, false);
}
