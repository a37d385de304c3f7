#include "engine/tape.h"

#include "engine/formulas.h"

#include <string.h>

Tape *tape_new(void)
{
    Tape *tape = g_new0(Tape, 1);
    tape->shapes = g_array_new(false, true, sizeof(Shape));
    g_array_set_size(tape->shapes, 1); /* NO_VALUE */
    tape->ops = g_array_new(false, false, sizeof(Op));
    for (int tap = 0; tap < TAP_COUNT; tap++)
        tape->taps[tap] = g_array_new(false, false, sizeof(Value));
    return tape;
}

void tape_free(Tape *tape)
{
    for (int tap = 0; tap < TAP_COUNT; tap++)
        g_array_unref(tape->taps[tap]);
    g_array_unref(tape->shapes);
    g_array_unref(tape->ops);
    g_free(tape);
}

static Value add_value(Tape *tape, Shape shape)
{
    g_array_append_val(tape->shapes, shape);
    return (Value)tape->shapes->len - 1;
}

static Shape shape_of(Extent extent, int groups, int columns)
{
    return (Shape){.extent = extent, .groups = groups, .columns = columns};
}

static Value record(Tape *tape, Op op, Shape out)
{
    op.out = add_value(tape, out);
    g_array_append_val(tape->ops, op);
    return op.out;
}

Value tape_parameter(Tape *tape, Parameter parameter)
{
    parameter.groups = MAX(parameter.groups, 1);
    parameter.rows = MAX(parameter.rows, 1);
    parameter.pace = parameter.pace > 0 ? parameter.pace : 1;
    parameter.runs = MAX(parameter.runs, 1);
    Shape shape = shape_of(EXTENT_FIXED, parameter.runs, parameter.columns);
    shape.rows = parameter.groups * parameter.rows;

    shape.parameter = parameter;
    return add_value(tape, shape);
}

Value tape_tap(Tape *tape, Tap tap, Value value)
{
    g_array_append_val(tape->taps[tap], value);
    return value;
}

Value tape_lookup(Tape *tape, Value table, Extent extent)
{
    Shape out = shape_of(extent, 1, tape_shape(tape, table)->columns);
    /* The others are copies, because a matrix's update may read them while the table's writes. */
    out.view = out.looked_up = extent == EXTENT_TOKENS || extent == EXTENT_ASPECT;
    return record(tape, (Op){.kind = OP_LOOKUP, .in = {table}}, out);
}

Value tape_priors(Tape *tape)
{
    return record(tape, (Op){.kind = OP_PRIORS}, shape_of(EXTENT_TOKENS, 1, PRIOR_MARKS));
}

Value tape_positions(Tape *tape)
{
    return record(tape, (Op){.kind = OP_POSITIONS}, shape_of(EXTENT_TOKENS, 1, POSITIONS));
}

Value tape_pool(Tape *tape, Value x, bool mean)
{
    return record(tape, (Op){.kind = OP_POOL, .in = {x}, .option = mean},
                  shape_of(EXTENT_EXAMPLES, 1, tape_shape(tape, x)->columns));
}

Value tape_dropout(Tape *tape, Value x, float rate)
{
    if (rate == 0)
        return x;
    const Shape *in = tape_shape(tape, x);
    return record(tape, (Op){.kind = OP_DROPOUT, .in = {x}, .number = rate},
                  shape_of(in->extent, in->groups, in->columns));
}

Value tape_linear(Tape *tape, Value x, Value weights, Value bias)
{
    const Shape *in = tape_shape(tape, x);
    const Parameter *w = &tape_shape(tape, weights)->parameter;
    g_assert(!in->looked_up && in->groups == 1 && in->columns == w->columns);
    return record(tape, (Op){.kind = OP_LINEAR, .in = {x, weights, bias}},
                  shape_of(in->extent, w->groups, w->rows));
}

/* The two filters' transform, which every hop shares. */
static Value spectrum(Tape *tape, Value h1, Value h2, int columns)
{
    for (guint i = 0; i < tape->ops->len; i++) {
        const Op *op = &g_array_index(tape->ops, Op, i);
        if (op->kind == OP_SPECTRUM && op->in[0] == h1 && op->in[1] == h2)
            return op->out;
    }
    Shape out = shape_of(EXTENT_FIXED, 1, columns);
    out.rows = 2;
    return record(tape, (Op){.kind = OP_SPECTRUM, .in = {h1, h2}}, out);
}

Value tape_spectral(Tape *tape, Value a, Value h1, Value h2)
{
    int d = tape_shape(tape, a)->columns;
    Shape transform = shape_of(EXTENT_EXAMPLES, 1, 2 * (d / 2 + 1));
    Op op = {.kind = OP_SPECTRAL, .in = {a, h1, h2, spectrum(tape, h1, h2, transform.columns)}};
    op.kept[0] = add_value(tape, transform); /* of a */
    op.kept[1] = add_value(tape, transform); /* of q's gradient */
    return record(tape, op, shape_of(EXTENT_EXAMPLES, 1, d));
}

Value tape_score(Tape *tape, Value memories, Value query)
{
    g_assert(tape_shape(tape, memories)->columns == tape_shape(tape, query)->columns);
    return record(tape, (Op){.kind = OP_SCORE, .in = {memories, query}},
                  shape_of(EXTENT_EXAMPLES, tape_shape(tape, query)->groups, PER_TOKEN));
}

Value tape_read(Tape *tape, Read read)
{
    int groups = tape_shape(tape, read.scores)->groups;
    g_assert(read.shift || groups == 1);
    Op op = {.kind = OP_READ,
             .in = {read.scores, read.contents, read.carried, read.shift, read.mix},
             .number = read.distance};
    op.kept[0] = add_value(tape, shape_of(EXTENT_EXAMPLES, 1, PER_TOKEN));
    tape_tap(tape, TAP_ATTENTION, op.kept[0]);
    if (read.shift)
        op.kept[1] = add_value(tape, shape_of(EXTENT_EXAMPLES, groups, PER_TOKEN));
    return record(tape, op, shape_of(EXTENT_EXAMPLES, 1, tape_shape(tape, read.contents)->columns));
}

Value tape_spread(Tape *tape, Value by_word)
{
    const Shape *in = tape_shape(tape, by_word);
    g_assert(in->extent == EXTENT_WORDS);
    Shape out = shape_of(EXTENT_TOKENS, in->groups, in->columns);
    out.view = true;
    return record(tape, (Op){.kind = OP_SPREAD, .in = {by_word}}, out);
}

Value tape_add(Tape *tape, Value x, Value shift, bool squash)
{
    const Shape *in = tape_shape(tape, x);
    return record(tape, (Op){.kind = OP_ADD, .in = {x, shift}, .option = squash},
                  shape_of(in->extent, in->groups, in->columns));
}

Value tape_lstm(Tape *tape, Value gates, Value weights, Value shift, Reading reading)
{
    int n = tape_shape(tape, weights)->columns;
    Shape state = shape_of(EXTENT_TOKENS, 1, n);
    Op op = {.kind = OP_LSTM, .in = {gates, weights, shift}, .option = reading};
    op.kept[0] = add_value(tape, shape_of(EXTENT_TOKENS, 4, n));                  /* the gates */
    op.kept[1] = add_value(tape, state);                                          /* c */
    op.kept[2] = add_value(tape, shape_of(EXTENT_EXAMPLES, 1, n));                /* c's gradient */
    op.kept[3] = add_value(tape, (Shape){.extent = EXTENT_TOKENS, .view = true}); /* the h before */
    return record(tape, op, state);
}

Value tape_word_gates(Tape *tape, Value words, Value weights, Value bias, Words wanted)
{
    Value gates = tape_spread(tape, tape_linear(tape, words, weights, bias));
    for (guint i = tape->ops->len - 2; i < tape->ops->len; i++)
        g_array_index(tape->ops, Op, i).option = wanted;
    return gates;
}

Value tape_lattice(Tape *tape, const Block blocks[NODE_KINDS])
{
    int n = tape_shape(tape, blocks[NODE_CHAIN].hidden)->columns;
    int gates = MAX(4, tape_shape(tape, blocks[NODE_MERGE].hidden)->groups);
    Shape state = shape_of(EXTENT_NODES, 1, n);
    Op op = {.kind = OP_LATTICE};
    memcpy(op.in, blocks, NODE_KINDS * sizeof(Block));
    op.kept[0] = add_value(tape, shape_of(EXTENT_NODES, gates, n));
    op.kept[1] = add_value(tape, state);                            /* c */
    op.kept[2] = add_value(tape, state);                            /* its gradient */
    op.kept[3] = add_value(tape, shape_of(EXTENT_NODES, gates, n)); /* the gates' */
    op.kept[4] = tape_tap(tape, TAP_TRUST, add_value(tape, shape_of(EXTENT_NODES, 1, 1)));
    return record(tape, op, state);
}

Value tape_last(Tape *tape, Value states, Reading reading)
{
    return record(tape, (Op){.kind = OP_LAST, .in = {states}, .option = reading},
                  shape_of(EXTENT_EXAMPLES, 1, tape_shape(tape, states)->columns));
}

bool tape_has_extent(const Tape *tape, Extent extent)
{
    for (guint value = 1; value < tape->shapes->len; value++)
        if (tape_shape(tape, value)->extent == extent)
            return true;
    return false;
}

bool tape_has_op(const Tape *tape, OpKind kind)
{
    for (guint i = 0; i < tape->ops->len; i++)
        if (g_array_index(tape->ops, Op, i).kind == kind)
            return true;
    return false;
}

void tape_loss(Tape *tape, Value logits, float smoothing)
{
    Op op = {.kind = OP_LOSS, .in = {logits}, .number = smoothing};
    op.kept[0] = add_value(tape, shape_of(EXTENT_EXAMPLES, 1, tape_shape(tape, logits)->columns));
    tape_tap(tape, TAP_PROBABILITIES, op.kept[0]);
    tape_tap(tape, TAP_LOSS, record(tape, op, shape_of(EXTENT_EXAMPLES, 1, 1)));
}

bool op_outer(const Op *op, int slot, Outer *outer)
{
    if (op->kind == OP_SCORE && slot == 0)
        *outer = (Outer){.along = op->out, .across = op->in[1], .along_gradient = true};
    else if (op->kind == OP_READ && slot == 1)
        *outer = (Outer){.along = op->kept[0], .across = op->out};
    else
        return false;
    return true;
}
