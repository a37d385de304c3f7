/* The routines that move, add or scale rows. A view on the CPU is a copy here, so that every other
 * kernel finds a row by arithmetic, and not by waiting for a pointer. */
#pragma once

#include "engine/cuda/kernels/block.cuh"

template <class Get> DEVICE void fill_value(const Place &place, const Array &array, Get get)
{
    fill(array.value, array.width, span_of(place, array), false, get);
}

template <class Get>
DEVICE void fill_gradient(const Place &place, const Chore &chore, int slot, Get get)
{
    const Array &array = chore.in[slot];
    if (array.gradient)
        fill(array.gradient, array.width, span_of(place, array), chore.add[slot], get);
}

DEVICE void attack_word(const Place &place, const Array &words)
{
    __syncthreads();
    if (warp() > 0)
        return;
    float *x = value_row(words, place.index);
    const float *g = gradient_row(words, place.index);
    float xx = warp_sum(words.width, [&](int i) { return x[i] * x[i]; });
    float gg = warp_sum(words.width, [&](int i) { return g[i] * g[i]; });
    float times = formula_attack(xx, gg, place.step.rows[EXTENT_EXAMPLES], place.step.attack);
    for (int i = lane(); i < words.width; i += WARP)
        x[i] += times * g[i];
}

DEVICE void lookup(const Place &place, const Chore &chore)
{
    const Array table = chore.in[0];
    const int32_t *ids = within<int32_t>(place.context.step, place.step.id[chore.out.extent]);
    const float *borrowed =
        within<float>(place.context.step, place.step.borrowed[chore.out.extent]);
    fill_value(place, chore.out, [&](int row, int column) {
        int id = ids[row];
        return load(column + (id < table.rows
                                  ? value_row(table, id)
                                  : borrowed + (size_t)(id - table.rows) * table.width));
    });
    if (place.step.attack > 0 && chore.out.extent == EXTENT_WORDS)
        attack_word(place, chore.out);
}

DEVICE void priors(const Place &place, const Chore &chore)
{
    const uint32_t *marks = within<uint32_t>(place.context.step, place.step.priors);
    fill_value(place, chore.out, [&](int token, int column) {
        return quad_by([&](int i) { return (float)(marks[token] >> (column + i) & 1); });
    });
}

DEVICE void positions(const Place &place, const Chore &chore)
{
    const Text &text = place.text;
    fill_value(place, chore.out, [&](int token, int column) {
        int position =
            formula_position(token - text.first[EXTENT_TOKENS], text.term, text.term_length);
        return quad_by([&](int i) { return (float)(column + i == position); });
    });
}

DEVICE void spread(const Place &place, const Chore &chore)
{
    const Array words = chore.in[0];
    const int32_t *word = within<int32_t>(place.context.step, place.step.word);
    fill_value(place, chore.out,
               [&](int token, int column) { return load(value_row(words, word[token]) + column); });
}

/* One quad of a Sum. */
DEVICE float4 add_up(const Step *step, const Sums &sums, const Sum &sum, int column)
{
    const float *const *terms = within<const float *>(step, sums.terms);
    float4 total = quad_of(0);
#pragma unroll 8
    for (int i = sum.first; i < sum.end; i++)
        total = total + load(terms[i] + column);
    return total;
}

DEVICE void spread_back(const Place &place, const Chore &chore)
{
    const Step *step = place.context.step;
    const Sums sums = within<Sums>(step, place.step.sums)[chore.sums];
    const Sum sum = within<Sum>(step, sums.sums)[place.index];
    float *row = gradient_row(chore.in[0], place.index);
    for (int column = 4 * threadIdx.x; column < chore.out.width; column += 4 * EXAMPLE_THREADS)
        store(row + column,
              add_up(step, sums, sum, column) + (chore.add[0] ? load(row + column) : quad_of(0)));
}

DEVICE float pool_scale(const Chore &chore, Span rows)
{
    return chore.option ? 1.0F / max(rows.count, 1) : 1;
}

DEVICE void pool(const Place &place, const Chore &chore)
{
    const Array x = chore.in[0];
    Span rows = span_of(place, x);
    float scale = pool_scale(chore, rows);
    sum_into(value_row(chore.out, place.index), x.stride, rows.count, false,
             [&](int i, int column) { return scale * value_row(x, rows.first + i)[column]; });
}

DEVICE void pool_back(const Place &place, const Chore &chore)
{
    float scale = pool_scale(chore, span_of(place, chore.in[0]));
    const float *dy = gradient_row(chore.out, place.index);
    fill_gradient(place, chore, 0, [&](int, int column) { return scale * load(dy + column); });
}

DEVICE void drop(const Place &place, const Chore &chore, float *to, const float *from, bool add)
{
    uint32_t key = random_key(place.step.random, chore.salt);
    int width = chore.out.width;
    float rate = chore.number;
    fill(to, width, span_of(place, chore.out), add, [&](int row, int column) {
        size_t at = (size_t)row * width + column;
        return load(from + at) *
               quad_by([&](int i) { return formula_dropout(key, (uint32_t)at + i, rate); });
    });
}

DEVICE void add(const Place &place, const Chore &chore)
{
    const Array x = chore.in[ADD_X];
    const Array shift = chore.in[ADD_SHIFT];
    bool squash = chore.option;
    fill_value(place, chore.out, [&](int row, int column) {
        float4 y = load(value_row(x, row) + column);
        if (shift.value)
            y = y + load(value_row(shift, shift.extent == EXTENT_EXAMPLES ? place.index : row) +
                         column);
        return squash ? quad_by([&](int i) { return formula_tanh(part(y, i)); }) : y;
    });
}

DEVICE void add_back(const Place &place, const Chore &chore)
{
    const Array y = chore.out;
    bool squash = chore.option;
    auto slope = [&](int row, int column) {
        float dy = gradient_row(y, row)[column];
        return squash ? dy * formula_tanh_slope(value_row(y, row)[column]) : dy;
    };
    auto slopes = [&](int row, int column) {
        return quad_by([&](int i) { return slope(row, column + i); });
    };
    fill_gradient(place, chore, ADD_X, slopes);
    if (!chore.in[ADD_SHIFT].gradient)
        return;
    __syncthreads(); /* the two inputs may be one value */
    if (chore.in[ADD_SHIFT].extent != EXTENT_EXAMPLES)
        return fill_gradient(place, chore, ADD_SHIFT, slopes);
    Span rows = span_of(place, y);
    sum_into(gradient_row(chore.in[ADD_SHIFT], place.index), y.width, rows.count,
             chore.add[ADD_SHIFT],
             [&](int i, int column) { return slope(rows.first + i, column); });
}

/* The row at the end of the reading; negative if there is none. */
DEVICE int last_row(const Place &place, const Chore &chore)
{
    Walk walk = walk_of(place.text, chore.option, chore.in[0].extent);
    return walk.length > 0 ? walk_at(walk, walk.length - 1) : -1;
}

DEVICE void last(const Place &place, const Chore &chore)
{
    int end = last_row(place, chore);
    sum_into(value_row(chore.out, place.index), chore.out.width, end >= 0, false,
             [&](int, int column) { return value_row(chore.in[0], end)[column]; });
}

DEVICE void last_back(const Place &place, const Chore &chore)
{
    int end = last_row(place, chore);
    const float *dy = gradient_row(chore.out, place.index);
    fill_gradient(place, chore, 0,
                  [&](int row, int column) { return row == end ? load(dy + column) : quad_of(0); });
}

/* Adds up the outer products that a value's uses left for it. */
DEVICE void settle(const Place &place, const Chore &chore)
{
    Span rows = span_of(place, chore.out);
    const Pair *outers = chore.outers;
    int count = chore.outer_count;
    size_t e = place.index;
    fill(chore.out.gradient, chore.out.width, rows, chore.add[0], [&](int row, int column) {
        float4 sum = quad_of(0);
#pragma unroll 4
        for (int o = 0; o < count; o++) {
            Pair outer = outers[o];
            sum = sum + outer.left[e * outer.left_width + row - rows.first] *
                            load(outer.right + e * outer.right_width + column);
        }
        return sum;
    });
}
