/* What the kernels are made of: quads of floats, sums over a warp, and loops that share a job among
 * a block's threads. Every sum has a fixed order, so results repeat bit for bit. */
#pragma once

#include "engine/cuda/call.h"

#include <cuda_runtime.h>

#define DEVICE static __device__ __forceinline__

/* `blocks` is how many of them should fit on one multiprocessor. */
#define KERNEL(name, threads, blocks)                                                              \
    static __global__ void __launch_bounds__(threads, blocks)                                      \
        name(const __grid_constant__ Call call)

constexpr unsigned ALL_LANES = 0xffffffff;

/* ---- Quads ---- */

DEVICE float4 quad_of(float x)
{
    return make_float4(x, x, x, x);
}

DEVICE float4 operator+(float4 a, float4 b)
{
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

DEVICE float4 operator*(float4 a, float4 b)
{
    return make_float4(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
}

DEVICE float4 operator*(float a, float4 b)
{
    return quad_of(a) * b;
}

/* sum + a . b, as one chain of fused multiply-adds. */
DEVICE float add_dot(float sum, float4 a, float4 b)
{
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/* `i` should be a constant once loops are unrolled. */
DEVICE float &part(float4 &quad, int i)
{
    return i == 0 ? quad.x : i == 1 ? quad.y : i == 2 ? quad.z : quad.w;
}

template <class F> DEVICE float4 quad_by(F f)
{
    return make_float4(f(0), f(1), f(2), f(3));
}

DEVICE float4 load(const float *from)
{
    return *(const float4 *)from;
}

DEVICE void store(float *to, float4 quad)
{
    *(float4 *)to = quad;
}

/* ---- Rows ---- */

DEVICE float *value_row(const Array &array, int row)
{
    return array.value + (size_t)row * array.width;
}

DEVICE float *gradient_row(const Array &array, int row)
{
    return array.gradient + (size_t)row * array.width;
}

DEVICE void put(float *to, float number, bool add)
{
    *to = add ? *to + number : number;
}

/* An array of the step. */
template <class T> DEVICE const T *within(const Step *step, Offset offset)
{
    return (const T *)((const char *)step + offset);
}

DEVICE const Text *texts_of(const Step *step)
{
    return within<Text>(step, sizeof(Step));
}

DEVICE Walk walk_of(const Text &text, int reading, int extent)
{
    return walk_over(reading, text.first[extent], text.end[extent], text.term, text.term_length);
}

/* ---- Warps. Every lane must make these calls, and every lane gets the result. ---- */

DEVICE int lane()
{
    return threadIdx.x % WARP;
}

DEVICE int warp()
{
    return threadIdx.x / WARP;
}

/* Over each run of LANES lanes. */
template <int LANES = WARP> DEVICE float lanes_sum(float x)
{
#pragma unroll
    for (int away = LANES / 2; away > 0; away /= 2)
        x += __shfl_xor_sync(ALL_LANES, x, away);
    return x;
}

DEVICE float lanes_max(float x)
{
#pragma unroll
    for (int away = WARP / 2; away > 0; away /= 2)
        x = fmaxf(x, __shfl_xor_sync(ALL_LANES, x, away));
    return x;
}

/* The sum of term(i) for i below `count`. */
template <class Term> DEVICE float warp_sum(int count, Term term)
{
    float sum = 0;
    for (int i = lane(); i < count; i += WARP)
        sum += term(i);
    return lanes_sum(sum);
}

/* ---- A block at work on one example ---- */

struct Place {
    const Context &context;
    const Step &step; /* a copy of its head; the arrays follow context.step */
    const Text &text;
    int index; /* of the example, or the word */
};

struct Span {
    int first, count;
};

DEVICE Span span_of(const Place &place, const Array &array)
{
    int first = place.text.first[array.extent];
    return {first, place.text.end[array.extent] - first};
}

/* Stores or adds get(row, column), a quad, all over some rows. The time goes in waiting for memory,
 * so each thread asks for several quads before it stores any. */
template <class Get> DEVICE void fill(float *matrix, int width, Span rows, bool add, Get get)
{
    constexpr int AHEAD = 4;
    int quads = width / 4;
    int count = rows.count * quads;
    float4 *to = (float4 *)(matrix + (size_t)rows.first * width);
    for (int start = threadIdx.x; start < count; start += AHEAD * EXAMPLE_THREADS) {
        float4 got[AHEAD];
#pragma unroll
        for (int k = 0; k < AHEAD; k++) {
            int i = min(start + k * EXAMPLE_THREADS, count - 1);
            got[k] = get(rows.first + i / quads, i % quads * 4);
        }
#pragma unroll
        for (int k = 0; k < AHEAD; k++)
            if (int i = start + k * EXAMPLE_THREADS; i < count)
                to[i] = add ? to[i] + got[k] : got[k];
    }
}

/* Stores or adds the sum of term(i, column) for i below `count`, in each column of a row. */
template <class Term> DEVICE void sum_into(float *row, int width, int count, bool add, Term term)
{
    for (int column = threadIdx.x; column < width; column += EXAMPLE_THREADS) {
        float sum = add ? row[column] : 0;
#pragma unroll 8
        for (int i = 0; i < count; i++)
            sum += term(i, column);
        row[column] = sum;
    }
}

struct Operands {
    const float *a, *b;
    int width;
};

/* Calls take(i, a . b) for the operands(i) of each i below `count`. Eight lanes share a product,
 * which is a cache line at a time, and leaves room for a whole sentence at once. */
template <class Give, class Take> DEVICE void dots(int count, Give operands, Take take)
{
    constexpr int LANES = 8;
    for (int start = warp() * (WARP / LANES); start < count; start += EXAMPLE_THREADS / LANES) {
        int i = start + lane() / LANES;
        Operands pair = operands(min(i, count - 1));
        float sum = 0;
#pragma unroll 4
        for (int column = lane() % LANES * 4; column < pair.width; column += LANES * 4)
            sum = add_dot(sum, load(pair.a + column), load(pair.b + column));
        sum = lanes_sum<LANES>(sum);
        if (i < count && lane() % LANES == 0)
            take(i, sum);
    }
}
