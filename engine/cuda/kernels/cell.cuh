/* One unit of an LSTM block, which the chain and the lattice share. A row of gates is i, the forget
 * gates, g and o, each a run of `stride` floats. A missing child counts as a cell of zero. */
#pragma once

#include "engine/cuda/kernels/block.cuh"

struct Gates {
    float i, left, right, g, o; /* the middle two forget the children's cells */
};

/* Where one unit's gates lie in a row. With one forget gate, the right child gets the rest. */
struct Layout {
    int stride, forget_gates;
};

DEVICE int o_at(Layout layout)
{
    return (2 + layout.forget_gates) * layout.stride;
}

DEVICE Gates gates_load(const float *unit, Layout layout)
{
    int n = layout.stride;
    return {unit[0], unit[n], layout.forget_gates == 2 ? unit[2 * n] : 1 - unit[n],
            unit[o_at(layout) - n], unit[o_at(layout)]};
}

/* All but o, which a peephole makes later than the others. */
DEVICE void gates_store(float *unit, Layout layout, Gates gates)
{
    unit[0] = gates.i;
    unit[layout.stride] = gates.left;
    if (layout.forget_gates == 2)
        unit[2 * layout.stride] = gates.right;
    unit[o_at(layout) - layout.stride] = gates.g;
}

/* Turns the gates' sums into their values, but for o, and returns c. */
DEVICE float cell_remember(Gates &gates, Layout layout, float left, float right)
{
    gates.i = formula_sigmoid(gates.i);
    gates.left = formula_sigmoid(gates.left);
    gates.right = layout.forget_gates == 2 ? formula_sigmoid(gates.right) : 1 - gates.left;
    gates.g = formula_tanh(gates.g);
    return gates.i * gates.g + gates.left * left + gates.right * right;
}

/* Stores o, given its sum, and returns h. */
DEVICE float cell_emit(float *o, float sum, float c)
{
    return (*o = formula_sigmoid(sum)) * formula_tanh(c);
}

/* Adds to dc, and returns the gradient of o's sum. */
DEVICE float cell_emit_back(float o, float c, float dh, float &dc)
{
    float squashed = formula_tanh(c);
    dc += dh * o * formula_tanh_slope(squashed);
    return dh * squashed * formula_sigmoid_slope(o);
}

/* The gradients of the other gates' sums. */
DEVICE Gates cell_remember_back(Gates gates, Layout layout, float left, float right, float dc)
{
    float kept = layout.forget_gates == 2 ? left : left - right;
    return {dc * gates.g * formula_sigmoid_slope(gates.i),
            dc * kept * formula_sigmoid_slope(gates.left),
            dc * right * formula_sigmoid_slope(gates.right),
            dc * gates.i * formula_tanh_slope(gates.g), 0};
}
