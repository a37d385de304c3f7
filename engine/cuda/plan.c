/* Turns a program's launches into kernel calls. A launch costs microseconds, and most ops less, so
 * neighbouring ops become one call of the routines' kernel; only a large product comes between. */
#include "engine/cuda/plan.h"

enum {
    /* One block can read this many floats of a matrix in about the time that a launch takes. */
    SMALL_MATRIX = 16 << 10,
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

static float *take_rows(Plan *plan, size_t rows, size_t width)
{
    return pool_take(&plan->pool, rows * width * sizeof(float));
}

/* A new array of the same shape, with no gradient. */
static Array take_like(Plan *plan, Array array)
{
    array.value = take_rows(plan, array.rows, array.width);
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
        array = take_like(plan, array);
    if (buffer->learns && !fixed)
        array.gradient = take_rows(plan, array.rows, array.width);
    if (buffer->moments)
        plan->moments[value] = take_rows(plan, array.rows, 2 * array.width);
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

/* ---- Chores and calls ---- */

static Chore chore_of(const Launch *launch, const Site *site)
{
    const Op *op = launch->op;
    Chore chore = {.option = op->option,
                   .number = op->number,
                   .salt = op->out,
                   .out = plan_array(site->plan, launch->out)};
    for (int slot = 0; slot < OP_INPUTS; slot++) {
        chore.in[slot] = plan_array(site->plan, launch->in[slot]);
        chore.add[slot] = launch->add[slot];
    }
    for (int k = 0; k < OP_KEPT; k++)
        chore.kept[k] = plan_array(site->plan, launch->kept[k]);
    return chore;
}

static void add_chore(const Site *site, Routine routine, Chore chore)
{
    chore.routine = routine;
    g_array_append_val(site->chores, chore);
}

static void end_routines(const Site *site)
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

/* A product whose result is `columns` wide. */
static void add_product(const Site *site, KernelName kernel, Chore chore, Extent extent,
                        int columns, int depth)
{
    int64_t bands = (plan_usual_rows(site->plan, extent) + TILE_ROWS - 1) / TILE_ROWS;
    int64_t tiles = bands * (columns / TILE_COLUMNS);
    Call call = {.kernel = kernel, .chore = chore, .ways = product_ways(tiles, depth)};
    call.blocks = product_blocks(tiles, call.ways);
    end_routines(site);
    g_array_append_val(site->plan->calls, call);
}

/* ---- The kernel table ---- */

/* An entry that is one routine, and needs nothing more. */
#define PLAIN(name, routine)                                                                       \
    static void name(const Launch *launch, const Site *site)                                       \
    {                                                                                              \
        add_chore(site, routine, chore_of(launch, site));                                          \
    }

PLAIN(spread, ROUTINE_SPREAD)
PLAIN(pool, ROUTINE_POOL)
PLAIN(pool_back, ROUTINE_POOL_BACK)
PLAIN(dropout, ROUTINE_DROPOUT)
PLAIN(dropout_back, ROUTINE_DROPOUT_BACK)
PLAIN(add, ROUTINE_ADD)
PLAIN(add_back, ROUTINE_ADD_BACK)
PLAIN(last, ROUTINE_LAST)
PLAIN(last_back, ROUTINE_LAST_BACK)
PLAIN(spectral, ROUTINE_SPECTRAL)
PLAIN(spectral_back, ROUTINE_SPECTRAL_BACK)
PLAIN(score, ROUTINE_SCORE)
PLAIN(score_back, ROUTINE_SCORE_BACK)
PLAIN(attend, ROUTINE_READ)
PLAIN(lattice, ROUTINE_LATTICE)
PLAIN(lattice_back, ROUTINE_LATTICE_BACK)
PLAIN(loss, ROUTINE_LOSS)
PLAIN(loss_back, ROUTINE_LOSS_BACK)

/* The filters need no transform. And as a look-up's backward pass, this has the program settle its
 * outer products first: each example's block does that faster than the update could. */
static void nothing(const Launch *launch G_GNUC_UNUSED, const Site *site G_GNUC_UNUSED) {}

static void lookup(const Launch *launch, const Site *site)
{
    Chore chore = chore_of(launch, site);
    site->plan->owned[chore.out.extent] = chore.in[0].rows;
    site->plan->stride[chore.out.extent] = chore.in[0].stride;
    add_chore(site, ROUTINE_LOOKUP, chore);
}

static void spread_back(const Launch *launch, const Site *site)
{
    Chore chore = chore_of(launch, site);
    chore.sums = (int)site->plan->summings->len;
    g_array_append_val(site->plan->summings, ((Summing){.spread = launch, .use_count = 1}));
    add_chore(site, ROUTINE_SPREAD_BACK, chore);
}

static bool is_small(const Chore *chore)
{
    const Array *weights = &chore->in[LINEAR_WEIGHTS];
    return chore->out.extent == EXTENT_EXAMPLES &&
           (int64_t)weights->rows * weights->width <= SMALL_MATRIX;
}

static void linear(const Launch *launch, const Site *site)
{
    Chore chore = chore_of(launch, site);
    if (is_small(&chore))
        add_chore(site, ROUTINE_LINEAR, chore);
    else
        add_product(site, KERNEL_LINEAR, chore, chore.out.extent, chore.out.width,
                    chore.in[LINEAR_X].width);
}

static void linear_back(const Launch *launch, const Site *site)
{
    Chore chore = chore_of(launch, site);
    if (!launch->in[LINEAR_X]->learns)
        return;
    if (is_small(&chore))
        add_chore(site, ROUTINE_LINEAR_BACK, chore);
    else
        add_product(site, KERNEL_LINEAR_BACK, chore, chore.out.extent, chore.in[LINEAR_X].width,
                    chore.out.width);
}

static void attend_back(const Launch *launch, const Site *site)
{
    Chore chore = chore_of(launch, site);
    chore.spare = take_like(site->plan, chore.kept[READ_WEIGHTS]);
    add_chore(site, ROUTINE_READ_BACK, chore);
}

static void settle(const Launch *launch, const Site *site)
{
    Plan *plan = site->plan;
    const Program *program = plan->program;
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
    for (int o = 0; o < launch->out->outer_count && !plan->pool.problem; o++) {
        Outer outer = launch->out->outers[o].of;
        Array along = plan_array(plan, &program->buffers[outer.along]);
        Array across = plan_array(plan, &program->buffers[outer.across]);
        for (int k = 0; k < along.groups; k++) {
            Pair pair = {(outer.along_gradient ? along.gradient : along.value) + k * along.stride,
                         (outer.along_gradient ? across.value : across.gradient) +
                             k * across.stride,
                         along.width, across.width};
            g_array_append_val(pairs, pair);
        }
    }
    Chore chore = chore_of(launch, site);
    chore.outers = pool_upload(&plan->pool, pairs);
    chore.outer_count = (int)pairs->len;
    add_chore(site, ROUTINE_SETTLE, chore);
}

/* With its relay: two rows of gates for each example. */
static Chore lstm_chore(const Launch *launch, const Site *site)
{
    Chore chore = chore_of(launch, site);
    chore.spare.rows = launch->program->capacity.examples;
    chore.spare.width = chore.in[LSTM_INPUT].width;
    chore.spare.value = take_rows(site->plan, 2 * chore.spare.rows, chore.spare.width);
    return chore;
}

static void lstm(const Launch *launch, const Site *site)
{
    Plan *plan = site->plan;
    plan->arrays[launch->op->kept[LSTM_PREVIOUS]] = take_like(plan, plan_array(plan, launch->out));
    plan->readings |= 1U << launch->op->option;
    Chore chore = lstm_chore(launch, site);
    add_product(site, KERNEL_LSTM, chore, EXTENT_EXAMPLES, chore.spare.width, chore.out.width);
}

static void lstm_back(const Launch *launch, const Site *site)
{
    Chore chore = lstm_chore(launch, site);
    add_product(site, KERNEL_LSTM_BACK, chore, EXTENT_EXAMPLES, chore.out.width, chore.spare.width);
    add_chore(site, ROUTINE_LSTM_BACK_END, chore);
}

const KernelTable cuda_kernels = {
    .ops =
        {
            [OP_LOOKUP] = {lookup, nothing, plan_table_update},
            [OP_POOL] = {pool, pool_back, NULL},
            [OP_DROPOUT] = {dropout, dropout_back, NULL},
            [OP_LINEAR] = {linear, linear_back, plan_linear_update},
            [OP_SPECTRUM] = {nothing, NULL, NULL},
            [OP_SPECTRAL] = {spectral, spectral_back, plan_spectral_update},
            [OP_SCORE] = {score, score_back, NULL},
            [OP_READ] = {attend, attend_back, NULL},
            [OP_SPREAD] = {spread, spread_back, NULL},
            [OP_ADD] = {add, add_back, NULL},
            [OP_LSTM] = {lstm, lstm_back, plan_lstm_update},
            [OP_LATTICE] = {lattice, lattice_back, plan_lattice_update},
            [OP_LAST] = {last, last_back, NULL},
            [OP_LOSS] = {loss, loss_back, NULL},
        },
    .settle = settle,
};

/* ---- The plan ---- */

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
        end_routines(&site);
    }
    Call call = {.blocks = (int)portions->len,
                 .portions = pool_upload(&plan->pool, portions),
                 .squares = take_rows(plan, portions->len, 1)};
    for (call.kernel = KERNEL_MEASURE; call.blocks && call.kernel <= KERNEL_UPDATE; call.kernel++)
        g_array_append_val(plan->calls, call);
}

static void add_context(Plan *plan)
{
    const Program *program = plan->program;
    Context *context = &plan->context;
    context->slot_size = step_capacity(plan);
    if (context->slot_size > G_MAXUINT32)
        plan->pool.problem = "a batch is too large to describe";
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
