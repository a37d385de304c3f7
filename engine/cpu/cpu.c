/* A step on the CPU has few barriers. Each tile of examples runs its whole forward and backward
 * pass, while its rows are in cache. Then each tile of parameter rows gathers its gradient and
 * steps by it, so that no gradient of a parameter is stored, unless it must wait to be clipped. */
#include "engine/cpu/cpu.h"

#include "engine/cpu/blas.h"
#include "engine/cpu/gauge.h"
#include "engine/cpu/site.h"
#include "engine/formulas.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGE_TILE = 16,
    BLAS_TILE = 128,
    WAVE_TILE = 5, /* as many nodes as keep a core busy */
    SMALL_TILE = 2,
    WORD_TILES = 72,         /* words for each pair of tiles */
    UPDATE_TILE = 8 << 10,   /* floats of parameter */
    WORK_PER_CORE = 40 << 10 /* multiply-adds a step, under which a core costs more than it gives */
};

typedef struct {
    const Launch *launch;
    int part, parts;
    Held held;
    float *room;    /* for that, from the first step that clips */
    uint8_t *taken; /* a table's tiles share it; see Site */
} UpdateTile;

typedef struct {
    const Program *program;
    Team *team;
    Fft *fft;
    int blas_lanes;
    int tile_examples, tiles; /* the most examples in a tile; how many tiles this step has */
    Extent even;              /* of which tiles have equal shares */
    Stage stage;              /* the one that is running */

    Gauge gauge;
    int cores; /* that the last step had */
    float scale;
    Backlog backlog;
    GArray *updates; /* of UpdateTile */
    int scratch_width;
    float *scratch[TEAM_MOST][SCRATCH_ROWS];
    int useful_cores;
} Plan;

/* ---- Memory ---- */

static void *allocate(size_t size)
{
    /* The kernel would grant more than there is, and kill the whole process when it was used. */
    if (size / sysconf(_SC_PAGESIZE) > (size_t)sysconf(_SC_PHYS_PAGES) / 4)
        return NULL;
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    if (size >= 2 * HUGE_PAGE)
        madvise(block, size, MADV_HUGEPAGE); /* table rows are read at random */
    return block;
}

static void release(void *block, size_t size)
{
    munmap(block, size);
}

/* ---- Planning ---- */

static int update_parts(const Launch *launch)
{
    const Buffer *parameter = launch->out;
    if (launch->op->kind != OP_LOOKUP) /* whole scratch blocks, none across two groups */
        return parameter->shape->parameter.groups *
               ((parameter->shape->parameter.rows + SCRATCH_ROWS - 1) / SCRATCH_ROWS);
    const Capacity *capacity = &launch->program->capacity;
    Extent extent = launch->uses[0]->out->shape->extent;
    bool text = extent == EXTENT_TOKENS || extent == EXTENT_WORDS;
    int64_t rows =
        MIN(parameter->shape->rows, text ? capacity->tokens / 4 : 2 * capacity->examples);
    return CLAMP(rows * parameter->stride / UPDATE_TILE, 1, 4 * TEAM_MOST);
}

/* Tiles are ordered by how far through its parameter each lies, so that every thread's stretch of
 * the list has the same mix of work. */
static int earlier_share(const void *left, const void *right)
{
    const UpdateTile *a = left;
    const UpdateTile *b = right;
    return (2 * a->part + 1) * b->parts - (2 * b->part + 1) * a->parts;
}

static void plan_updates(Plan *plan)
{
    const GArray *launches = plan->program->stages[STAGE_UPDATE];
    plan->updates = g_array_new(false, false, sizeof(UpdateTile));
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = &g_array_index(launches, Launch, i);
        UpdateTile tile = {.launch = launch, .parts = update_parts(launch)};
        if (launch->op->kind == OP_LOOKUP)
            tile.taken = g_malloc0(launch->out->shape->rows);
        for (; tile.part < tile.parts; tile.part++)
            g_array_append_val(plan->updates, tile);
    }
    g_array_sort(plan->updates, earlier_share);
}

/* Roughly how many multiply-adds a launch makes on a full batch. */
static int64_t work_of(const Launch *launch)
{
    Capacity capacity = launch->program->capacity;
    const Shape *in = launch->in[0]->shape;
    switch (launch->op->kind) {
    case OP_LINEAR:
        return (int64_t)capacity_rows(capacity, in->extent) * launch->in[1]->shape->rows *
               in->columns;
    case OP_LSTM:
    case OP_LATTICE: return (int64_t)capacity.tokens * launch->kept[0]->width * launch->out->stride;
    case OP_READ: return (int64_t)capacity.tokens * launch->out->stride;
    case OP_POOL: return (int64_t)capacity.examples * launch->out->stride * 8;
    default: return 0;
    }
}

/* Lets a launch of STAGE_EXAMPLES have its say in the plan. */
static void plan_for(Plan *plan, const Launch *launch)
{
    OpKind kind = launch->op->kind;
    if (kind == OP_SPECTRAL && !plan->fft)
        plan->fft = fft_new(launch->out->shape->columns);
    if (kind == OP_LSTM || kind == OP_LATTICE)
        plan->even = launch->out->shape->extent;
    if (kind == OP_LSTM)
        plan->tile_examples = LARGE_TILE;
    if (kind == OP_LATTICE)
        plan->tile_examples = WAVE_TILE;
    bool many = plan->program->capacity.examples >= 2 * BLAS_TILE;
    if (kind == OP_LINEAR && plan->even == EXTENT_EXAMPLES &&
        launch->in[1]->shape->rows * launch->in[1]->stride >= LARGE_MATRIX)
        plan->tile_examples = many ? BLAS_TILE : LARGE_TILE;
}

static void *make_plan(const Program *program, GError **error G_GNUC_UNUSED)
{
    blas_prepare();
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.program = program,
                   .team = team_new(),
                   .blas_lanes = blas_lanes(),
                   .tile_examples = SMALL_TILE};
    for (guint value = 1; value < program->tape->shapes->len; value++) {
        const Buffer *buffer = &program->buffers[value];
        plan->scratch_width =
            MAX(plan->scratch_width,
                buffer->shape->columns == PER_TOKEN ? buffer->stride : buffer->width);
    }
    int64_t work = 0;
    const GArray *launches = program->stages[STAGE_EXAMPLES];
    for (guint i = 0; i < launches->len; i++) {
        work += work_of(&g_array_index(launches, Launch, i));
        plan_for(plan, &g_array_index(launches, Launch, i));
    }
    plan_updates(plan);
    int tiles = (program->capacity.examples + plan->tile_examples - 1) / plan->tile_examples;
    plan->useful_cores = CLAMP(work / WORK_PER_CORE, 1, MIN(MAX(tiles, 2), TEAM_MOST));
    return plan;
}

static void discard(void *data)
{
    Plan *plan = data;
    team_free(plan->team);
    g_clear_pointer(&plan->fft, fft_free);
    for (int member = 0; member < TEAM_MOST; member++)
        g_aligned_free(plan->scratch[member][0]);
    for (guint i = 0; i < plan->updates->len; i++) {
        UpdateTile *tile = &g_array_index(plan->updates, UpdateTile, i);
        g_free(tile->held.rows);
        g_aligned_free(tile->room);
        if (tile->part == 0)
            g_free(tile->taken);
    }
    g_array_unref(plan->updates);
    g_free(plan);
}

static int useful_cores(const void *plan)
{
    return ((const Plan *)plan)->useful_cores;
}

/* ---- Running ---- */

static Site site_of(const Plan *plan, int member)
{
    bool fixed = plan->stage != STAGE_EXAMPLES || plan->tile_examples == BLAS_TILE;
    return (Site){.batch = plan->program->batch,
                  .scratch = plan->scratch[member],
                  .scale = plan->scale,
                  .fft = plan->fft,
                  .team = plan->team,
                  .blas_lanes = fixed ? plan->blas_lanes : 0};
}

/* The first example of a tile, when tiles share an extent's rows evenly. */
static int example_at_share(const Plan *plan, int tile)
{
    const Batch *batch = plan->program->batch;
    const int32_t *first = batch->extent[plan->even].first;
    int64_t share = span_part(first[batch->examples], tile, plan->tiles).first;
    int example = 0;
    while (example < batch->examples &&
           (tile == plan->tiles || first[example] + first[example + 1] < 2 * share))
        example++;
    return example;
}

static Span new_words(const Batch *batch, int tile, int tiles)
{
    int past = batch->repeats.past;
    Span share = span_part(batch->extent[EXTENT_WORDS].rows - past, tile, tiles);
    return (Span){past + share.first, past + share.end};
}

static void run_tile(void *data, int tile, int member)
{
    const Plan *plan = data;
    Site site = site_of(plan, member);
    const Batch *batch = site.batch;
    site.spare_cores = plan->tiles == 1 ? plan->cores - 1 : 0;
    if (plan->stage != STAGE_EXAMPLES)
        site.examples = new_words(batch, tile, plan->tiles);
    else if (plan->even != EXTENT_EXAMPLES)
        site.examples = (Span){example_at_share(plan, tile), example_at_share(plan, tile + 1)};
    else
        site.examples = span_part(batch->examples, tile, plan->tiles);
    const GArray *launches = plan->program->stages[plan->stage];
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = &g_array_index(launches, Launch, i);
        launch->kernel(launch, &site);
    }
}

static void update_tile(const Plan *plan, int task, int member, Kernel *kernel, Held *held)
{
    const UpdateTile *tile = &g_array_index(plan->updates, UpdateTile, task);
    Site site = site_of(plan, member);
    site.part = tile->part;
    site.parts = tile->parts;
    site.held = held;
    site.backlog = &plan->backlog;
    site.taken = tile->taken;
    (kernel ?: tile->launch->kernel)(tile->launch, &site);
}

static void run_update(void *plan, int task, int member)
{
    update_tile(plan, task, member, NULL, NULL);
}

static void hold_update(void *data, int task, int member)
{
    const Plan *plan = data;
    UpdateTile *tile = &g_array_index(plan->updates, UpdateTile, task);
    if (!tile->room) {
        const Buffer *parameter = tile->launch->out;
        size_t most =
            MAX(SCRATCH_ROWS, tile->launch->use_count * (parameter->shape->rows / tile->parts + 1));
        tile->held.rows = g_new(HeldRow, most);
        tile->room = g_aligned_alloc(most * parameter->width, sizeof(float), 64);
    }
    Held held = {.rows = tile->held.rows, .room = tile->room}; /* off shared cache lines */
    update_tile(plan, task, member, NULL, &held);
    tile->held = held;
}

static void release_update(void *data, int task, int member)
{
    const Plan *plan = data;
    update_tile(plan, task, member, plan->program->backend->kernels->release,
                &g_array_index(plan->updates, UpdateTile, task).held);
}

static void update(Plan *plan, int cores)
{
    int tiles = (int)plan->updates->len;
    float clip = plan->program->batch->clip;
    plan->scale = 1;
    team_run(plan->team, cores, tiles, clip > 0 ? hold_update : run_update, plan);
    if (clip == 0)
        return;
    float squares = 0;
    for (int i = 0; i < tiles; i++)
        squares += g_array_index(plan->updates, UpdateTile, i).held.squares;
    plan->scale = formula_clip(squares, clip);
    team_run(plan->team, cores, tiles, release_update, plan);
}

static void catch_up(void *data, int task, int member)
{
    const Plan *plan = data;
    if (g_array_index(plan->updates, UpdateTile, task).taken)
        update_tile(plan, task, member, plan->program->backend->kernels->catch_up, NULL);
}

static void clear_backlog(void *data)
{
    Plan *plan = data;
    if (!plan->backlog.count)
        return;
    plan->backlog.clearing = true;
    team_run(plan->team, plan->cores, (int)plan->updates->len, catch_up, plan);
    plan->backlog = (Backlog){0};
}

static void begin_dense_step(Plan *plan)
{
    const Batch *batch = plan->program->batch;
    if (plan->backlog.count == BACKLOG_MOST)
        clear_backlog(plan);
    team_run(plan->team, plan->cores, (int)plan->updates->len, catch_up, plan);
    plan->backlog.steps[plan->backlog.count++] = (Pace){batch->rate, batch->l2};
}

static int tiles_in(const Plan *plan, Stage stage, int cores)
{
    const Batch *batch = plan->program->batch;
    int tiles = (batch->examples + plan->tile_examples - 1) / plan->tile_examples;
    /* These tiles gain by their size, so there are only as many as give each core whole packs. */
    if (plan->tile_examples == LARGE_TILE || plan->tile_examples == WAVE_TILE)
        tiles = MIN(tiles, cores * ((batch->examples - 1) / (cores * SCRATCH_ROWS) + 1));
    int words = batch->extent[EXTENT_WORDS].rows - batch->repeats.past;
    switch (stage) {
    case STAGE_PREPARE: return 1;
    case STAGE_EXAMPLES: return tiles;
    default: return 2 * ((words + WORD_TILES - 1) / WORD_TILES);
    }
}

/* A thread gets its scratch rows the first time that its core is granted. */
static void equip(Plan *plan, int cores)
{
    for (int member = cores - 1; member >= 0 && !plan->scratch[member][0]; member--) {
        float *block = g_aligned_alloc0(SCRATCH_ROWS * plan->scratch_width, sizeof(float), 64);
        for (int row = 0; row < SCRATCH_ROWS; row++)
            plan->scratch[member][row] = block + row * plan->scratch_width;
    }
}

static void run_on(Plan *plan, int cores)
{
    plan->cores = cores;
    equip(plan, cores);
    if (plan->program->batch->dense)
        begin_dense_step(plan);
    for (plan->stage = 0; plan->stage < STAGE_UPDATE; plan->stage++) {
        plan->tiles = tiles_in(plan, plan->stage, cores);
        if (plan->program->stages[plan->stage]->len > 0)
            team_run(plan->team, cores, plan->tiles, run_tile, plan);
    }
    update(plan, cores);
}

static void run(void *data, int cores)
{
    Plan *plan = data;
    const Batch *batch = plan->program->batch;
    int most = CLAMP(cores, 1, TEAM_MOST);
    int64_t start = g_get_monotonic_time();
    run_on(plan, gauge_cores(&plan->gauge, most));
    if (plan->program->purpose == PURPOSE_TRAIN)
        gauge_note(&plan->gauge, most, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
                   batch->examples + batch->extent[EXTENT_TOKENS].rows);
}

/* ---- Choosing an instruction set ---- */

#define BACKEND(isa)                                                                               \
    {                                                                                              \
        .name = #isa, .kernels = &cpu_kernels_##isa, .allocate = allocate, .release = release,     \
        .plan = make_plan, .run = run, .finish = clear_backlog, .useful_cores = useful_cores,      \
        .discard = discard                                                                         \
    }

static const Backend backends[] = {
#ifdef __x86_64__
    BACKEND(avx512),
    BACKEND(avx2),
#endif
    BACKEND(baseline),
};

/* How many of the back ends ask too much of this machine. */
static int unsupported(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 2;
    if (!__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512bw"))
        return 1;
#endif
    return 0;
}

const Backend *cpu_backend_at(int index)
{
    index += unsupported();
    return index < (int)G_N_ELEMENTS(backends) ? &backends[index] : NULL;
}

const Backend *cpu_backend(void)
{
    for (int i = 0; cpu_backend_at(i); i++)
        if (g_strcmp0(cpu_backend_at(i)->name, g_getenv("DYMEM_KERNEL")) == 0)
            return cpu_backend_at(i);
    return cpu_backend_at(0);
}
