/* DAG-LSTM's blocks over a lattice. Nodes are listed children first, so forward is one pass along
 * them and backward one pass back. A matrix has a row per input, as wide as the gates it feeds.
 *
 * A node is a long chain of short sums, which would leave the core waiting. So examples advance
 * together, one node each, and each phase is done for the whole wave before the next. */
#pragma once

#include "engine/cpu/kernels/cell.h"
#include "engine/cpu/kernels/gather.h"

enum { MOST_GATES = 5 };

/* Where a kind of node finds its weights. */
typedef struct {
    const Buffer *input;
    const float *hidden, *peep, *peep_out;
    int forget_gates;
} Recipe;

/* One pass over a tile, and the wave that it has reached. Merges come first in a wave. */
typedef struct {
    Recipe kind[NODE_KINDS];
    const Node *node;
    float *gates, *c, *h, *dgates, *dc, *dh; /* each is rows laid end to end */
    size_t gates_width;
    int merges, count;
    int row[2 * SCRATCH_ROWS];
} Pass;

INLINE float *start_of(float *const *rows)
{
    return rows ? rows[0] : NULL;
}

INLINE void pass_start(Pass *pass, const Launch *launch, const Site *site)
{
    *pass = (Pass){.node = site->batch->node,
                   .gates = launch->kept[LATTICE_GATES]->row[0],
                   .c = launch->kept[LATTICE_C]->row[0],
                   .h = launch->out->row[0],
                   .dgates = launch->kept[LATTICE_DGATES]->row[0],
                   .dc = launch->kept[LATTICE_DC]->row[0],
                   .dh = start_of(launch->out->gradient),
                   .gates_width = launch->kept[LATTICE_GATES]->width};
    for (NodeKind kind = 0; kind < NODE_KINDS; kind++) {
        const Buffer *const *block = launch->in + kind * BLOCK_PARTS;
        if (block[BLOCK_HIDDEN]->row)
            pass->kind[kind] =
                (Recipe){block[BLOCK_INPUT], block[BLOCK_HIDDEN]->row[0], block[BLOCK_PEEP]->row[0],
                         block[BLOCK_PEEP_OUT]->row[0], block[BLOCK_PEEP]->shape->groups - 1};
    }
}

/* It has no branch on a node's kind, which could not be foreseen. */
INLINE void wave_at(Pass *pass, const int32_t *first, Span pack, int time)
{
    int others[SCRATCH_ROWS];
    int merges = 0;
    int count = 0;
    for (int e = pack.first; e < pack.end; e++) {
        int row = first[e] + time;
        if (row >= first[e + 1])
            continue;
        pass->row[merges] = others[count - merges] = row;
        merges += pass->node[row].kind == NODE_MERGE;
        count++;
    }
    memcpy(pass->row + merges, others, sizeof others);
    pass->merges = merges;
    pass->count = count;
}

/* The sizes of a node, which are constants wherever they can be. */
typedef struct {
    int columns, n;
    int children, forget_gates;
} Form;

typedef void Phase(const Pass *pass, int row, Form form);

INLINE void each_node(const Pass *pass, int columns, Phase *phase)
{
    int n = row_padded(columns);
    for (int i = 0; i < pass->merges; i++)
        if (pass->kind[NODE_MERGE].forget_gates == 1)
            phase(pass, pass->row[i], (Form){columns, n, 2, 1});
        else
            phase(pass, pass->row[i], (Form){columns, n, 2, 2});
    for (int i = pass->merges; i < pass->count; i++)
        phase(pass, pass->row[i], (Form){columns, n, 1, 1});
}

INLINE void each_wave(const Launch *launch, const Site *site, bool back,
                      void (*step)(const Pass *, int columns))
{
    const int32_t *first = site->batch->extent[EXTENT_NODES].first;
    int columns = launch->out->shape->columns;
    Pass pass;
    pass_start(&pass, launch, site);
    for (Span pack = next_pack(site, site->examples.first); pack.first < pack.end;
         pack = next_pack(site, pack.end)) {
        int longest = 0;
        for (int e = pack.first; e < pack.end; e++)
            longest = MAX(longest, first[e + 1] - first[e]);
        for (int i = 0; i < longest; i++) {
            wave_at(&pass, first, pack, back ? longest - 1 - i : i);
            /* Where a state is one vector, the presets' sizes gain by having their loops unrolled.
             */
            switch (LANES == 16 ? columns : 0) {
            case 10: step(&pass, 10); break;
            case 16: step(&pass, 16); break;
            default: step(&pass, columns);
            }
        }
    }
}

INLINE float *state_at(float *states, int row, Form form)
{
    return states + (size_t)row * form.n;
}

INLINE CellRows cell_at(const Pass *pass, int row, Form form)
{
    const int32_t *child = pass->node[row].child;
    return (CellRows){pass->gates + row * pass->gates_width, form.n, form.forget_gates,
                      child[0] == NO_ROW ? NULL : state_at(pass->c, child[0], form),
                      form.children == 1 ? NULL : state_at(pass->c, child[1], form)};
}

/* ---- Forward ---- */

/* sum[g] += x times one vector of each of a matrix's `gates` runs of n, from `weights` down. */
INLINE void feed(Vec *sum, int gates, int n, const float *x, const float *weights, int inputs)
{
#pragma GCC unroll 10
    for (int k = 0; k < inputs; k++, weights += gates * n)
        FOR_UNROLLED (int g = 0; g < gates; g++)
            sum[g] += x[k] * load(weights + g * n);
}

/* Sums what comes to the gates from the node's input and its children. */
INLINE void sum_gates(const Pass *pass, int row, Form form)
{
    const Node *node = &pass->node[row];
    const Recipe *recipe = &pass->kind[node->kind];
    int n = form.n;
    int gates = 3 + form.forget_gates;
    for (int at = 0; at < n; at += LANES) {
        Vec sum[MOST_GATES] = {0};
        Vec peep[MOST_GATES] = {0};
        if (form.children == 1 && node->kind == NODE_PRIOR) {
            float features[PRIOR_FEATURES] = {0};
            prior_features(node->prior, features);
            feed(sum, gates, n, features, recipe->input->row[0] + at, PRIOR_FEATURES);
        } else {
            const float *input = recipe->input->row[form.children == 1 ? node->token : 0];
            FOR_UNROLLED (int g = 0; g < gates; g++)
                sum[g] = load(input + g * n + at);
        }
        for (int k = 0; k < form.children && node->child[k] != NO_ROW; k++) {
            feed(peep, gates - 2, n, state_at(pass->c, node->child[k], form),
                 recipe->peep + k * form.columns * (gates - 2) * n + at, form.columns);
            feed(sum, gates, n, state_at(pass->h, node->child[k], form),
                 recipe->hidden + k * form.columns * gates * n + at, form.columns);
        }
        FOR_UNROLLED (int g = 0; g < gates; g++)
            store(pass->gates + row * pass->gates_width + g * n + at, sum[g] + peep[g]);
    }
}

INLINE void remember(const Pass *pass, int row, Form form)
{
    cell_remember(cell_at(pass, row, form), state_at(pass->c, row, form));
}

INLINE void peep_out(const Pass *pass, int row, Form form)
{
    CellRows cell = cell_at(pass, row, form);
    float *o = gate_o(cell, cell.gates);
    for (int at = 0; at < form.n; at += LANES) {
        Vec sum = load(o + at);
        feed(&sum, 1, form.n, state_at(pass->c, row, form),
             pass->kind[pass->node[row].kind].peep_out + at, form.columns);
        store(o + at, sum);
    }
}

INLINE void emit(const Pass *pass, int row, Form form)
{
    cell_emit(cell_at(pass, row, form), state_at(pass->c, row, form), state_at(pass->h, row, form));
}

INLINE void wave_forward(const Pass *pass, int columns)
{
    each_node(pass, columns, sum_gates);
    each_node(pass, columns, remember);
    each_node(pass, columns, peep_out);
    each_node(pass, columns, emit);
}

static void measure_trust(const Launch *launch, const Site *site)
{
    const Buffer *gates = launch->kept[LATTICE_GATES];
    Span rows = rows_of(site, EXTENT_NODES, site->examples);
    for (int row = rows.first; row < rows.end; row++) {
        if (site->batch->node[row].kind != NODE_MERGE)
            continue;
        CellRows cell = {.gates = gates->row[row], gates->stride, gates->shape->groups - 3};
        float sum = 0;
        for (int k = 0; k < gates->shape->columns; k++)
            sum += right_forget(cell, k);
        launch->kept[LATTICE_TRUST]->row[row][0] = sum / (float)gates->shape->columns;
    }
}

static void lattice_forward(const Launch *launch, const Site *site)
{
    each_wave(launch, site, false, wave_forward);
    if (launch->program->purpose == PURPOSE_SALIENCY)
        measure_trust(launch, site);
}

/* ---- Backward ---- */

INLINE float *dgates_at(const Pass *pass, int row)
{
    return pass->dgates + row * pass->gates_width;
}

/* dx += a group of a matrix times the gradient of the `gates` that it feeds. */
INLINE void feed_back(float *dx, const float *dgates, int gates, const float *matrix, int group,
                      Form form)
{
    int width = gates * form.n;
    dots_add(dx, dgates, matrix + group * form.columns * width, form.columns, width);
}

INLINE void emit_back(const Pass *pass, int row, Form form)
{
    cell_emit_backward(cell_at(pass, row, form), state_at(pass->c, row, form),
                       state_at(pass->dh, row, form), dgates_at(pass, row),
                       state_at(pass->dc, row, form));
}

INLINE void peep_out_back(const Pass *pass, int row, Form form)
{
    feed_back(state_at(pass->dc, row, form), gate_o(cell_at(pass, row, form), dgates_at(pass, row)),
              1, pass->kind[pass->node[row].kind].peep_out, 0, form);
}

INLINE void remember_back(const Pass *pass, int row, Form form)
{
    const Node *node = &pass->node[row];
    CellRows cell = cell_at(pass, row, form);
    const float *own = state_at(pass->dc, row, form);
    cell_remember_backward(cell, own, dgates_at(pass, row));
    for (int k = 0; k < form.children && node->child[k] != NO_ROW; k++) {
        float *child = state_at(pass->dc, node->child[k], form);
        if (k == 0)
            FOR_FLOATS (i, form.n)
                child[i] += own[i] * cell.gates[form.n + i];
        else
            FOR_FLOATS (i, form.n)
                child[i] += own[i] * right_forget(cell, i);
    }
}

INLINE void sum_gates_back(const Pass *pass, int row, Form form)
{
    const Node *node = &pass->node[row];
    const Recipe *recipe = &pass->kind[node->kind];
    const float *dgates = dgates_at(pass, row);
    for (int k = 0; k < form.children && node->child[k] != NO_ROW; k++) {
        feed_back(state_at(pass->dc, node->child[k], form), dgates, 1 + form.forget_gates,
                  recipe->peep, k, form);
        feed_back(state_at(pass->dh, node->child[k], form), dgates, 3 + form.forget_gates,
                  recipe->hidden, k, form);
    }
    /* A word feeds a chain node or a fork, and the other's gates get nothing. */
    for (NodeKind kind = NODE_CHAIN;
         form.children == 1 && node->kind != NODE_PRIOR && kind <= NODE_FORK; kind++) {
        const Buffer *input = pass->kind[kind].input;
        if (input && input->gradient)
            row_put(input->gradient[node->token], dgates, kind == node->kind, 4 * form.n, false);
    }
}

INLINE void wave_backward(const Pass *pass, int columns)
{
    each_node(pass, columns, emit_back);
    each_node(pass, columns, peep_out_back);
    each_node(pass, columns, remember_back);
    each_node(pass, columns, sum_gates_back);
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
            float *features = matrix_sum_next(&sum, dgates);
            memset(features, 0, PRIOR_FEATURES * sizeof(float));
            prior_features(node->prior, features);
        } else if (part == BLOCK_PEEP_OUT) {
            matrix_sum_add(&sum, c[row], dgates + o_at);
        } else if (node->child[sum.group] != NO_ROW) {
            matrix_sum_add(&sum, from_child[node->child[sum.group]], dgates);
        }
    }
    matrix_sum_step(&sum);
}
