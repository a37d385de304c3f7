/* DAG-LSTM's blocks over a lattice. Nodes are listed children first, so forward is one pass along
 * them and backward one pass back. A matrix has a row per input, as wide as the gates it feeds. */
#pragma once

#include "engine/cpu/kernels/cell.h"
#include "engine/cpu/kernels/gather.h"

INLINE const Buffer *const *block_of(const Launch *launch, const Node *node)
{
    return launch->in + node->kind * BLOCK_PARTS;
}

INLINE CellRows lattice_cell(const Launch *launch, const Node *node, int row)
{
    float *const *c = launch->kept[LATTICE_C]->row;
    return (CellRows){launch->kept[LATTICE_GATES]->row[row], launch->out->stride,
                      block_of(launch, node)[BLOCK_PEEP]->shape->groups - 1,
                      node->child[0] == NO_ROW ? NULL : c[node->child[0]],
                      node->child[1] == NO_ROW ? NULL : c[node->child[1]]};
}

/* gates += x times a group of the matrix. */
INLINE void feed(float *gates, const float *x, const Buffer *matrix, int group)
{
    int inputs = matrix->shape->parameter.rows;
    mix_one(gates, x, 1, (Rows)matrix->row + group * inputs, inputs, matrix->width, true);
}

/* dx += that group times the gates' gradient. */
INLINE void feed_backward(float *dx, const float *dgates, const Buffer *matrix, int group)
{
    int inputs = matrix->shape->parameter.rows;
    dots_add(dx, dgates, (Rows)matrix->row + group * inputs, inputs, matrix->width);
}

INLINE float trust_of(CellRows cell, int columns)
{
    float sum = 0;
    for (int k = 0; k < columns; k++)
        sum += right_forget(cell, k);
    return sum / (float)columns;
}

static void lattice_forward(const Launch *launch, const Site *site)
{
    float *const *h = launch->out->row;
    float *const *c = launch->kept[LATTICE_C]->row;
    Span rows = rows_of(site, EXTENT_NODES, site->examples);
    for (int row = rows.first; row < rows.end; row++) {
        const Node *node = &site->batch->node[row];
        const Buffer *const *block = block_of(launch, node);
        const Buffer *input = block[BLOCK_INPUT];
        CellRows cell = lattice_cell(launch, node, row);
        if (node->kind < NODE_PRIOR) {
            row_put(cell.gates, input->row[node->token], 1, input->width, false);
        } else {
            float features[PRIOR_FEATURES] = {0};
            prior_features(node->prior, features);
            mix_one(cell.gates, features, 1, (Rows)input->row, input->shape->rows, input->width,
                    false);
        }
        for (int k = 0; k < 2 && node->child[k] != NO_ROW; k++) {
            feed(cell.gates, c[node->child[k]], block[BLOCK_PEEP], k);
            feed(cell.gates, h[node->child[k]], block[BLOCK_HIDDEN], k);
        }
        cell_remember(cell, c[row]);
        feed(gate_o(cell, cell.gates), c[row], block[BLOCK_PEEP_OUT], 0);
        cell_emit(cell, c[row], h[row]);
        if (node->kind == NODE_MERGE && launch->program->purpose == PURPOSE_SALIENCY)
            launch->kept[LATTICE_TRUST]->row[row][0] = trust_of(cell, launch->out->shape->columns);
    }
}

/* A word feeds a chain node or a fork, and the other's gates get nothing. */
INLINE void send_to_word(const Launch *launch, const Node *node, const float *dgates)
{
    for (NodeKind kind = NODE_CHAIN; kind <= NODE_FORK; kind++) {
        const Buffer *input = launch->in[kind * BLOCK_PARTS + BLOCK_INPUT];
        if (input->gradient)
            row_put(input->gradient[node->token], dgates, kind == node->kind, input->width, false);
    }
}

static void lattice_backward(const Launch *launch, const Site *site)
{
    float *const *dh = launch->out->gradient;
    float *const *dc = launch->kept[LATTICE_DC]->row;

    int n = launch->out->stride;
    Span rows = rows_of(site, EXTENT_NODES, site->examples);

    for (int row = rows.first; row < rows.end; row++)
        row_clear(dc[row], n);
    for (int row = rows.end - 1; row >= rows.first; row--) {
        const Node *node = &site->batch->node[row];
        const Buffer *const *block = block_of(launch, node);
        CellRows cell = lattice_cell(launch, node, row);
        float *dgates = launch->kept[LATTICE_DGATES]->row[row];
        float *own = dc[row];
        cell_emit_backward(cell, launch->kept[LATTICE_C]->row[row], dh[row], dgates, own);
        feed_backward(own, gate_o(cell, dgates), block[BLOCK_PEEP_OUT], 0);
        cell_remember_backward(cell, own, dgates);
        for (int k = 0; k < 2 && node->child[k] != NO_ROW; k++) {
            float *child = dc[node->child[k]];
            if (k == 0)
                FOR_FLOATS (i, n)
                    child[i] += own[i] * cell.gates[n + i];
            else
                FOR_FLOATS (i, n)
                    child[i] += own[i] * right_forget(cell, i);
            feed_backward(child, dgates, block[BLOCK_PEEP], k);
            feed_backward(dh[node->child[k]], dgates, block[BLOCK_HIDDEN], k);
        }
        if (node->kind < NODE_PRIOR)
            send_to_word(launch, node, dgates);
    }
}

static void lattice_update(const Launch *launch, const Site *site)
{
    const Launch *use = launch->uses[0];
    int kind = launch->slot / BLOCK_PARTS;
    int part = launch->slot % BLOCK_PARTS;
    float *const *c = use->kept[LATTICE_C]->row;
    float *const *from_child = part == BLOCK_HIDDEN ? use->out->row : c;
    int o_at = use->in[kind * BLOCK_PARTS + BLOCK_HIDDEN]->width - use->out->stride;
    MatrixSum sum;
    matrix_sum_start(&sum, launch->out, site);
    for (int row = 0; row < site->batch->extent[EXTENT_NODES].rows; row++) {
        const Node *node = &site->batch->node[row];
        const float *dgates = use->kept[LATTICE_DGATES]->row[row];
        if (node->kind != kind)
            continue;
        if (part == BLOCK_INPUT) {
            float features[ROW_ALIGN] = {0};
            prior_features(node->prior, features);
            matrix_sum_add(&sum, features, dgates);
        } else if (part == BLOCK_PEEP_OUT) {
            matrix_sum_add(&sum, c[row], dgates + o_at);
        } else if (node->child[sum.group] != NO_ROW) {
            matrix_sum_add(&sum, from_child[node->child[sum.group]], dgates);
        }
    }
    matrix_sum_step(&sum);
}
