/* Scoring memories against a query, and reading them by a softmax of the scores. A per-token row
 * holds stale numbers past its example's length, so every sum here masks them. */
#pragma once

#include "engine/cpu/kernels/products.h"

/* Groups are taken this many at a time. */
enum { SCORE_GROUPS = 12 };

INLINE void point_at_groups(float **group, int count, float *start, int stride)
{
    for (int k = 0; k < count; k++)
        group[k] = start + k * stride;
}

static void score_forward(const Launch *launch, const Site *site)
{
    const Buffer *query = launch->in[SCORE_QUERY];
    const Buffer *scores = launch->out;
    float *q[SCORE_GROUPS];
    float *s[SCORE_GROUPS];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span tokens = rows_of_example(site, EXTENT_TOKENS, e);
        for (int k = 0; k < query->shape->groups; k += SCORE_GROUPS) {
            int count = MIN(query->shape->groups - k, SCORE_GROUPS);
            point_at_groups(q, count, query->row[e] + k * query->stride, query->stride);
            point_at_groups(s, count, scores->row[e] + k * scores->stride, scores->stride);
            dots(s, 0, (Rows)q, count, (Rows)launch->in[SCORE_MEMORIES]->row + tokens.first,
                 tokens.end - tokens.first, query->stride);
        }
    }
}

static void score_backward(const Launch *launch, const Site *site)
{
    const Buffer *query = launch->in[SCORE_QUERY];
    const Buffer *scores = launch->out;
    bool add = launch->add[SCORE_QUERY];
    float *dq[SCORE_GROUPS];
    for (int e = site->examples.first; query->gradient && e < site->examples.end; e++) {
        Span tokens = rows_of_example(site, EXTENT_TOKENS, e);
        Rows memories = (Rows)launch->in[SCORE_MEMORIES]->row + tokens.first;
        int n = tokens.end - tokens.first;
        for (int k = 0; k < query->shape->groups; k += SCORE_GROUPS) {
            int count = MIN(query->shape->groups - k, SCORE_GROUPS);
            Factors ds = {scores->gradient[e] + k * scores->stride, scores->stride, 1};
            point_at_groups(dq, count, query->gradient[e] + k * query->stride, query->stride);
            if (count == 1)
                mix_one(dq[0], ds.start, 1, memories, n, query->stride, add);
            else
                mix(dq, count, ds, memories, n, (Span){0, query->stride}, add);
        }
    }
}

INLINE float mix_of(const Launch *launch, int example, int group)
{
    return launch->in[READ_MIX]->row ? launch->in[READ_MIX]->row[example][group] : 1;
}

/* z = the sum over groups of mix * tanh(score + shift). */
INLINE void squash(const Launch *launch, int e, int n, float *z)
{
    const Buffer *scores = launch->in[READ_SCORES];
    int width = row_padded(n);
    for (int k = 0; k < scores->shape->groups; k++) {
        const float *s = scores->row[e] + k * scores->stride;
        float *t = launch->kept[READ_SQUASHED]->row[e] + k * scores->stride;
        float shift = launch->in[READ_SHIFT]->row[e][k];
        FOR_FLOATS (i, width)
            t[i] = formula_tanh(i < n ? s[i] + shift : 0);
        row_put(z, t, mix_of(launch, e, k), width, k > 0);
    }
}

/* p = softmax(z - distance * words from the term), and zero past n. */
INLINE void soften(float *p, const float *z, int n, float distance, const Target *target)
{
    int width = row_padded(n);
    int term = target->term;
    int term_length = target->term_length;
    FOR_FLOATS (i, width)
        p[i] = i < n ? z[i] - distance * (float)formula_distance(i, term, term_length) : -INFINITY;
    float top = row_max(p, width);
    FOR_FLOATS (i, width)
        p[i] = i < n ? formula_exp(p[i] - top) : 0;
    row_put(p, p, 1 / row_sum(p, width), width, false);
}

static void read_forward(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    const Buffer *carried = launch->in[READ_CARRIED];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span tokens = rows_of_example(site, EXTENT_TOKENS, e);
        int n = tokens.end - tokens.first;
        const Target *target = &site->batch->target[e];
        float *p = launch->kept[READ_WEIGHTS]->row[e];
        float *z = launch->in[READ_SCORES]->row[e];
        if (launch->in[READ_SHIFT]->row) {
            z = site->scratch[0];
            squash(launch, e, n, z);
        }
        if (n > 0)
            soften(p, z, n, target->term_length ? launch->op->number : 0, target);
        if (carried->row)
            row_put(out->row[e], carried->row[e], 1, out->stride, false);
        mix_one(out->row[e], p, 1, (Rows)launch->in[READ_CONTENTS]->row + tokens.first, n,
                out->stride, carried->row != NULL);
    }
}

INLINE void put_number(const Launch *launch, int slot, int example, int column, float number)
{
    float *const *gradient = launch->in[slot]->gradient;
    if (gradient)
        gradient[example][column] = number + (launch->add[slot] ? gradient[example][column] : 0);
}

INLINE void squash_backward(const Launch *launch, const Site *site, int e, int width,
                            const float *dz)
{
    const Buffer *scores = launch->in[READ_SCORES];
    float *ds = site->scratch[1];
    for (int k = 0; k < scores->shape->groups; k++) {
        const float *t = launch->kept[READ_SQUASHED]->row[e] + k * scores->stride;
        float weight = mix_of(launch, e, k);
        FOR_FLOATS (i, width)
            ds[i] = weight * dz[i] * formula_tanh_slope(t[i]);
        put_number(launch, READ_SHIFT, e, k, row_sum(ds, width));
        put_number(launch, READ_MIX, e, k, row_dot(dz, t, width));
        if (scores->gradient)
            row_put(scores->gradient[e] + k * scores->stride, ds, 1, width,
                    launch->add[READ_SCORES]);
    }
}

static void read_backward(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    const Buffer *scores = launch->in[READ_SCORES];
    float *dz = site->scratch[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span tokens = rows_of_example(site, EXTENT_TOKENS, e);
        int n = tokens.end - tokens.first;
        int width = row_padded(n);
        const float *p = launch->kept[READ_WEIGHTS]->row[e];
        if (launch->in[READ_CARRIED]->gradient)
            row_put(launch->in[READ_CARRIED]->gradient[e], out->gradient[e], 1, out->stride,
                    launch->add[READ_CARRIED]);

        /* The softmax's Jacobian: dz = p (dp - p . dp). */
        dots(&dz, 0, (Rows)&out->gradient[e], 1,
             (Rows)launch->in[READ_CONTENTS]->row + tokens.first, n, out->stride);
        FOR_FLOATS (i, width)
            dz[i] = i < n ? dz[i] : 0;
        float expected = row_dot(p, dz, width);
        FOR_FLOATS (i, width)
            dz[i] = p[i] * (dz[i] - expected);

        if (launch->in[READ_SHIFT]->row)
            squash_backward(launch, site, e, width, dz);
        else if (scores->gradient)
            row_put(scores->gradient[e], dz, 1, width, launch->add[READ_SCORES]);
    }
}
