/* Lays a program out in the GPU's memory, and has its launches add their calls. */
#include "engine/cuda/plan.h"

enum {
    /* Enough to keep an H100 busy. They are constants, so that results depend on shapes alone. */
    BUSY_WARPS = 2048,
    MOST_BLOCKS = 1056,
    FETCH_BYTES = 64 << 10, /* of the largest step, for each block that fetches it */
};

/* ---- Arrays ---- */

static Value value_of(const Plan *plan, const Buffer *buffer)
{
    /* By its shape, because a buffer may be a copy of another's. */
    return buffer->shape ? (Value)(buffer->shape - tape_shape(plan->program->tape, 0)) : NO_VALUE;
}

Array plan_array(const Plan *plan, const Buffer *buffer)
{
    return plan->arrays[value_of(plan, buffer)];
}

float *plan_take_rows(Plan *plan, size_t rows, size_t width)
{
    return pool_take(&plan->pool, rows * width * sizeof(float));
}

Array plan_take_like(Plan *plan, Array array)
{
    array.value = plan_take_rows(plan, array.rows, array.width);
    array.gradient = NULL;
    return array;
}

static void lay_out_array(Plan *plan, Value value)
{
    const Program *program = plan->program;
    const Buffer *buffer = &program->buffers[value];
    const Shape *shape = buffer->shape;
    bool fixed = shape->extent == EXTENT_FIXED;
    Array array = {.width = buffer->width,
                   .stride = buffer->stride,
                   .columns = shape->columns,
                   .groups = shape->groups,
                   .extent = shape->extent,
                   .rows = fixed ? shape->rows : capacity_rows(program->capacity, shape->extent)};
    if (shape->parameter.name)
        array.value = weights_remote(program->weights, value);
    else
        array = plan_take_like(plan, array);
    if (buffer->learns && !fixed)
        array.gradient = plan_take_rows(plan, array.rows, array.width);
    if (buffer->moments)
        plan->moments[value] = plan_take_rows(plan, array.rows, 2 * array.width);
    plan->arrays[value] = array;
}

/* ---- Sizing ---- */

int plan_usual_rows(const Plan *plan, Extent extent)
{
    int most = capacity_rows(plan->program->capacity, extent);
    switch (extent) {
    case EXTENT_EXAMPLES: return most;
    case EXTENT_ASPECT: return 2 * plan->program->capacity.examples;
    case EXTENT_TOKENS: return most / 2 + 1;
    default: return most / 4 + 1;
    }
}

int product_ways(int64_t tiles, int64_t depth)
{
    int ways = 1;
    while (ways < WARPS && tiles * ways < BUSY_WARPS && depth > WARP * ways)
        ways *= 2;
    return ways;
}

int product_blocks(int64_t tiles, int ways)
{
    return (int)CLAMP((tiles * ways + WARPS - 1) / WARPS, 1, MOST_BLOCKS);
}

/* ---- The plan ---- */

void plan_end_routines(const Site *site)
{
    Plan *plan = site->plan;
    if (site->chores->len == 0)
        return;
    Call call = {.kernel = KERNEL_ROUTINES,
                 .blocks = MIN(plan_usual_rows(plan, site->over), MOST_BLOCKS),
                 .chores = pool_upload(&plan->pool, site->chores),
                 .chore_count = (int)site->chores->len,
                 .over = site->over};
    g_array_append_val(plan->calls, call);
    g_array_set_size(site->chores, 0);
}

static void add_stages(Plan *plan)
{
    g_autoptr(GArray) chores = g_array_new(false, false, sizeof(Chore));
    g_autoptr(GArray) portions = g_array_new(false, false, sizeof(Portion));
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Site site = {plan, stage == STAGE_EXAMPLES ? EXTENT_EXAMPLES : EXTENT_WORDS, chores,
                     portions};
        const GArray *launches = plan->program->stages[stage];
        for (guint i = 0; i < launches->len; i++) {
            const Launch *launch = &g_array_index(launches, Launch, i);
            launch->kernel(launch, &site);
        }
        plan_end_routines(&site);
    }
    Call call = {.blocks = (int)portions->len,
                 .portions = pool_upload(&plan->pool, portions),
                 .squares = plan_take_rows(plan, portions->len, 1)};
    for (call.kernel = KERNEL_MEASURE; call.blocks && call.kernel <= KERNEL_UPDATE; call.kernel++)
        g_array_append_val(plan->calls, call);
}

static void add_context(Plan *plan)
{
    const Program *program = plan->program;
    Context *context = &plan->context;
    context->slot_size = step_capacity(plan);
    if (context->slot_size > G_MAXUINT32) /* beyond the reach of an Offset */
        plan->pool.problem = OUT_OF_MEMORY;
    context->slot = pool_take(&plan->pool, sizeof *context->slot);
    context->step = pool_take(&plan->pool, context->slot_size);
    if (program->purpose == PURPOSE_TRAIN) {
        size_t labels = program_tapped(program, TAP_PROBABILITIES, 0)->shape->columns;
        context->losses = pool_take(&plan->pool, program->capacity.examples * sizeof(double));
        context->confusion = pool_take(&plan->pool, labels * labels * sizeof(int64_t));
    }
    Call fetch = {.kernel = KERNEL_FETCH, .blocks = CLAMP(context->slot_size / FETCH_BYTES, 8, 32)};
    g_array_prepend_val(plan->calls, fetch);
}

void plan_make(Plan *plan, const Program *program, const Driver *driver)
{
    guint values = program->tape->shapes->len;
    *plan = (Plan){.program = program,
                   .driver = driver,
                   .pool = pool_start(driver),
                   .arrays = g_new0(Array, values),
                   .moments = g_new0(float *, values),
                   .calls = g_array_new(false, false, sizeof(Call)),
                   .summings = g_array_new(false, false, sizeof(Summing))};
    for (Value value = 1; value < (Value)values; value++)
        if (value_of(plan, &program->buffers[value]) == value)
            lay_out_array(plan, value);
    add_stages(plan);
    add_context(plan);
}

void plan_clear(Plan *plan)
{
    pool_clear(&plan->pool);
    g_free(plan->arrays);
    g_free(plan->moments);
    g_array_unref(plan->calls);
    g_array_unref(plan->summings);
}

GArray *plan_unroll(const Plan *plan, int times, bool clip)
{
    GArray *calls = g_array_new(false, false, sizeof(Call));
    for (guint i = 0; i < plan->calls->len; i++) {
        Call call = g_array_index(plan->calls, Call, i);
        bool back = call.kernel == KERNEL_LSTM_BACK;
        int count =
            back || call.kernel == KERNEL_LSTM ? times : call.kernel != KERNEL_MEASURE || clip;
        call.context = plan->context;
        for (int turn = 0; turn < count; turn++) {
            call.time = back ? times - 1 - turn : turn;
            g_array_append_val(calls, call);
        }
    }
    return calls;
}
