/* Holographic selection, folded into a query. With capitals for real FFTs,
 *
 *     Q = H1 conj(A) + conj(H2) A.
 *
 * That is linear in each frequency's real and imaginary parts, so with `swap` exchanging the two,
 * Q = straight * A + crossed * swap(A), lane by lane. OP_SPECTRUM makes those two rows once a step,
 * with the inverse transform's 1/d folded in. */
#pragma once

#include "engine/cpu/kernels/gather.h"

enum { STRAIGHT, CROSSED };

INLINE Vec swap_parts(Vec v)
{
    return SHUFFLE(v, v, PAIRED_LANE);
}

static void spectrum_forward(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    float scale = 0;
    for (int i = 0; i < 2; i++) {
        memset(site->scratch[i], 0, out->stride * sizeof(float));
        if (launch->in[i]->row) {
            fft_forward(site->fft, launch->in[i]->row[0], site->scratch[i]);
            scale = 1.0F / launch->in[i]->shape->columns;
        }
    }
    const float *h1 = site->scratch[0];
    const float *h2 = site->scratch[1];
    for (int re = 0, im = 1; re < out->shape->columns; re += 2, im += 2) {
        out->row[STRAIGHT][re] = scale * (h2[re] + h1[re]);
        out->row[STRAIGHT][im] = scale * (h2[re] - h1[re]);
        out->row[CROSSED][re] = scale * (h1[im] + h2[im]);
        out->row[CROSSED][im] = scale * (h1[im] - h2[im]);
    }
}

static void spectral_forward(const Launch *launch, const Site *site)
{
    const Buffer *filters = launch->in[SPECTRAL_FILTERS];
    const float *straight = filters->row[STRAIGHT];
    const float *crossed = filters->row[CROSSED];
    float *product = site->scratch[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        float *a = launch->kept[0]->row[e];
        fft_forward(site->fft, launch->in[SPECTRAL_A]->row[e], a);
        for (int i = 0, width = filters->stride; i < width; i += LANES)
            store(product + i,
                  load(straight + i) * load(a + i) + load(crossed + i) * swap_parts(load(a + i)));
        fft_inverse(site->fft, product, launch->out->row[e]);
    }
}

/* The inverse transform into scratch, with its padding zeroed. It destroys `spectrum`. */
INLINE float *signal_of(const Site *site, float *spectrum, const Buffer *like)
{
    float *signal = site->scratch[SCRATCH_ROWS - 1];
    memset(signal + like->stride - ROW_ALIGN, 0, ROW_ALIGN * sizeof(float));
    fft_inverse(site->fft, spectrum, signal);
    return signal;
}

static void spectral_backward(const Launch *launch, const Site *site)
{
    const Buffer *a = launch->in[SPECTRAL_A];
    const Buffer *filters = launch->in[SPECTRAL_FILTERS];
    const float *straight = filters->row[STRAIGHT];
    const float *crossed = filters->row[CROSSED];
    float *product = site->scratch[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        float *g = launch->kept[1]->row[e];
        fft_forward(site->fft, launch->out->gradient[e], g);
        if (!a->gradient)
            continue;
        for (int i = 0, width = filters->stride; i < width; i += LANES)
            store(product + i,
                  load(straight + i) * load(g + i) + swap_parts(load(crossed + i) * load(g + i)));
        row_put(a->gradient[e], signal_of(site, product, a), 1, a->stride, launch->add[SPECTRAL_A]);
    }
}

/* With G the transform of q's gradient, dH1 is the sum of G A, and dH2 that of conj(G) A. */
static void spectral_update(const Launch *launch, const Site *site)
{
    float *straight = site->scratch[STRAIGHT];
    float *crossed = site->scratch[CROSSED];
    int width = launch->uses[0]->kept[0]->stride;
    memset(straight, 0, width * sizeof(float));
    memset(crossed, 0, width * sizeof(float));
    for (int u = 0; u < launch->use_count; u++)
        for (int e = 0; e < site->batch->examples; e++) {
            const float *a = launch->uses[u]->kept[0]->row[e];
            const float *g = launch->uses[u]->kept[1]->row[e];
            for (int i = 0; i < width; i += LANES) {
                store(straight + i, load(straight + i) + load(g + i) * load(a + i));
                store(crossed + i, load(crossed + i) + load(g + i) * swap_parts(load(a + i)));
            }
        }
    float sign = launch->slot == SPECTRAL_H1 ? 1 : -1;
    float scale = 1.0F / launch->out->shape->columns;
    for (int re = 0, im = 1; re < width; re += 2, im += 2) {
        straight[re] = scale * (straight[re] - sign * straight[im]);
        straight[im] = scale * (crossed[re] + sign * crossed[im]);
    }
    step_row(launch->out, 0, signal_of(site, straight, launch->out), false, site);
}
