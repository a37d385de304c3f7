/* Scoring memories against a query, reading them by a softmax of the scores, and the softmax over
 * labels. A sentence is about a warp long, so one warp takes a softmax, and needs no barrier. */
#pragma once

#include "engine/cuda/kernels/rows.cuh"

DEVICE void score(const Place &place, const Chore &chore)
{
    const Array memories = chore.in[SCORE_MEMORIES];
    Span tokens = span_of(place, memories);
    const float *query = value_row(chore.in[SCORE_QUERY], place.index);
    float *scores = value_row(chore.out, place.index);
    int groups = chore.out.groups;
    int stride = chore.out.stride;
    dots(
        tokens.count * groups,
        [&](int i) {
            return Operands{query + i % groups * memories.stride,
                            value_row(memories, tokens.first + i / groups), memories.stride};
        },
        [&](int i, float sum) { scores[i % groups * stride + i / groups] = sum; });
}

DEVICE void score_back(const Place &place, const Chore &chore)
{
    const Array memories = chore.in[SCORE_MEMORIES];
    const Array query = chore.in[SCORE_QUERY];
    Span tokens = span_of(place, memories);
    for (int k = 0; query.gradient && k < query.groups; k++) {
        const float *ds = gradient_row(chore.out, place.index) + k * chore.out.stride;
        sum_into(gradient_row(query, place.index) + k * query.stride, query.stride, tokens.count,
                 chore.add[SCORE_QUERY], [&](int i, int column) {
                     return ds[i] * value_row(memories, tokens.first + i)[column];
                 });
    }
}

/* p = softmax(z(i)), by one warp. It returns the largest z, and the sum of e^(z - that). */
template <class Z> DEVICE float2 softmax(float *p, int count, Z z)
{
    float top = -INFINITY;
    for (int i = lane(); i < count; i += WARP)
        top = fmaxf(top, p[i] = z(i));
    top = lanes_max(top);
    float total = warp_sum(count, [&](int i) { return p[i] = formula_exp(p[i] - top); });
    for (int i = lane(); i < count; i += WARP)
        p[i] *= 1 / total;
    return make_float2(top, total);
}

DEVICE float mix_of(const Chore &chore, int example, int group)
{
    return chore.in[READ_MIX].value ? value_row(chore.in[READ_MIX], example)[group] : 1;
}

/* The score itself, or the sum over groups of mix * tanh(score + shift). */
DEVICE float read_score(const Chore &chore, int e, int token)
{
    const Array &scores = chore.in[READ_SCORES];
    const float *s = value_row(scores, e) + token;
    if (!chore.in[READ_SHIFT].value)
        return *s;
    float z = 0;
    for (int k = 0; k < scores.groups; k++) {
        float t = formula_tanh(s[k * scores.stride] + value_row(chore.in[READ_SHIFT], e)[k]);
        value_row(chore.kept[READ_SQUASHED], e)[k * scores.stride + token] = t;
        z += mix_of(chore, e, k) * t;
    }
    return z;
}

DEVICE void read(const Place &place, const Chore &chore)
{
    const Array contents = chore.in[READ_CONTENTS];
    const Array carried = chore.in[READ_CARRIED];
    const Text &text = place.text;
    int e = place.index;
    Span tokens = span_of(place, contents);
    float *p = value_row(chore.kept[READ_WEIGHTS], e);
    float *out = value_row(chore.out, e);
    float distance = text.term_length ? chore.number : 0;
    if (warp() == 0)
        softmax(p, tokens.count, [&](int i) {
            return read_score(chore, e, i) -
                   distance * (float)formula_distance(i, text.term, text.term_length);
        });
    sum_into(out, contents.stride, carried.value != NULL, false,
             [&](int, int column) { return value_row(carried, e)[column]; });
    __syncthreads();
    sum_into(out, contents.stride, tokens.count, true, [&](int i, int column) {
        return p[i] * value_row(contents, tokens.first + i)[column];
    });
}

DEVICE void put_number(const Chore &chore, int slot, int example, int column, float number)
{
    if (chore.in[slot].gradient)
        put(gradient_row(chore.in[slot], example) + column, number, chore.add[slot]);
}

/* One group's share, by one warp. The softmax's Jacobian gives dz = p (dp - p . dp). */
DEVICE void read_group_back(const Chore &chore, int e, int count, int group)
{
    const float *p = value_row(chore.kept[READ_WEIGHTS], e);
    const float *dp = value_row(chore.spare, e);
    bool squashed = chore.in[READ_SHIFT].value;
    int start = group * chore.in[READ_SCORES].stride;
    float mix = squashed ? mix_of(chore, e, group) : 1;
    float expected = warp_sum(count, [&](int i) { return p[i] * dp[i]; });
    float dmix = 0;
    float dshift = warp_sum(count, [&](int i) {
        float dz = p[i] * (dp[i] - expected);
        float t = squashed ? value_row(chore.kept[READ_SQUASHED], e)[start + i] : 0;
        float ds = mix * dz * formula_tanh_slope(t);
        dmix += dz * t;
        put_number(chore, READ_SCORES, e, start + i, ds);
        return ds;
    });
    dmix = lanes_sum(dmix);
    if (squashed && lane() == 0) {
        put_number(chore, READ_SHIFT, e, group, dshift);
        put_number(chore, READ_MIX, e, group, dmix);
    }
}

DEVICE void read_back(const Place &place, const Chore &chore)
{
    const Array contents = chore.in[READ_CONTENTS];
    Span tokens = span_of(place, contents);
    const float *dy = gradient_row(chore.out, place.index);
    float *dp = value_row(chore.spare, place.index);
    dots(
        tokens.count,
        [&](int i) {
            return Operands{dy, value_row(contents, tokens.first + i), contents.stride};
        },
        [&](int i, float sum) { dp[i] = sum; });
    fill_gradient(place, chore, READ_CARRIED, [&](int, int column) { return load(dy + column); });
    __syncthreads();
    for (int k = warp(); k < chore.in[READ_SCORES].groups; k += EXAMPLE_THREADS / WARP)
        read_group_back(chore, place.index, tokens.count, k);
}

DEVICE void loss(const Place &place, const Chore &chore)
{
    if (warp() > 0)
        return;
    int labels = chore.in[0].columns;
    int label = place.text.label;
    const float *logit = value_row(chore.in[0], place.index);
    float *p = value_row(chore.kept[0], place.index);
    float2 scale = softmax(p, labels, [&](int k) { return logit[k]; });
    __syncwarp();
    if (lane() > 0)
        return;
    float cost = label < 0 ? 0 : logf(scale.y) + (scale.x - logit[label]);
    *value_row(chore.out, place.index) = cost;
    if (place.context.losses && place.step.attack == 0) {
        place.context.losses[place.index] += cost;
        atomicAdd(&place.context.confusion[label * labels + likeliest(p, labels)], 1ULL);
    }
}

DEVICE void loss_back(const Place &place, const Chore &chore)
{
    if (warp() > 0)
        return;
    int label = place.text.label;
    const float *p = value_row(chore.kept[0], place.index);
    float *gradient = gradient_row(chore.in[0], place.index);
    float floor = chore.number / chore.in[0].columns;
    /* The others' sum, because p - 1 has no digits left when the model is sure. */
    float others = warp_sum(chore.in[0].columns, [&](int k) {
        return gradient[k] = k == label ? 0 : place.text.weight * (p[k] - floor);
    });
    if (lane() == label % WARP)
        gradient[label] = -others;
}
