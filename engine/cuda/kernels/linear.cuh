/* y = W x + b. A small matrix is applied within each example's block, and a large one by kernels
 * that share it among the whole card. */
#pragma once

#include "engine/cuda/kernels/product.cuh"

DEVICE void linear(const Place &place, const Chore &chore)
{
    const Array weights = chore.in[LINEAR_WEIGHTS];
    const float *x = value_row(chore.in[LINEAR_X], place.index);
    const float *bias = chore.in[LINEAR_BIAS].value;
    float *y = value_row(chore.out, place.index);
    int outputs = chore.out.columns;
    int stride = chore.out.stride;
    dots(
        weights.rows,
        [&](int i) {
            return Operands{x, value_row(weights, i), weights.width};
        },
        [&](int i, float sum) {
            int column = i / outputs * stride + i % outputs;
            y[column] = bias ? sum + bias[column] : sum;
        });
}

DEVICE void linear_back(const Place &place, const Chore &chore)
{
    const Array weights = chore.in[LINEAR_WEIGHTS];
    int outputs = chore.out.columns;
    for (int g = 0; g < chore.out.groups; g++) {
        const float *dy = gradient_row(chore.out, place.index) + g * chore.out.stride;
        sum_into(gradient_row(chore.in[LINEAR_X], place.index), weights.width, outputs,
                 g > 0 || chore.add[LINEAR_X], [&](int i, int column) {
                     return dy[i] * value_row(weights, g * outputs + i)[column];
                 });
    }
}

KERNEL(linear_kernel, THREADS, 2)
{
    const Array &x = call.chore.in[LINEAR_X], &y = call.chore.out;
    const float *bias = call.chore.in[LINEAR_BIAS].value;
    int rows = call.context.step->rows[y.extent];
    Seat<true> seat(call.ways);
    each_tile_of(rows, y.width, seat, [&](int first, int column, bool real) {
        int group = column / y.stride * y.columns, output = column % y.stride;
        float4 sum = times_transpose(seat, Band(x.value, x.width, first, rows),
                                     call.chore.in[LINEAR_WEIGHTS],
                                     [&](int i) { return group + min(output + i, y.columns - 1); });
        sum = quad_by([&](int i) { return output + i < y.columns ? part(sum, i) : 0; });
        if (real)
            store(value_row(y, first + seat.slice) + column,
                  bias ? sum + load(bias + column) : sum);
    });
}

KERNEL(linear_back_kernel, THREADS, 2)
{
    const Array &x = call.chore.in[LINEAR_X], &y = call.chore.out;
    int rows = call.context.step->rows[y.extent];
    Seat<false> seat(call.ways);
    each_tile_of(rows, x.width, seat, [&](int first, int column, bool real) {
        float4 sum = times(seat, Band(y.gradient, y.width, first, rows), y,
                           call.chore.in[LINEAR_WEIGHTS], column);
        if (!real)
            return;
        float *dx = gradient_row(x, first + seat.slice) + column;
        store(dx, call.chore.add[LINEAR_X] ? load(dx) + sum : sum);
    });
}
