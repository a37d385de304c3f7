/* Softmax over the labels, and cross-entropy. */
#pragma once

#include "engine/cpu/kernels/simd.h"

static void loss_forward(const Launch *launch, const Site *site)
{
    int labels = launch->in[0]->shape->columns;
    for (int e = site->examples.first; e < site->examples.end; e++) {
        const float *logit = launch->in[0]->row[e];
        float *p = launch->kept[0]->row[e];
        float top = logit[0];
        for (int k = 1; k < labels; k++)
            top = MAX(top, logit[k]);
        FOR_FLOATS (k, launch->in[0]->stride)
            p[k] = k < labels ? formula_exp(logit[k] - top) : 0;
        float total = row_sum(p, launch->in[0]->stride);
        row_put(p, p, 1 / total, launch->in[0]->stride, false);
        int label = site->batch->target[e].label;
        launch->out->row[e][0] = label == NO_LABEL ? 0 : logf(total) + (top - logit[label]);
    }
}

static void loss_backward(const Launch *launch, const Site *site)
{
    const Buffer *logits = launch->in[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        const Target *target = &site->batch->target[e];
        row_put(logits->gradient[e], launch->kept[0]->row[e], target->weight, logits->stride,
                launch->add[0]);
        logits->gradient[e][target->label] -= target->weight;
    }
}
