/* Says, for each kind of op, what its parameters' gradients are sums of, and shares every parameter
 * among the blocks of the one kernel that updates them all. */
#include "engine/cuda/plan.h"

static void add_portions(const Launch *launch, const Site *site, Portion portion)
{
    Array parameter = plan_array(site->plan, launch->out);
    portion.weights = parameter.value;
    portion.moments = site->plan->moments[launch->out - launch->program->buffers];
    portion.width = parameter.width;
    portion.pace = launch->out->shape->parameter.pace;
    for (portion.part = 0; portion.part < portion.parts; portion.part++)
        g_array_append_val(site->portions, portion);
}

void plan_table_update(const Launch *launch, const Site *site)
{
    Plan *plan = site->plan;
    int rows = launch->out->shape->rows;
    /* A dense update is bound by memory, which it takes many warps to keep busy. */
    int touched = rows / 8;
    for (int u = 0; u < launch->use_count; u++)
        touched += plan_usual_rows(plan, launch->uses[u]->out->shape->extent) / 2;
    int64_t stretches = (launch->out->width + 4 * WARP - 1) / (4 * WARP);
    add_portions(launch, site,
                 (Portion){.sums = (int)plan->summings->len,
                           .rows = rows,
                           .parts = product_blocks(MIN(rows, touched) * stretches / 2, 1)});
    Summing summing = {.uses = launch->uses, .use_count = launch->use_count, .rows = rows};
    g_array_append_val(plan->summings, summing);
}

typedef Share Sharer(const Plan *plan, const Launch *use, int slot);

static void add_matrix(const Launch *launch, const Site *site, Sharer *share_of)
{
    Plan *plan = site->plan;
    if (plan->pool.problem)
        return;
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(Share));
    int64_t depth = 0;
    for (int u = 0; u < launch->use_count; u++) {
        Share share = share_of(plan, launch->uses[u], launch->slot);
        depth = MAX(depth, plan_usual_rows(plan, share.extent));
        g_array_append_val(shares, share);
    }
    const Parameter *matrix = &launch->out->shape->parameter;
    int64_t tiles = (int64_t)matrix->groups * ((matrix->rows + TILE_ROWS - 1) / TILE_ROWS) *
                    (launch->out->width / TILE_COLUMNS);
    int ways = product_ways(tiles, depth);
    add_portions(launch, site,
                 (Portion){.shares = pool_upload(&plan->pool, shares),
                           .share_count = launch->use_count,
                           .groups = matrix->groups,
                           .rows = matrix->rows,
                           .ways = ways,
                           .parts = product_blocks(tiles, ways)});
}

/* dW = dY' X, for an op whose output has a group for each of the matrix's. */
static Share weights_share(Array y, Array x)
{
    return (Share){.pair = {y.gradient, x.value, y.width, x.width},
                   .left_group = y.stride,
                   .extent = y.extent,
                   .factor = FACTOR_ROW};
}

static Share linear_share(const Plan *plan, const Launch *use, int slot)
{
    Array y = plan_array(plan, use->out);
    if (slot == LINEAR_WEIGHTS)
        return weights_share(y, plan_array(plan, use->in[LINEAR_X]));
    return (Share){.pair = {.right = y.gradient, .right_width = y.width},
                   .right_group = y.stride,
                   .extent = y.extent,
                   .factor = FACTOR_ONE};
}

static Share spectral_share(const Plan *plan, const Launch *use, int slot)
{
    Array shares = plan_array(plan, use->kept[slot - SPECTRAL_H1]);
    return (Share){.pair = {.right = shares.value, .right_width = shares.width},
                   .extent = EXTENT_EXAMPLES,
                   .factor = FACTOR_ONE};
}

static Share lstm_share(const Plan *plan, const Launch *use, int slot G_GNUC_UNUSED)
{
    return weights_share(plan_array(plan, use->in[LSTM_INPUT]),
                         plan_array(plan, use->kept[LSTM_PREVIOUS]));
}

static Share lattice_share(const Plan *plan, const Launch *use, int slot)
{
    static const Factor factors[BLOCK_PARTS] = {[BLOCK_INPUT] = FACTOR_FEATURES,
                                                [BLOCK_HIDDEN] = FACTOR_CHILD,
                                                [BLOCK_PEEP] = FACTOR_CHILD,
                                                [BLOCK_PEEP_OUT] = FACTOR_NODE};
    int kind = slot / BLOCK_PARTS;
    int part = slot % BLOCK_PARTS;
    Array from = plan_array(plan, part == BLOCK_HIDDEN ? use->out : use->kept[LATTICE_C]);
    Array dgates = plan_array(plan, use->kept[LATTICE_DGATES]);
    int o_at = use->in[kind * BLOCK_PARTS + BLOCK_HIDDEN]->width - use->out->stride;
    return (Share){.pair = {from.value, dgates.value + (part == BLOCK_PEEP_OUT ? o_at : 0),
                            from.width, dgates.width},
                   .extent = EXTENT_NODES,
                   .node_kind = kind,
                   .factor = factors[part]};
}

void plan_linear_update(const Launch *launch, const Site *site)
{
    add_matrix(launch, site, linear_share);
}

void plan_spectral_update(const Launch *launch, const Site *site)
{
    add_matrix(launch, site, spectral_share);
}

void plan_lstm_update(const Launch *launch, const Site *site)
{
    add_matrix(launch, site, lstm_share);
}

void plan_lattice_update(const Launch *launch, const Site *site)
{
    add_matrix(launch, site, lattice_share);
}
