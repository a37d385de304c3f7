/* The kernel table. A launch costs microseconds, and most ops less, so neighbouring ops become one
 * call of the routines' kernel; only a large product comes between. */
#include "engine/cuda/plan.h"

/* One block can read this many floats of a matrix in about the time that a launch takes. */
enum { SMALL_MATRIX = 16 << 10 };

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

/* A product whose result is `columns` wide. */
static void add_product(const Site *site, KernelName kernel, Chore chore, Extent extent,
                        int columns, int depth)
{
    int64_t bands = (plan_usual_rows(site->plan, extent) + TILE_ROWS - 1) / TILE_ROWS;
    int64_t tiles = bands * (columns / TILE_COLUMNS);
    Call call = {.kernel = kernel, .chore = chore, .ways = product_ways(tiles, depth)};
    call.blocks = product_blocks(tiles, call.ways);
    plan_end_routines(site);
    g_array_append_val(site->plan->calls, call);
}

/* ---- The kernel table ---- */

/* An entry that is one routine, and needs nothing more. */
#define PLAIN(name, routine)                                                                       \
    static void name(const Launch *launch, const Site *site)                                       \
    {                                                                                              \
        add_chore(site, routine, chore_of(launch, site));                                          \
    }

PLAIN(priors, ROUTINE_PRIORS)
PLAIN(positions, ROUTINE_POSITIONS)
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
    chore.spare = plan_take_like(site->plan, chore.kept[READ_WEIGHTS]);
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
    chore.spare.value = plan_take_rows(site->plan, 2 * chore.spare.rows, chore.spare.width);
    return chore;
}

static void lstm(const Launch *launch, const Site *site)
{
    Plan *plan = site->plan;
    plan->arrays[launch->op->kept[LSTM_PREVIOUS]] =
        plan_take_like(plan, plan_array(plan, launch->out));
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
            [OP_PRIORS] = {priors, NULL, NULL},
            [OP_POSITIONS] = {positions, NULL, NULL},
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
