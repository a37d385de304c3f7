/* Table look-up, spreading rows from words to tokens, and pooling them by example. */
#pragma once

#include "engine/cpu/kernels/gather.h"

INLINE const float *table_row(const Launch *launch, int id)
{
    const Buffer *table = launch->in[0];
    int own = table->shape->rows;
    return id < own ? table->row[id]
                    : launch->program->pretrained + (size_t)(id - own) * table->stride;
}

static void attack_words(const Buffer *words, Span rows, const Batch *batch)
{
    for (int row = rows.first; row < rows.end; row++) {
        float *x = words->row[row];
        const float *g = words->gradient[row];
        float times = formula_attack(row_dot(x, x, words->stride), row_dot(g, g, words->stride),
                                     batch->examples, batch->attack);
        row_put(x, g, times, words->stride, true);
    }
}

static void lookup_forward(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    const int32_t *id = site->batch->extent[out->shape->extent].id;
    Span rows = rows_of(site, out->shape->extent, site->examples);
    for (int row = rows.first; row < rows.end; row++) {
        const float *found = table_row(launch, id[row]);
        if (out->shape->view)
            out->row[row] = (float *)found;
        else
            row_put(out->row[row], found, 1, out->stride, false);
    }
    if (site->batch->attack > 0 && out->shape->extent == EXTENT_WORDS)
        attack_words(out, rows, site->batch);
}

/* Saliency makes every token a word of its own, so a row of either extent is a token. */
static void lookup_faded(const Launch *launch, const Site *site)
{
    const Buffer *out = launch->out;
    const Ragged *tokens = &site->batch->extent[EXTENT_TOKENS];
    Span rows = rows_of(site, out->shape->extent, site->examples);
    for (int row = rows.first, example = 0; row < rows.end; row++) {
        while (row >= tokens->first[example + 1])
            example++;
        row_put(out->row[row], table_row(launch, tokens->id[row]),
                1 - site->batch->target[example].fade, out->stride, false);
    }
}

INLINE const Ragged *ragged_of(const Launch *use, const Site *site)
{
    return &site->batch->extent[use->out->shape->extent];
}

static void update_table_row(const Launch *launch, const Site *site, int id)
{
    Gather gather;
    gather_start(&gather, site->scratch[0], launch->out->stride, false);
    for (int u = 0; u < launch->use_count; u++) {
        const Buffer *found = launch->uses[u]->out;
        const Ragged *ragged = ragged_of(launch->uses[u], site);
        for (int row = ragged->head[id]; row != NO_ROW; row = ragged->next[row]) {
            int example = ragged->example[row];
            if (found->gradient)
                gather_add(&gather, 1, found->gradient[row]);
            gather_outers(&gather, found, example, row - ragged->first[example]);
        }
    }
    bool alone = !gather.begun && gather.count == 1 && gather.factor[0] == 1;
    if (!alone)
        gather_flush(&gather);
    step_row(launch->out, id, alone ? gather.vector[0] : gather.sum, alone, site);
}

INLINE bool in_earlier_use(const Launch *launch, const Site *site, int use, int id)
{
    for (int u = 0; u < use; u++)
        if (ragged_of(launch->uses[u], site)->head[id] != NO_ROW)
            return true;
    return false;
}

/* Calls `visit` on the tile's share of the rows that the batch uses. */
INLINE void each_row_used(const Launch *launch, const Site *site,
                          void (*visit)(const Launch *, const Site *, int id))
{
    for (int u = 0; u < launch->use_count; u++) {
        const Ragged *ragged = ragged_of(launch->uses[u], site);
        Span share = span_part(ragged->distinct_count, site->part, site->parts);
        for (int i = share.first; i < share.end; i++) {
            if (!site->held)
                prefetch_step(launch->out, ragged->distinct[MIN(i + AHEAD, share.end - 1)], site);
            if (!in_earlier_use(launch, site, u, ragged->distinct[i]))
                visit(launch, site, ragged->distinct[i]);
        }
    }
}

static void lookup_update(const Launch *launch, const Site *site)
{
    each_row_used(launch, site, update_table_row);
}

/* The first scratch row must be zeros. */
static void take_missed_steps(const Launch *launch, const Site *site, int id)
{
    const Backlog *backlog = site->backlog;
    for (int step = site->taken[id]; step < backlog->count; step++)
        step_at(backlog->steps[step], launch->out, id, site->scratch[0], site);
    site->taken[id] = backlog->clearing ? 0 : backlog->count + 1;
}

/* Brings up to date the rows that the batch is about to use, or else all of them. */
static void lookup_catch_up(const Launch *launch, const Site *site)
{
    memset(site->scratch[0], 0, launch->out->width * sizeof(float));
    if (!site->backlog->clearing) {
        each_row_used(launch, site, take_missed_steps);
        return;
    }
    Span ids = span_part(launch->out->shape->rows, site->part, site->parts);
    for (int id = ids.first; id < ids.end; id++)
        take_missed_steps(launch, site, id);
}

static void spread_forward(const Launch *launch, const Site *site)
{
    Span tokens = rows_of(site, EXTENT_TOKENS, site->examples);
    for (int token = tokens.first; token < tokens.end; token++)
        launch->out->row[token] = launch->in[0]->row[site->batch->repeats.word[token]];
}

static void spread_backward(const Launch *launch, const Site *site)
{
    const Repeats *repeats = &site->batch->repeats;
    Gather gather;
    Span words = rows_wanted(site, launch->op, site->examples);
    for (int word = words.first; word < words.end; word++) {
        gather_start(&gather, launch->in[0]->gradient[word], launch->out->width, launch->add[0]);
        for (int token = repeats->token[word]; token != NO_ROW; token = repeats->next[token])
            gather_add(&gather, 1, launch->out->gradient[token]);
        gather_flush(&gather);
    }
}

INLINE float pool_scale(const Launch *launch, Span rows)
{
    return launch->op->option ? 1.0F / MAX(rows.end - rows.first, 1) : 1;
}

static void pool_forward(const Launch *launch, const Site *site)
{
    const Buffer *x = launch->in[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span rows = rows_of_example(site, x->shape->extent, e);
        float scale = pool_scale(launch, rows);
        mix_one(launch->out->row[e], &scale, 0, (Rows)x->row + rows.first, rows.end - rows.first,
                x->stride, false);
    }
}

static void pool_backward(const Launch *launch, const Site *site)
{
    const Buffer *x = launch->in[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Span rows = rows_of_example(site, x->shape->extent, e);
        for (int row = rows.first; row < rows.end; row++)
            row_put(x->gradient[row], launch->out->gradient[e], pool_scale(launch, rows), x->stride,
                    launch->add[0]);
    }
}
