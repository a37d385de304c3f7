/* A step on the CPU has two barriers. First each tile of examples runs its whole forward and
 * backward pass, while its rows are in cache. Then each tile of parameter rows gathers its gradient
 * and takes Adam's step, so that no gradient of a parameter is ever stored. */
#include "engine/cpu/cpu.h"

#include "engine/cpu/blas.h"
#include "engine/cpu/site.h"
#include "engine/cpu/team.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    /* A matrix this large does not stay in cache, so a tile needs many examples to pay for it. */
    LARGE_MATRIX = 16 << 10,
    LARGE_TILE = 16,
    BLAS_TILE = 128,
    SMALL_TILE = 2,
    UPDATE_TILE = 8 << 10,   /* floats of parameter */
    WORK_PER_CORE = 40 << 10 /* multiply-adds a step, under which a core costs more than it gives */
};

typedef struct {
    const Launch *launch;
    int part, parts;
} UpdateTile;

typedef struct {
    const Program *program;
    Team *team;
    Fft *fft;
    int blas_lanes;
    int tile_examples, tiles; /* the most examples in a tile; how many tiles this step has */
    GArray *updates;          /* of UpdateTile */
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
    int rows = parameter->shape->rows;
    if (launch->op->kind == OP_LINEAR) /* whole scratch blocks, none across two groups */
        return parameter->shape->parameter.groups *
               ((parameter->shape->parameter.rows + SCRATCH_ROWS - 1) / SCRATCH_ROWS);
    if (launch->op->kind == OP_LOOKUP) {
        const Capacity *capacity = &launch->program->capacity;
        bool tokens = launch->uses[0]->out->shape->extent == EXTENT_TOKENS;
        rows = MIN(rows, tokens ? capacity->tokens / 4 : 2 * capacity->examples);
    }
    return CLAMP((int64_t)rows * parameter->stride / UPDATE_TILE, 1, 4 * TEAM_MOST);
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
        for (UpdateTile tile = {launch, 0, update_parts(launch)}; tile.part < tile.parts;
             tile.part++)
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
    case OP_READ: return (int64_t)capacity.tokens * launch->out->stride;
    case OP_POOL: return (int64_t)capacity.examples * launch->out->stride * 8;
    default: return 0;
    }
}

static void *make_plan(const Program *program)
{
    Plan *plan = g_new0(Plan, 1);
    *plan = (Plan){.program = program,
                   .team = team_new(),
                   .blas_lanes = blas_lanes(),
                   .tile_examples = SMALL_TILE};
    blas_prepare();
    for (guint value = 0; value < program->tape->shapes->len; value++)
        plan->scratch_width = MAX(plan->scratch_width, program->buffers[value].stride);
    int64_t work = 0;
    const GArray *launches = program->stages[STAGE_EXAMPLES];
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = &g_array_index(launches, Launch, i);
        work += work_of(launch);
        if (launch->op->kind == OP_SPECTRAL && !plan->fft)
            plan->fft = fft_new(launch->out->shape->columns);
        if (launch->op->kind == OP_LINEAR &&
            launch->in[1]->shape->rows * launch->in[1]->stride >= LARGE_MATRIX)
            plan->tile_examples =
                program->capacity.examples < 2 * BLAS_TILE ? LARGE_TILE : BLAS_TILE;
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
    return (Site){.batch = plan->program->batch,
                  .scratch = plan->scratch[member],
                  .fft = plan->fft,
                  .blas_lanes = plan->blas_lanes};
}

static void launch_all(const GArray *launches, const Site *site)
{
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = &g_array_index(launches, Launch, i);
        launch->kernel(launch, site);
    }
}

static void prepare(void *data, int task G_GNUC_UNUSED, int member)
{
    const Plan *plan = data;
    Site site = site_of(plan, member);
    launch_all(plan->program->stages[STAGE_PREPARE], &site);
}

static void run_examples(void *data, int task, int member)
{
    const Plan *plan = data;
    Site site = site_of(plan, member);
    site.examples = span_part(site.batch->examples, task, plan->tiles);
    launch_all(plan->program->stages[STAGE_EXAMPLES], &site);
}

static void run_update(void *data, int task, int member)
{
    const Plan *plan = data;
    const UpdateTile *tile = &g_array_index(plan->updates, UpdateTile, task);
    Site site = site_of(plan, member);
    site.part = tile->part;
    site.parts = tile->parts;
    tile->launch->kernel(tile->launch, &site);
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

static void run(void *data, int cores)
{
    Plan *plan = data;
    cores = CLAMP(cores, 1, TEAM_MOST);
    equip(plan, cores);
    plan->tiles = (plan->program->batch->examples + plan->tile_examples - 1) / plan->tile_examples;
    team_run(plan->team, 1, 1, prepare, plan);
    team_run(plan->team, cores, plan->tiles, run_examples, plan);
    team_run(plan->team, cores, (int)plan->updates->len, run_update, plan);
}

/* ---- Choosing an instruction set ---- */

#define BACKEND(isa)                                                                               \
    {                                                                                              \
#isa, &cpu_kernels_##isa, allocate, release, make_plan, run, useful_cores, discard         \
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
