/* An LSTM, as one kernel for each time: the product with the recurrent matrix, shared among the
 * whole card, with the cell fused onto its end. The matrix is too large for one multiprocessor, so
 * a single kernel would need a barrier across the grid at each time, and the card to itself.
 *
 * What one time hands to the next, h forward and the gates' gradient back, goes through a relay of
 * two rows an example, so that the product needs nothing from the step before it starts. */
#pragma once

#include "engine/cuda/kernels/cell.cuh"
#include "engine/cuda/kernels/product.cuh"

DEVICE float *relay_at(const Chore &chore, int time, int example)
{
    return value_row(chore.spare, time % 2 * chore.spare.rows + example);
}

DEVICE Band relay_band(const Chore &chore, int time, int first)
{
    return Band(relay_at(chore, time, 0), chore.spare.width, first, chore.spare.rows);
}

/* An example that the batch lacks has nothing to read. */
DEVICE Walk lstm_walk(const Call &call, int example)
{
    const Step *step = call.context.step;
    if (example >= step->rows[EXTENT_EXAMPLES])
        return {0, 0, 0};
    return walk_of(texts_of(step)[example], call.chore.option, EXTENT_TOKENS);
}

/* `sums` is the recurrent share of the unit's four gates. */
DEVICE void lstm_unit(const Chore &chore, int e, Walk walk, int time, int unit, float4 sums)
{
    Layout layout = {chore.out.stride, 1};
    const Array &shift = chore.in[LSTM_SHIFT];
    int token = walk_at(walk, time);
    sums = sums + quad_by([&](int gate) {
               int column = gate * layout.stride + unit;
               return value_row(chore.in[LSTM_INPUT], token)[column] +
                      (shift.value ? value_row(shift, e)[column] : 0);
           });
    float c_before = time > 0 ? value_row(chore.kept[LSTM_C], token - walk.step)[unit] : 0;
    float h_before = time > 0 ? relay_at(chore, time - 1, e)[unit] : 0;
    Gates gates = {sums.x, sums.y, 0, sums.z, sums.w};
    float c = cell_remember(gates, layout, c_before, 0);
    float *stored = value_row(chore.kept[LSTM_GATES], token) + unit;
    gates_store(stored, layout, gates);
    float h = cell_emit(stored + o_at(layout), gates.o, c);
    value_row(chore.kept[LSTM_C], token)[unit] = c;
    value_row(chore.kept[LSTM_PREVIOUS], token)[unit] = h_before;
    value_row(chore.out, token)[unit] = relay_at(chore, time, e)[unit] = h;
}

/* The columns go unit by unit, so that each lane's quad is the four gates of one unit. */
KERNEL(lstm_kernel, THREADS, 2)
{
    const Chore &chore = call.chore;
    int n = chore.out.columns;
    Seat<true> seat(call.ways);
    each_tile_of(chore.spare.rows, chore.spare.width, seat, [&](int first, int column, bool real) {
        int unit = column / 4;
        Walk walk = lstm_walk(call, first + seat.slice);
        float4 sums = quad_of(0);
        if (call.time > 0)
            sums = times_transpose(seat, relay_band(chore, call.time - 1, first),
                                   chore.in[LSTM_WEIGHTS],
                                   [&](int gate) { return gate * n + min(unit, n - 1); });
        if (real && unit < n && call.time < walk.length)
            lstm_unit(chore, first + seat.slice, walk, call.time, unit, sums);
    });
}

/* Four units, whose padding comes out as zero. `later` is what the next time sends to their h. */
DEVICE void lstm_units_back(const Chore &chore, int e, Walk walk, int time, int column,
                            float4 later)
{
    Layout layout = {chore.out.stride, 1};
    int token = walk_at(walk, time);
    bool final = time + 1 == walk.length;
    float *carried = value_row(chore.kept[LSTM_DC], e) + column;
    float4 dh = load(gradient_row(chore.out, token) + column) + (final ? quad_of(0) : later);
    float4 dc = final ? quad_of(0) : load(carried);
    float4 c = load(value_row(chore.kept[LSTM_C], token) + column);
    float4 before =
        time > 0 ? load(value_row(chore.kept[LSTM_C], token - walk.step) + column) : quad_of(0);
    float4 dgates[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Gates gates = gates_load(value_row(chore.kept[LSTM_GATES], token) + column + i, layout);
        part(dgates[3], i) = cell_emit_back(gates.o, part(c, i), part(dh, i), part(dc, i));
        Gates d = cell_remember_back(gates, layout, part(before, i), 0, part(dc, i));
        part(dgates[0], i) = d.i;
        part(dgates[1], i) = d.left;
        part(dgates[2], i) = d.g;
        part(dc, i) *= gates.left;
    }
    store(carried, dc);
#pragma unroll
    for (int gate = 0; gate < 4; gate++) {
        int at = gate * layout.stride + column;
        store(gradient_row(chore.in[LSTM_INPUT], token) + at, dgates[gate]);
        store(relay_at(chore, time, e) + at, dgates[gate]);
    }
}

KERNEL(lstm_back_kernel, THREADS, 2)
{
    const Chore &chore = call.chore;
    Seat<false> seat(call.ways);
    each_tile_of(chore.spare.rows, chore.out.stride, seat, [&](int first, int column, bool real) {
        Walk walk = lstm_walk(call, first + seat.slice);
        float4 later = times(seat, relay_band(chore, call.time + 1, first), chore.in[LSTM_INPUT],
                             chore.in[LSTM_WEIGHTS], column);
        if (real && call.time < walk.length)
            lstm_units_back(chore, first + seat.slice, walk, call.time, column, later);
    });
}

/* Once every time is done: the tokens that were not read get no gradient, and the shift all of it.
 */
DEVICE void lstm_back_end(const Place &place, const Chore &chore)
{
    const Array input = chore.in[LSTM_INPUT];
    Span tokens = span_of(place, input);
    Walk walk = walk_of(place.text, chore.option, EXTENT_TOKENS);
    Span unread = {tokens.first + (walk.step > 0 ? walk.length : 0), tokens.count - walk.length};
    fill(input.gradient, input.width, unread, false, [](int, int) { return quad_of(0); });
    if (chore.in[LSTM_SHIFT].gradient)
        sum_into(gradient_row(chore.in[LSTM_SHIFT], place.index), input.width, walk.length,
                 chore.add[LSTM_SHIFT], [&](int time, int column) {
                     return gradient_row(input, walk_at(walk, time))[column];
                 });
}
