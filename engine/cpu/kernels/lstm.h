/* An LSTM over each example's tokens. A tile's examples advance together, so that each pass over
 * the recurrent matrix serves all that have not ended. */
#pragma once

#include "engine/cpu/kernels/cell.h"
#include "engine/cpu/kernels/gather.h"

INLINE Walk walk_of(const Launch *launch, const Site *site, Extent extent, int example)
{
    Span rows = rows_of_example(site, extent, example);
    const Target *target = &site->batch->target[example];
    return walk_over(launch->op->option, rows.first, rows.end, target->term, target->term_length);
}

/* The examples of a pack that are reading at one time. The first `going` have a state already. */
typedef struct {
    int count, going;
    int example[SCRATCH_ROWS], token[SCRATCH_ROWS], before[SCRATCH_ROWS];
} Readers;

/* A pack's walks, and when each starts. A pass over the matrix takes as long for one reader as for
 * five, so short texts follow one another beside a long one, and do not leave it to end alone. */
typedef struct {
    Span pack;
    int times;
    Walk walk[SCRATCH_ROWS];
    int start[SCRATCH_ROWS];
} Timetable;

static void timetable_make(Timetable *table, const Launch *launch, const Site *site, Span pack)
{
    *table = (Timetable){.pack = pack};
    for (int i = 0; i < pack.end - pack.first; i++) {
        table->walk[i] = walk_of(launch, site, EXTENT_TOKENS, pack.first + i);
        table->times = MAX(table->times, table->walk[i].length);
    }
    int taken[SCRATCH_ROWS] = {0}; /* by lane; a walk takes the first that has room */
    for (int i = 0; i < pack.end - pack.first; i++) {
        int lane = 0;
        while (taken[lane] + table->walk[i].length > table->times)
            lane++;
        table->start[i] = taken[lane];
        taken[lane] += table->walk[i].length + table->walk[i].length % 2; /* see gate_in_turn() */
    }
}

INLINE void add_readers(Readers *readers, const Timetable *table, int time, bool going)
{
    for (int i = 0; i < table->pack.end - table->pack.first; i++) {
        int read = time - table->start[i];
        if (read < 0 || read >= table->walk[i].length || (read > 0) != going)
            continue;
        readers->example[readers->count] = table->pack.first + i;
        readers->token[readers->count] = walk_at(table->walk[i], read);
        readers->before[readers->count++] = going ? walk_at(table->walk[i], read - 1) : NO_ROW;
    }
}

/* Calls `step` at each time, forward or back, on each pack. */
INLINE void each_time(const Launch *launch, const Site *site, bool back,
                      void (*step)(const Launch *, const Site *, const Readers *, int time))
{
    for (Span pack = next_pack(site, site->examples.first); pack.first < pack.end;
         pack = next_pack(site, pack.end)) {
        Timetable table;
        timetable_make(&table, launch, site, pack);
        for (int i = 0; i < table.times; i++) {
            int time = back ? table.times - 1 - i : i;
            Readers readers;
            readers.count = 0;
            add_readers(&readers, &table, time, true);
            readers.going = readers.count;
            add_readers(&readers, &table, time, false);
            step(launch, site, &readers, time);
        }
    }
}

INLINE CellRows lstm_cell(const Launch *launch, float *gates, int before)
{
    return (CellRows){gates, launch->out->stride, 1,
                      before == NO_ROW ? NULL : launch->kept[LSTM_C]->row[before], NULL};
}

/* The matrix is larger than a core's cache, so each pass starts at the end where the last one was.
 * Every walk starts at an even time, so the order of its sums does not depend on its neighbours. */
INLINE int gate_in_turn(int turn, int time)
{
    return time % 2 ? 3 - turn : turn;
}

static void lstm_step(const Launch *launch, const Site *site, const Readers *readers, int time)
{
    const Buffer *h = launch->out;
    int n = h->shape->columns;
    bool keep = launch->program->purpose != PURPOSE_ANSWER;
    float *gates[SCRATCH_ROWS];
    float *previous[SCRATCH_ROWS];
    for (int r = 0; r < readers->count; r++) {
        gates[r] = keep ? launch->kept[LSTM_GATES]->row[readers->token[r]] : site->scratch[r];
        for (int gate = 1; gate <= 4; gate++) /* the padding still holds earlier gates */
            row_clear(gates[r] + gate * h->stride - ROW_ALIGN, ROW_ALIGN);
        previous[r] = r < readers->going ? h->row[readers->before[r]] : NULL;
        launch->kept[LSTM_PREVIOUS]->row[readers->token[r]] = previous[r];
    }
    for (int turn = 0; turn < 4; turn++) {
        int gate = gate_in_turn(turn, time);
        dots(gates, gate * h->stride, (Rows)previous, readers->going,
             (Rows)launch->in[LSTM_WEIGHTS]->row + gate * n, n, h->stride);
    }
    for (int r = 0; r < readers->count; r++) {
        int token = readers->token[r];
        row_put(gates[r], launch->in[LSTM_INPUT]->row[token], 1, 4 * h->stride, r < readers->going);
        if (launch->in[LSTM_SHIFT]->row)
            row_put(gates[r], launch->in[LSTM_SHIFT]->row[readers->example[r]], 1, 4 * h->stride,
                    true);
        CellRows cell = lstm_cell(launch, gates[r], readers->before[r]);
        cell_remember(cell, launch->kept[LSTM_C]->row[token]);
        cell_emit(cell, launch->kept[LSTM_C]->row[token], h->row[token]);
    }
}

static void lstm_forward(const Launch *launch, const Site *site)
{
    Span tokens = rows_of(site, EXTENT_TOKENS, site->examples);
    for (int token = tokens.first; token < tokens.end; token++)
        launch->kept[LSTM_PREVIOUS]->row[token] = NULL;
    each_time(launch, site, false, lstm_step);
}

static void lstm_step_back(const Launch *launch, const Site *site, const Readers *readers, int time)
{
    const Buffer *h = launch->out;
    float *const *dshift = launch->in[LSTM_SHIFT]->gradient;
    int n = h->shape->columns;
    float *dh_before[SCRATCH_ROWS];
    for (int r = 0; r < readers->count; r++) {
        int token = readers->token[r];
        CellRows cell = lstm_cell(launch, launch->kept[LSTM_GATES]->row[token], readers->before[r]);
        float *dgates = site->scratch[r];
        float *dc = launch->kept[LSTM_DC]->row[readers->example[r]];
        cell_emit_backward(cell, launch->kept[LSTM_C]->row[token], h->gradient[token], dgates, dc);
        cell_remember_backward(cell, dc, dgates);
        FOR_FLOATS (k, cell.n)
            dc[k] *= cell.gates[cell.n + k];
        row_put(launch->in[LSTM_INPUT]->gradient[token], dgates, 1, 4 * cell.n, false);
        if (dshift)
            row_put(dshift[readers->example[r]], dgates, 1, 4 * cell.n, true);
        dh_before[r] = r < readers->going ? h->gradient[readers->before[r]] : NULL;
    }
    for (int turn = 0; turn < 4; turn++) {
        int gate = gate_in_turn(turn, time);
        Factors dgates = {site->scratch[0] + gate * h->stride, site->scratch[1] - site->scratch[0],
                          1};
        mix_deep(dh_before, readers->going, dgates, (Rows)launch->in[LSTM_WEIGHTS]->row + gate * n,
                 n, (Span){0, h->stride}, true);
    }
}

static void lstm_backward(const Launch *launch, const Site *site)
{
    const Buffer *input = launch->in[LSTM_INPUT];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        row_clear(launch->kept[LSTM_DC]->row[e], launch->out->stride);
        if (launch->in[LSTM_SHIFT]->gradient && !launch->add[LSTM_SHIFT])
            row_clear(launch->in[LSTM_SHIFT]->gradient[e], input->width);
    }
    Span tokens = rows_of(site, EXTENT_TOKENS, site->examples);
    for (int token = tokens.first; token < tokens.end; token++)
        if (!launch->kept[LSTM_PREVIOUS]->row[token]) /* it may not have been read */
            row_clear(input->gradient[token], input->width);
    each_time(launch, site, true, lstm_step_back);
}

/* One product over every time step of the batch. */
static void lstm_update(const Launch *launch, const Site *site)
{
    MatrixSum sum;
    matrix_sum_start(&sum, launch->out, site);
    for (int u = 0; u < launch->use_count; u++) {
        const Buffer *input = launch->uses[u]->in[LSTM_INPUT];
        float *const *previous = launch->uses[u]->kept[LSTM_PREVIOUS]->row;
        for (int token = 0; token < site->batch->extent[EXTENT_TOKENS].rows; token++)
            if (previous[token])
                matrix_sum_add(&sum, input->gradient[token] + sum.group * input->stride,
                               previous[token]);
    }
    matrix_sum_step(&sum);
}

/* ---- The last state ---- */

static void last_forward(const Launch *launch, const Site *site)
{
    const Buffer *states = launch->in[0];
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Walk walk = walk_of(launch, site, states->shape->extent, e);
        if (walk.length > 0)
            row_put(launch->out->row[e], states->row[walk.first + (walk.length - 1) * walk.step], 1,
                    states->width, false);
        else
            row_clear(launch->out->row[e], states->width);
    }
}

static void last_backward(const Launch *launch, const Site *site)
{
    const Buffer *states = launch->in[0];
    Span rows = rows_of(site, states->shape->extent, site->examples);
    for (int row = rows.first; row < rows.end && !launch->add[0]; row++)
        row_clear(states->gradient[row], states->width);
    for (int e = site->examples.first; e < site->examples.end; e++) {
        Walk walk = walk_of(launch, site, states->shape->extent, e);
        if (walk.length > 0)
            row_put(states->gradient[walk.first + (walk.length - 1) * walk.step],
                    launch->out->gradient[e], 1, states->width, true);
    }
}
