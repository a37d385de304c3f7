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
    const float *pooled = site->batch->pooled;
    int labels = logits->shape->columns;
    float floor = launch->program->purpose == PURPOSE_TRAIN ? launch->op->number / labels : 0;
    for (int e = site->examples.first; e < site->examples.end; e++) {
        const Target *target = &site->batch->target[e];
        const float *p = pooled ? pooled + e * logits->stride : launch->kept[0]->row[e];
        int label = target->label == NO_LABEL ? likeliest(p, labels) : target->label;
        float *gradient = logits->gradient[e];
        row_put(gradient, p, target->weight, logits->stride, false);
        for (int k = 0; floor > 0 && k < labels; k++)
            gradient[k] -= target->weight * floor;
        /* The others' sum, because p - 1 has no digits left when the model is sure. */
        gradient[label] = 0;
        gradient[label] = -row_sum(gradient, logits->stride);
    }
}
