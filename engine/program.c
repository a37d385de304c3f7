#include "engine/program.h"

static const Op *op_at(const Program *program, guint index)
{
    return &g_array_index(program->tape->ops, Op, index);
}

/* ---- Buffers ---- */

/* Whether a value's gradient is stored. It is not when a table's update can read it straight from
 * the outer products. */
static bool stores_gradient(const Program *program, Value value)
{
    const Shape *shape = tape_shape(program->tape, value);
    if (!program->trains || !shape->learns || shape->extent == EXTENT_FIXED)
        return false;
    for (guint i = 0; i < program->tape->ops->len; i++)
        for (int slot = 0; slot < OP_INPUTS; slot++)
            if (op_at(program, i)->in[slot] == value &&
                !(shape->view && op_outer(op_at(program, i), slot, &(Outer){0})))
                return true;
    return false;
}

static void lay_out_buffer(Program *program, const Weights *weights, Value value)
{
    const Shape *shape = tape_shape(program->tape, value);
    Buffer *buffer = &program->buffers[value];
    Arena *arena = &program->arena;
    int columns = shape->columns == PER_TOKEN ? program->capacity.longest : shape->columns;
    *buffer = (Buffer){.shape = shape, .stride = row_padded(columns)};
    size_t width = (size_t)shape->groups * buffer->stride;
    size_t rows = shape->extent == EXTENT_FIXED ? shape->rows
                                                : capacity_rows(program->capacity, shape->extent);
    if (shape->parameter.name)
        buffer->row = weights->rows[value];
    else if (shape->view)
        buffer->row = arena_take(arena, rows, sizeof(float *));
    else
        buffer->row = arena_take_rows(arena, rows, width);
    if (shape->parameter.name && shape->learns && program->trains)
        buffer->moments = arena_take_rows(arena, rows, 2 * width);
    if (stores_gradient(program, value))
        buffer->gradient = arena_take_rows(arena, rows, width);
}

static void lay_out_outers(Program *program, Value value)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(OuterRows));
    for (guint i = 0; i < program->tape->ops->len; i++)
        for (int slot = 0; slot < OP_INPUTS; slot++) {
            Outer outer;
            if (op_at(program, i)->in[slot] != value || !op_outer(op_at(program, i), slot, &outer))
                continue;
            const Buffer *along = &program->buffers[outer.along];
            const Buffer *across = &program->buffers[outer.across];
            OuterRows rows = {outer.along_gradient ? along->gradient : along->row,
                              outer.along_gradient ? across->row : across->gradient,
                              along->shape->groups, along->stride, across->stride};
            g_array_append_val(found, rows);
        }
    Buffer *buffer = &program->buffers[value];
    buffer->outer_count = (int)found->len;
    buffer->outers = arena_take(&program->arena, found->len, sizeof(OuterRows));
    if (buffer->outers && found->len)
        memcpy(buffer->outers, found->data, found->len * sizeof(OuterRows));
}

static void lay_out(Program *program, const Weights *weights)
{
    int values = (int)program->tape->shapes->len;
    int ids = 0;
    for (Value value = 1; value < values; value++) {
        lay_out_buffer(program, weights, value);
        ids = MAX(ids, tape_shape(program->tape, value)->rows);
    }
    for (Value value = 1; value < values && program->trains; value++)
        if (tape_shape(program->tape, value)->learns)
            lay_out_outers(program, value);
    program->batch = batch_lay_out(&program->arena, program->capacity, program->trains ? ids : 0);
}

/* ---- Launches ---- */

static const OpKernels *kernels_of(const Program *program, const Op *op)
{
    return &program->backend->kernels->ops[op->kind];
}

static void schedule_forward(Program *program, guint index)
{
    const Op *op = op_at(program, index);
    Buffer *buffers = program->buffers;
    if (op->kind == OP_DROPOUT && !program->trains) {
        buffers[op->out] = buffers[op->in[0]];
        return;
    }
    Launch launch = {.kernel = kernels_of(program, op)->forward,
                     .program = program,
                     .op = op,
                     .out = &buffers[op->out]};
    for (int slot = 0; slot < OP_INPUTS; slot++)
        launch.in[slot] = &buffers[op->in[slot]];
    for (int k = 0; k < OP_KEPT; k++)
        launch.kept[k] = &buffers[op->kept[k]];
    program->forward[index] = launch;
    bool fixed = launch.out->shape->extent == EXTENT_FIXED;
    g_array_append_val(program->stages[fixed ? STAGE_PREPARE : STAGE_EXAMPLES], launch);
}

/* `begun` says, by value, whether an earlier launch has written to its gradient. */
static void schedule_backward(Program *program, guint index, bool *begun)
{
    Launch launch = program->forward[index];
    const Op *op = launch.op;
    if (!launch.out->shape->learns || !kernels_of(program, op)->backward)
        return;
    if (launch.out->outer_count > 0) {
        Launch settle = launch;
        settle.kernel = program->backend->kernels->settle;
        settle.add[0] = begun[op->out];
        g_array_append_val(program->stages[STAGE_EXAMPLES], settle);
    }
    launch.kernel = kernels_of(program, op)->backward;
    for (int slot = 0; slot < OP_INPUTS; slot++) {
        launch.add[slot] = begun[op->in[slot]];
        begun[op->in[slot]] |= !op_outer(op, slot, &(Outer){0});
    }
    g_array_append_val(program->stages[STAGE_EXAMPLES], launch);
}

static void schedule_update(Program *program, Value parameter)
{
    Launch launch = {.program = program,
                     .out = &program->buffers[parameter],
                     .uses = g_new(const Launch *, program->tape->ops->len)};
    for (guint i = 0; i < program->tape->ops->len; i++)
        for (int slot = 0; slot < OP_INPUTS; slot++) {
            const Op *op = op_at(program, i);
            if (op->in[slot] != parameter || !kernels_of(program, op)->update)
                continue;
            g_assert(!launch.op || (launch.op->kind == op->kind && launch.slot == slot));
            launch.kernel = kernels_of(program, op)->update;
            launch.op = op;
            launch.slot = slot;
            launch.uses[launch.use_count++] = &program->forward[i];
        }
    g_assert(launch.use_count > 0);
    g_array_append_val(program->stages[STAGE_UPDATE], launch);
}

static void schedule(Program *program)
{
    guint ops = program->tape->ops->len;
    for (guint i = 0; i < ops; i++)
        schedule_forward(program, i);
    if (!program->trains)
        return;
    g_autofree bool *begun = g_new0(bool, program->tape->shapes->len);
    for (guint i = ops; i-- > 0;)
        schedule_backward(program, i, begun);
    for (guint value = 0; value < program->tape->shapes->len; value++)
        if (program->buffers[value].moments)
            schedule_update(program, (Value)value);
}

Program *program_new(const Weights *weights, const Vectors *vectors, Capacity capacity, bool trains,
                     GError **error)
{
    const Tape *tape = weights->tape;
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){.tape = tape,
                         .backend = weights->backend,
                         .pretrained = vectors ? vectors_rows(vectors) : NULL,
                         .capacity = capacity,
                         .trains = trains,
                         .buffers = g_new0(Buffer, tape->shapes->len),
                         .forward = g_new0(Launch, tape->ops->len)};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        program->stages[stage] = g_array_new(false, false, sizeof(Launch));

    lay_out(program, weights);
    program->arena =
        (Arena){.block = backend_allocate(program->backend, program->arena.size, error)};
    if (!program->arena.block)
        return NULL;
    lay_out(program, weights);
    schedule(program);
    program->plan = program->backend->plan(program);
    return g_steal_pointer(&program);
}

void program_free(Program *program)
{
    if (program->plan)
        program->backend->discard(program->plan);
    if (program->arena.block)
        program->backend->release(program->arena.block, program->arena.size);
    for (guint i = 0; i < program->stages[STAGE_UPDATE]->len; i++)
        g_free(g_array_index(program->stages[STAGE_UPDATE], Launch, i).uses);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        g_array_unref(program->stages[stage]);
    g_free(program->buffers);
    g_free(program->forward);
    g_free(program);
}

void program_run(Program *program, int cores)
{
    program->backend->run(program->plan, cores);
}

int program_useful_cores(const Program *program)
{
    return program->backend->useful_cores(program->plan);
}

const float *program_tap(const Program *program, Tap tap, int index, int example)
{
    return program->buffers[g_array_index(program->tape->taps[tap], Value, index)].row[example];
}
