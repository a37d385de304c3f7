#include "engine/program.h"

static const Op *op_at(const Program *program, guint index)
{
    return &g_array_index(program->tape->ops, Op, index);
}

/* ---- Buffers ---- */

/* Whether the value is an input that saliency may fade, and differentiates by. */
static bool is_probed(const Program *program, Value value)
{
    const GArray *inputs = program->tape->taps[TAP_INPUT];
    for (guint i = 0; program->purpose == PURPOSE_SALIENCY && i < inputs->len; i++)
        if (g_array_index(inputs, Value, i) == value)
            return true;
    return false;
}

/* Marks the values that lie between what the program differentiates by and the loss. */
static void mark_learners(Program *program)
{
    Buffer *buffers = program->buffers;
    for (Value value = 0; value < (Value)program->tape->shapes->len; value++) {
        const Parameter *parameter = &tape_shape(program->tape, value)->parameter;
        buffers[value].learns = program->purpose == PURPOSE_TRAIN
                                    ? parameter->name && !parameter->frozen
                                    : is_probed(program, value);
    }
    for (guint i = 0; i < program->tape->ops->len; i++) {
        const Op *op = op_at(program, i);
        for (int slot = 0;
             slot < OP_INPUTS && tape_shape(program->tape, op->out)->extent != EXTENT_FIXED; slot++)
            buffers[op->out].learns |= buffers[op->in[slot]].learns;
    }
}

/* Whether a value's gradient is stored. It is not when a table's update can read it straight from
 * the outer products. */
static bool stores_gradient(const Program *program, Value value)
{
    const Shape *shape = tape_shape(program->tape, value);
    if (!program->buffers[value].learns || shape->extent == EXTENT_FIXED)
        return false;
    bool direct = shape->looked_up && program->purpose == PURPOSE_TRAIN;
    for (guint i = 0; i < program->tape->ops->len; i++)
        for (int slot = 0; slot < OP_INPUTS; slot++)
            if (op_at(program, i)->in[slot] == value &&
                !(direct && op_outer(op_at(program, i), slot, &(Outer){0})))
                return true;
    return false;
}

static void lay_out_buffer(Program *program, const Weights *weights, Value value)
{
    const Shape *shape = tape_shape(program->tape, value);
    Buffer *buffer = &program->buffers[value];
    Arena *arena = &program->arena;
    int columns = shape->columns == PER_TOKEN ? program->capacity.longest : shape->columns;
    buffer->shape = shape;
    buffer->stride = row_padded(columns);
    size_t width = buffer->width = shape->groups * buffer->stride;
    size_t rows = shape->extent == EXTENT_FIXED ? shape->rows
                                                : capacity_rows(program->capacity, shape->extent);
    if (shape->parameter.name)
        buffer->row = weights->rows[value];
    else if (shape->view && !is_probed(program, value))
        buffer->row = arena_take(arena, rows, sizeof(float *));
    else
        buffer->row = arena_take_rows(arena, rows, width);
    if (shape->parameter.name && buffer->learns)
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
                              along->shape->groups,
                              along->stride,
                              across->stride,
                              outer};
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
    int rows = 0;
    for (Value value = 1; value < values; value++) {
        lay_out_buffer(program, weights, value);
        rows = MAX(rows, tape_shape(program->tape, value)->rows);
    }
    for (Value value = 1; value < values; value++)
        if (program->buffers[value].learns)
            lay_out_outers(program, value);
    /* Saliency tells one use of a word from another. */
    int merged = program->purpose == PURPOSE_SALIENCY ? 0 : rows + program->pretrained_count;
    program->batch = batch_lay_out(&program->arena, program->tape, program->capacity,
                                   program->purpose == PURPOSE_TRAIN, merged);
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
    if (op->kind == OP_DROPOUT && program->purpose == PURPOSE_ANSWER) {
        buffers[op->out] = buffers[op->in[0]];
        return;
    }
    Launch launch = {.kernel = kernels_of(program, op)->forward,
                     .program = program,
                     .op = op,
                     .out = &buffers[op->out]};
    if (is_probed(program, op->out))
        launch.kernel = program->backend->kernels->fade;
    for (int slot = 0; slot < OP_INPUTS; slot++)
        launch.in[slot] = &buffers[op->in[slot]];
    for (int k = 0; k < OP_KEPT; k++)
        launch.kept[k] = &buffers[op->kept[k]];
    program->forward[index] = launch;
    Extent extent = launch.out->shape->extent;
    Stage stage = extent == EXTENT_FIXED   ? STAGE_PREPARE
                  : extent == EXTENT_WORDS ? STAGE_WORDS
                                           : STAGE_EXAMPLES;
    g_array_append_val(program->stages[stage], launch);
}

/* `begun` says, by value, whether an earlier launch has written to its gradient. */
static void schedule_backward(Program *program, guint index, bool *begun)
{
    Launch launch = program->forward[index];
    const Op *op = launch.op;
    launch.kernel = kernels_of(program, op)->backward;
    if (!launch.out->learns)
        return;
    if (launch.out->outer_count > 0 && (launch.kernel || program->purpose == PURPOSE_SALIENCY)) {
        Launch settle = launch;
        settle.kernel = program->backend->kernels->settle;
        settle.add[0] = begun[op->out];
        g_array_append_val(program->stages[STAGE_EXAMPLES], settle);
    }
    if (!launch.kernel)
        return;
    for (int slot = 0; slot < OP_INPUTS; slot++) {
        launch.add[slot] = begun[op->in[slot]];
        begun[op->in[slot]] |= !op_outer(op, slot, &(Outer){0});
    }
    bool by_word = launch.in[0]->shape->extent == EXTENT_WORDS;
    g_array_append_val(program->stages[by_word ? STAGE_WORDS_BACK : STAGE_EXAMPLES], launch);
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
    if (program->purpose == PURPOSE_ANSWER)
        return;
    g_autofree bool *begun = g_new0(bool, program->tape->shapes->len);
    for (guint i = ops; i-- > 0;)
        schedule_backward(program, i, begun);
    for (guint value = 0; value < program->tape->shapes->len; value++)
        if (program->buffers[value].moments)
            schedule_update(program, (Value)value);
}

static bool has_kernels(const Program *program, GError **error)
{
    for (guint i = 0; i < program->tape->ops->len; i++)
        if (!kernels_of(program, op_at(program, i))->forward)
            return FAIL(error, "this model cannot run on %s; use device=cpu",
                        program->backend->name);
    return true;
}

Program *program_new(const Weights *weights, const Vectors *vectors, Capacity capacity,
                     Purpose purpose, GError **error)
{
    const Tape *tape = weights->tape;
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){.tape = tape,
                         .weights = weights,
                         .backend = weights->backend,
                         .pretrained = vectors ? vectors_rows(vectors) : NULL,
                         .pretrained_count = vectors ? vectors_count(vectors) : 0,
                         .capacity = capacity,
                         .purpose = purpose,
                         .buffers = g_new0(Buffer, tape->shapes->len),
                         .forward = g_new0(Launch, tape->ops->len)};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        program->stages[stage] = g_array_new(false, false, sizeof(Launch));

    if (!has_kernels(program, error))
        return NULL;
    mark_learners(program);
    lay_out(program, weights);
    program->arena =
        (Arena){.block = backend_allocate(program->backend, program->arena.size, error)};
    if (!program->arena.block)
        return NULL;
    lay_out(program, weights);
    schedule(program);
    program->plan = program->backend->plan(program, error);
    return program->plan ? g_steal_pointer(&program) : NULL;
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

bool program_await(const Program *program, GError **error)
{
    if (program->backend->finish)
        program->backend->finish(program->plan);
    return !program->backend->remote || program->backend->remote->await(program->plan, error);
}

bool program_await_answers(const Program *program, GError **error)
{
    const Remote *remote = program->backend->remote;
    int rows = program->batch->examples;
    return !remote ||
           (program_await(program, error) &&
            remote->fetch(program->plan, program_tapped(program, TAP_PROBABILITIES, 0), rows,
                          error) &&
            remote->fetch(program->plan, program_tapped(program, TAP_LOSS, 0), rows, error));
}

bool program_move_moments(const Program *program, Direction direction, GError **error)
{
    const Backend *backend = program->backend;
    bool moved = program_await(program, error);
    for (Value value = 0; backend->remote && value < (Value)program->tape->shapes->len; value++) {
        const Buffer *buffer = &program->buffers[value];
        if (moved && buffer->moments)
            moved = backend_move(
                backend, buffer->moments[0], backend->remote->moments(program->plan, value),
                2 * sizeof(float) * buffer->shape->rows * buffer->width, direction, error);
    }
    return moved;
}

int program_useful_cores(const Program *program)
{
    return program->backend->useful_cores(program->plan);
}

const Buffer *program_tapped(const Program *program, Tap tap, int index)
{
    return &program->buffers[g_array_index(program->tape->taps[tap], Value, index)];
}

const float *program_tap(const Program *program, Tap tap, int index, int row)
{
    return program_tapped(program, tap, index)->row[row];
}
