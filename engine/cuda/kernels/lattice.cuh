/* DAG-LSTM. One block walks an example's whole lattice, with three barriers a node; the matrices
 * are small enough to stay in its first-level cache. */
#pragma once

#include "engine/cuda/kernels/cell.cuh"

/* What both passes know of a node. */
struct Visit {
    const Vertex *vertex;
    const Array *block;
    Layout layout;
    int row, left, right;
};

DEVICE Visit visit(const Place &place, const Chore &chore, int row)
{
    const Vertex *vertex = within<Vertex>(place.context.step, place.step.vertices) + row;
    const Array *block = chore.in + vertex->kind * BLOCK_PARTS;
    Layout layout = {chore.out.stride, block[BLOCK_PEEP].groups - 1};
    return {vertex, block, layout, row, vertex->child[0], vertex->child[1]};
}

DEVICE float cell_of(const Chore &chore, int row, int unit)
{
    return row < 0 ? 0 : value_row(chore.kept[LATTICE_C], row)[unit];
}

/* One column of x times a group of the matrix, which has `count` rows. */
DEVICE float feed(const float *x, int count, const Array &matrix, int group, int column)
{
    const float *weight = value_row(matrix, group * count) + column;
    int width = matrix.width;
    float sum = 0;
#pragma unroll 8
    for (int i = 0; i < count; i++)
        sum += x[i] * weight[(size_t)i * width];
    return sum;
}

DEVICE float gate_sum(const Chore &chore, const Visit &node, int column)
{
    const Array &input = node.block[BLOCK_INPUT];
    int n = chore.out.columns;
    float sum = node.vertex->kind < NODE_PRIOR
                    ? value_row(input, node.vertex->token)[column]
                    : feed(node.vertex->features, input.rows, input, 0, column);
    for (int k = 0; k < 2; k++) {
        int child = k ? node.right : node.left;
        if (child < 0)
            break;
        if (column < node.block[BLOCK_PEEP].width)
            sum +=
                feed(value_row(chore.kept[LATTICE_C], child), n, node.block[BLOCK_PEEP], k, column);
        sum += feed(value_row(chore.out, child), n, node.block[BLOCK_HIDDEN], k, column);
    }
    return sum;
}

DEVICE void lattice(const Place &place, const Chore &chore)
{
    Span rows = span_of(place, chore.out);
    int n = chore.out.columns;
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        Visit node = visit(place, chore, row);
        float *gates = value_row(chore.kept[LATTICE_GATES], row);
        float *c = value_row(chore.kept[LATTICE_C], row);
        for (int i = threadIdx.x; i < node.block[BLOCK_HIDDEN].width; i += EXAMPLE_THREADS)
            gates[i] = gate_sum(chore, node, i);
        __syncthreads();
        for (int k = threadIdx.x; k < n; k += EXAMPLE_THREADS) {
            Gates unit = gates_load(gates + k, node.layout);
            c[k] = cell_remember(unit, node.layout, cell_of(chore, node.left, k),
                                 cell_of(chore, node.right, k));
            gates_store(gates + k, node.layout, unit);
        }
        __syncthreads();
        for (int k = threadIdx.x; k < n; k += EXAMPLE_THREADS) {
            float *o = gates + o_at(node.layout) + k;
            value_row(chore.out, row)[k] =
                cell_emit(o, *o + feed(c, n, node.block[BLOCK_PEEP_OUT], 0, k), c[k]);
        }
        __syncthreads();
    }
}

/* Finishes dc with o's peephole, and takes it to the other gates and the children's cells. */
DEVICE void node_remember_back(const Chore &chore, const Visit &node)
{
    const Array &dc = chore.kept[LATTICE_DC];
    const Array &peep = node.block[BLOCK_PEEP_OUT];
    float *dgates = value_row(chore.kept[LATTICE_DGATES], node.row);
    dots(
        chore.out.columns,
        [&](int k) {
            return Operands{dgates + o_at(node.layout), value_row(peep, k), peep.width};
        },
        [&](int k, float sum) {
            float own = value_row(dc, node.row)[k] + sum;
            Gates unit =
                gates_load(value_row(chore.kept[LATTICE_GATES], node.row) + k, node.layout);
            gates_store(dgates + k, node.layout,
                        cell_remember_back(unit, node.layout, cell_of(chore, node.left, k),
                                           cell_of(chore, node.right, k), own));
            if (node.left >= 0)
                value_row(dc, node.left)[k] += own * unit.left;
            if (node.right >= 0)
                value_row(dc, node.right)[k] += own * unit.right;
        });
}

/* Takes the gates' gradient to each child's h and c, and to the word. A word feeds a chain node or
 * a fork, and the other's gates get nothing. */
DEVICE void node_feed_back(const Chore &chore, const Visit &node)
{
    int n = chore.out.columns;
    int inputs = n * ((node.left >= 0) + (node.right >= 0));
    const float *dgates = value_row(chore.kept[LATTICE_DGATES], node.row);
    dots(
        2 * inputs,
        [&](int i) {
            const Array &matrix = node.block[i < inputs ? BLOCK_HIDDEN : BLOCK_PEEP];
            return Operands{dgates, value_row(matrix, i % inputs), matrix.width};
        },
        [&](int i, float sum) {
            int child = i % inputs < n ? node.left : node.right;
            float *to = i < inputs ? gradient_row(chore.out, child)
                                   : value_row(chore.kept[LATTICE_DC], child);
            to[i % n] += sum;
        });
    for (int kind = NODE_CHAIN; node.vertex->kind < NODE_PRIOR && kind <= NODE_FORK; kind++) {
        const Array &input = chore.in[kind * BLOCK_PARTS + BLOCK_INPUT];
        for (int i = threadIdx.x; input.gradient && i < input.width; i += EXAMPLE_THREADS)
            gradient_row(input, node.vertex->token)[i] = kind == node.vertex->kind ? dgates[i] : 0;
    }
}

DEVICE void lattice_back(const Place &place, const Chore &chore)
{
    const Array &dc = chore.kept[LATTICE_DC];
    Span rows = span_of(place, chore.out);
    fill(dc.value, dc.width, rows, false, [](int, int) { return quad_of(0); });
    for (int row = rows.first + rows.count - 1; row >= rows.first; row--) {
        Visit node = visit(place, chore, row);
        int o = o_at(node.layout);
        __syncthreads();
        for (int k = threadIdx.x; k < chore.out.columns; k += EXAMPLE_THREADS)
            value_row(chore.kept[LATTICE_DGATES], row)[o + k] = cell_emit_back(
                value_row(chore.kept[LATTICE_GATES], row)[o + k], cell_of(chore, row, k),
                gradient_row(chore.out, row)[k], value_row(dc, row)[k]);
        __syncthreads();
        node_remember_back(chore, node);
        __syncthreads();
        node_feed_back(chore, node);
    }
}
