/* The element-wise part of an LSTM block, which the chain and the lattice share. A row of gates is
 * i, the forget gates, g and o, each `n` floats with its padding. It holds their sums going in, and
 * their values from then on. */
#pragma once

#include "engine/cpu/kernels/products.h"

/* A recurrence takes a tile's examples in packs of as many as the scratch holds. */
INLINE Span next_pack(const Site *site, int first)
{
    return (Span){first, first + even_block(site->examples.end - first, SCRATCH_ROWS)};
}

typedef struct {
    float *gates;
    int n, forget_gates;
    const float *left, *right; /* the children's c; a step has no right one, and may have no left */
} CellRows;

INLINE float *gate_g(CellRows cell, float *gates)
{
    return gates + (1 + cell.forget_gates) * cell.n;
}

INLINE float *gate_o(CellRows cell, float *gates)
{
    return gate_g(cell, gates) + cell.n;
}

/* A merge with one forget gate gives its right child the rest. */
INLINE float right_forget(CellRows cell, int k)
{
    float last = cell.gates[cell.forget_gates * cell.n + k];
    return cell.forget_gates == 2 ? last : 1 - last;
}

/* c = the sum of f c over the children + i g. */
INLINE void cell_remember(CellRows cell, float *c)
{
    float *gates = cell.gates;
    float *g = gate_g(cell, gates);
    FOR_FLOATS (k, (1 + cell.forget_gates) * cell.n)
        gates[k] = formula_sigmoid(gates[k]);
    FOR_FLOATS (k, cell.n) {
        g[k] = formula_tanh(g[k]);
        c[k] = gates[k] * g[k];
    }
    if (cell.left)
        FOR_FLOATS (k, cell.n)
            c[k] += gates[cell.n + k] * cell.left[k];
    if (cell.right)
        FOR_FLOATS (k, cell.n)
            c[k] += right_forget(cell, k) * cell.right[k];
}

/* h = o tanh(c). */
INLINE void cell_emit(CellRows cell, const float *c, float *h)
{
    float *o = gate_o(cell, cell.gates);
    FOR_FLOATS (k, cell.n) {
        o[k] = formula_sigmoid(o[k]);
        h[k] = o[k] * formula_tanh(c[k]);
    }
}

/* From dh: o's part of `dgates`, and an addition to dc. */
INLINE void cell_emit_backward(CellRows cell, const float *c, const float *dh, float *dgates,
                               float *dc)
{
    const float *o = gate_o(cell, cell.gates);
    float *d_o = gate_o(cell, dgates);
    FOR_FLOATS (k, cell.n) {
        float squashed = formula_tanh(c[k]);
        d_o[k] = dh[k] * squashed * formula_sigmoid_slope(o[k]);
        dc[k] += dh[k] * o[k] * formula_tanh_slope(squashed);
    }
}

/* From dc: the rest of `dgates`. The children's shares are dc times their forget gates. */
INLINE void cell_remember_backward(CellRows cell, const float *dc, float *dgates)
{
    int n = cell.n;
    const float *i = cell.gates;
    const float *f = cell.gates + n;
    const float *g = gate_g(cell, cell.gates);
    float *df = dgates + n;
    float *dg = gate_g(cell, dgates);
    FOR_FLOATS (k, n) {
        dgates[k] = dc[k] * g[k] * formula_sigmoid_slope(i[k]);
        dg[k] = dc[k] * i[k] * formula_tanh_slope(g[k]);
        df[k] = 0;
    }
    if (cell.left)
        FOR_FLOATS (k, n)
            df[k] = dc[k] * cell.left[k] * formula_sigmoid_slope(f[k]);
    if (cell.right && cell.forget_gates == 2)
        FOR_FLOATS (k, n)
            df[n + k] = dc[k] * cell.right[k] * formula_sigmoid_slope(f[n + k]);
    else if (cell.right)
        FOR_FLOATS (k, n)
            df[k] -= dc[k] * cell.right[k] * formula_sigmoid_slope(f[k]);
}
