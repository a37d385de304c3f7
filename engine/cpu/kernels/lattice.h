/* DAG-LSTM's blocks over a lattice. Nodes are listed children first, so forward is one pass along
 * them and backward one pass back. A matrix has a row per input, as wide as the gates it feeds.
 *
 * A node is a long chain of short sums, which would leave the core waiting. So examples advance
 * together, one node each, and each phase is done for the whole wave before the next. */
#pragma once

#include "engine/cpu/kernels/cell.h"
#include "engine/cpu/kernels/gather.h"

enum { MOST_GATES = 5 };

/* What the passes need of a node. */
typedef struct {
    const Node *node;
    const Buffer *const *block;
    int row;
    CellRows cell;
} Visit;

typedef struct {
    int count;
    Visit visit[SCRATCH_ROWS];
} Wave;

#define FOR_VISITS(v, wave)                                                                        \
    for (const Visit *v = (wave)->visit; v < (wave)->visit + (wave)->count; v++)

INLINE void wave_at(Wave *wave, const Launch *launch, const Site *site, Span pack, int time)
{
    float *const *c = launch->kept[LATTICE_C]->row;
    wave->count = 0;
    for (int e = pack.first; e < pack.end; e++) {
        Span rows = rows_of_example(site, EXTENT_NODES, e);
        int row = rows.first + time;
        if (row >= rows.end)
            continue;
        const Node *node = &site->batch->node[row];
        const Buffer *const *block = launch->in + node->kind * BLOCK_PARTS;
        CellRows cell = {launch->kept[LATTICE_GATES]->row[row], launch->out->stride,
                         block[BLOCK_PEEP]->shape->groups - 1,
                         node->child[0] == NO_ROW ? NULL : c[node->child[0]],
                         node->child[1] == NO_ROW ? NULL : c[node->child[1]]};
        wave->visit[wave->count++] = (Visit){node, block, row, cell};
    }
}

INLINE void each_wave(const Launch *launch, const Site *site, bool back,
                      void (*step)(const Launch *, const Wave *, int n))
{
    for (Span pack = next_pack(site, site->examples.first); pack.first < pack.end;
         pack = next_pack(site, pack.end)) {
        int longest = 0;
        for (int e = pack.first; e < pack.end; e++)
            longest = MAX(longest, span_length(rows_of_example(site, EXTENT_NODES, e)));
        Wave wave;
        for (int i = 0; i < longest; i++) {
            wave_at(&wave, launch, site, pack, back ? longest - 1 - i : i);
            if (launch->out->stride == ROW_ALIGN) /* the usual size, with its loops unrolled */
                step(launch, &wave, ROW_ALIGN);
            else
                step(launch, &wave, launch->out->stride);
        }
    }
}

INLINE CellRows cell_of(const Visit *visit, int n)
{
    CellRows cell = visit->cell;
    cell.n = n;
    return cell;
}

/* sum[g] += x times one vector of each of a matrix's `gates` runs of n, from `weights` down. */
INLINE void feed(Vec *sum, int gates, int n, const float *x, const float *weights, int inputs)
{
    for (int k = 0; k < inputs; k++, weights += gates * n)
        FOR_UNROLLED (int g = 0; g < gates; g++)
            sum[g] += x[k] * load(weights + g * n);
}

/* Sums what comes to the gates from the node's input and its children. */
INLINE void sum_gates(const Launch *launch, const Visit *visit, int gates, int n)
{
    const Node *node = visit->node;
    const Buffer *input = visit->block[BLOCK_INPUT];
    int columns = launch->out->shape->columns;
    for (int at = 0; at < n; at += LANES) {
        Vec sum[MOST_GATES] = {0};
        Vec peep[MOST_GATES] = {0};
        if (node->kind < NODE_PRIOR) {
            FOR_UNROLLED (int g = 0; g < gates; g++)
                sum[g] = load(input->row[node->token] + g * n + at);
        } else {
            float features[PRIOR_FEATURES] = {0};
            prior_features(node->prior, features);
            feed(sum, gates, n, features, input->row[0] + at, input->shape->rows);
        }
        for (int k = 0; k < 2 && node->child[k] != NO_ROW; k++) {
            feed(peep, gates - 2, n, launch->kept[LATTICE_C]->row[node->child[k]],
                 visit->block[BLOCK_PEEP]->row[k * columns] + at, columns);
            feed(sum, gates, n, launch->out->row[node->child[k]],
                 visit->block[BLOCK_HIDDEN]->row[k * columns] + at, columns);
        }
        FOR_UNROLLED (int g = 0; g < gates; g++)
            store(visit->cell.gates + g * n + at, sum[g] + peep[g]);
    }
}

INLINE float trust_of(CellRows cell, int columns)
{
    float sum = 0;
    for (int k = 0; k < columns; k++)
        sum += right_forget(cell, k);
    return sum / (float)columns;
}

INLINE void wave_forward(const Launch *launch, const Wave *wave, int n)
{
    float *const *c = launch->kept[LATTICE_C]->row;
    int columns = launch->out->shape->columns;
    FOR_VISITS (v, wave)
        if (v->cell.forget_gates == 1)
            sum_gates(launch, v, MOST_GATES - 1, n);
        else
            sum_gates(launch, v, MOST_GATES, n);
    FOR_VISITS (v, wave)
        cell_remember(cell_of(v, n), c[v->row]);
    FOR_VISITS (v, wave)
        for (int at = 0; at < n; at += LANES)
            feed((Vec *)(gate_o(cell_of(v, n), v->cell.gates) + at), 1, n, c[v->row],
                 v->block[BLOCK_PEEP_OUT]->row[0] + at, columns);
    FOR_VISITS (v, wave)
        cell_emit(cell_of(v, n), c[v->row], launch->out->row[v->row]);
    if (launch->program->purpose == PURPOSE_SALIENCY)
        FOR_VISITS (v, wave)
            if (v->node->kind == NODE_MERGE)
                launch->kept[LATTICE_TRUST]->row[v->row][0] = trust_of(v->cell, columns);
}

static void lattice_forward(const Launch *launch, const Site *site)
{
    each_wave(launch, site, false, wave_forward);
}

/* dx += a group of the matrix times the gates' gradient. */
INLINE void feed_backward(float *dx, const float *dgates, const Buffer *matrix, int group)
{
    int inputs = matrix->shape->parameter.rows;
    dots_add(dx, dgates, matrix->row[group * inputs], inputs, matrix->width);
}

/* A word feeds a chain node or a fork, and the other's gates get nothing. */
INLINE void send_to_word(const Launch *launch, const Node *node, const float *dgates, int n)
{
    for (NodeKind kind = NODE_CHAIN; kind <= NODE_FORK; kind++) {
        const Buffer *input = launch->in[kind * BLOCK_PARTS + BLOCK_INPUT];
        if (input->gradient)
            row_put(input->gradient[node->token], dgates, kind == node->kind, 4 * n, false);
    }
}

INLINE void wave_backward(const Launch *launch, const Wave *wave, int n)
{
    float *const *dh = launch->out->gradient;
    float *const *dc = launch->kept[LATTICE_DC]->row;
    float *const *dgates = launch->kept[LATTICE_DGATES]->row;
    FOR_VISITS (v, wave)
        cell_emit_backward(cell_of(v, n), launch->kept[LATTICE_C]->row[v->row], dh[v->row],
                           dgates[v->row], dc[v->row]);
    FOR_VISITS (v, wave)
        feed_backward(dc[v->row], gate_o(cell_of(v, n), dgates[v->row]), v->block[BLOCK_PEEP_OUT],
                      0);
    FOR_VISITS (v, wave) {
        CellRows cell = cell_of(v, n);
        const float *own = dc[v->row];
        cell_remember_backward(cell, own, dgates[v->row]);
        for (int k = 0; k < 2 && v->node->child[k] != NO_ROW; k++) {
            float *child = dc[v->node->child[k]];
            if (k == 0)
                FOR_FLOATS (i, n)
                    child[i] += own[i] * cell.gates[n + i];
            else
                FOR_FLOATS (i, n)
                    child[i] += own[i] * right_forget(cell, i);
            feed_backward(child, dgates[v->row], v->block[BLOCK_PEEP], k);
            feed_backward(dh[v->node->child[k]], dgates[v->row], v->block[BLOCK_HIDDEN], k);
        }
        if (v->node->kind < NODE_PRIOR)
            send_to_word(launch, v->node, dgates[v->row], n);
    }
}

static void lattice_backward(const Launch *launch, const Site *site)
{
    Span rows = rows_of(site, EXTENT_NODES, site->examples);
    for (int row = rows.first; row < rows.end; row++)
        row_clear(launch->kept[LATTICE_DC]->row[row], launch->out->stride);
    each_wave(launch, site, true, wave_backward);
}

static void lattice_update(const Launch *launch, const Site *site)
{
    const Launch *use = launch->uses[0];
    int kind = launch->slot / BLOCK_PARTS;
    int part = launch->slot % BLOCK_PARTS;
    float *const *c = use->kept[LATTICE_C]->row;
    float *const *from_child = part == BLOCK_HIDDEN ? use->out->row : c;
    int o_at = use->in[kind * BLOCK_PARTS + BLOCK_HIDDEN]->width - use->out->stride;
    const Kinds *kinds = &site->batch->kinds;
    MatrixSum sum;
    matrix_sum_start(&sum, launch->out, site);
    for (int i = 0; i < kinds->count[kind]; i++) {
        int row = kinds->row[kind][i];
        const Node *node = &site->batch->node[row];
        const float *dgates = use->kept[LATTICE_DGATES]->row[row];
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
