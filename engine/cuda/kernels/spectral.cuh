/* Holographic selection, folded into a query. With corr(x, y)_j = sum_t x_t y_(t+j), indices going
 * round, and x' for x backwards,
 *
 *     q = corr(a, h1) + corr(h2, a)              da = corr(dq, h1) + corr(dq', h2)
 *     dh1 = corr(dq', a)                         dh2 = corr(dq, a)
 *
 * These are summed directly. At 300 numbers that is 300 multiply-adds a thread, for any length and
 * inside the example's one kernel, where a library's FFT would cost four launches a hop. */
#pragma once

#include "engine/cuda/kernels/block.cuh"

/* Stores or adds corr(x, y), or corr(x', y). It goes in square pieces of EXAMPLE_THREADS; a thread
 * takes four outputs and a quarter of their terms, and slides a window along y. */
static __device__ __noinline__ void correlate(float *out, const float *x, bool backwards,
                                              const float *y, int d, bool add)
{
    constexpr int PIECE = EXAMPLE_THREADS, QUADS = PIECE / 4;
    __shared__ float4 xs[QUADS], ys[2 * QUADS], sums[4][QUADS];
    int me = threadIdx.x;
    int quad = me % QUADS, quarter = me / QUADS;
    for (int j = 0; j < d; j += PIECE) {
        float4 sum = quad_of(0);
        for (int t = 0; t < d; t += PIECE) {
            ((float *)xs)[me] = t + me >= d ? 0 : x[backwards ? (d - t - me) % d : t + me];
            ((float *)ys)[me] = y[(t + j + me) % d];
            ((float *)ys)[me + PIECE] = y[(t + j + me + PIECE) % d];
            __syncthreads();
            int each = (min(d - t, PIECE) + 15) / 16;
            float4 low = ys[quarter * each + quad];
#pragma unroll 4
            for (int i = quarter * each; i < (quarter + 1) * each; i++) {
                float4 factors = xs[i], high = ys[i + quad + 1];
                sum.x = add_dot(sum.x, factors, low);
                sum.y = add_dot(sum.y, factors, make_float4(low.y, low.z, low.w, high.x));
                sum.z = add_dot(sum.z, factors, make_float4(low.z, low.w, high.x, high.y));
                sum.w = add_dot(sum.w, factors, make_float4(low.w, high.x, high.y, high.z));
                low = high;
            }
            sums[quarter][quad] = sum;
            __syncthreads();
        }
        const float *mine = (const float *)sums + me;
        if (j + me < d)
            put(out + j + me, mine[0] + mine[PIECE] + mine[2 * PIECE] + mine[3 * PIECE], add);
    }
}

DEVICE void spectral(const Place &place, const Chore &chore)
{
    const float *a = value_row(chore.in[SPECTRAL_A], place.index);
    const float *h1 = chore.in[SPECTRAL_H1].value;
    const float *h2 = chore.in[SPECTRAL_H2].value;
    float *q = value_row(chore.out, place.index);
    if (h1)
        correlate(q, a, false, h1, chore.out.columns, false);
    if (h2)
        correlate(q, h2, false, a, chore.out.columns, h1 != NULL);
}

/* The example's shares of dh1 and dh2 go in the op's two by-products, for the update to add up. */
DEVICE void spectral_back(const Place &place, const Chore &chore)
{
    const Array &a = chore.in[SPECTRAL_A];
    const float *dq = gradient_row(chore.out, place.index);
    bool add = chore.add[SPECTRAL_A];
    for (int k = 0; k < 2; k++) {
        const float *h = chore.in[SPECTRAL_H1 + k].value;
        if (!h)
            continue;
        if (a.gradient)
            correlate(gradient_row(a, place.index), dq, k == 1, h, a.columns, add);
        correlate(value_row(chore.kept[k], place.index), dq, k == 0, value_row(a, place.index),
                  a.columns, false);
        add = true;
    }
}
