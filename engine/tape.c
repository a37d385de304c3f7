#include "engine/tape.h"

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
    for (int slot = 0; slot < OP_INPUTS; slot++)
        out.learns |= out.extent != EXTENT_FIXED && tape_shape(tape, op.in[slot])->learns;
    op.out = add_value(tape, out);
    g_array_append_val(tape->ops, op);
    return op.out;
}

Value tape_parameter(Tape *tape, Parameter parameter)
{
    parameter.groups = MAX(parameter.groups, 1);
    parameter.rows = MAX(parameter.rows, 1);
    parameter.pace = parameter.pace > 0 ? parameter.pace : 1;
    Shape shape = shape_of(EXTENT_FIXED, 1, parameter.columns);
    shape.rows = parameter.groups * parameter.rows;
    shape.learns = !parameter.frozen;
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
    /* A per-example row may be read for another parameter's gradient while its own is updated. */
    out.view = extent != EXTENT_EXAMPLES;
    return record(tape, (Op){.kind = OP_LOOKUP, .in = {table}}, out);
}

Value tape_pool(Tape *tape, Value x, bool mean)
{
    return record(tape, (Op){.kind = OP_POOL, .in = {x}, .number = mean},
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
    g_assert(in->groups == 1 && in->columns == w->columns);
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
    if (read.shift) {
        op.kept[1] = add_value(tape, shape_of(EXTENT_EXAMPLES, groups, PER_TOKEN));
        tape_tap(tape, TAP_SLICES, op.kept[1]);
    }
    return record(tape, op, shape_of(EXTENT_EXAMPLES, 1, tape_shape(tape, read.contents)->columns));
}

void tape_loss(Tape *tape, Value logits)
{
    Op op = {.kind = OP_LOSS, .in = {logits}};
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
