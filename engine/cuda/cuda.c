/* Runs plans. The host packs each step into a ring of pinned memory and submits a graph, which is
 * one call into CUDA; it runs up to a ring ahead of the GPU, so the GPU never waits for it. Each
 * program has a queue of its own, so runs overlap. */
#include "engine/cuda/cuda.h"

#include "engine/cpu/cpu.h"
#include "engine/cuda/card.h"
#include "engine/cuda/plan.h"

enum { RING_BYTES = 32 << 20, MOST_SLOTS = 32 };

typedef struct {
    Plan plan;
    Queue *queue;
    GHashTable *graphs; /* by how many times a recurrence takes, and whether it clips */
    char *ring;
    int slots, slot;
    Problem problem; /* the first, after which nothing more is submitted */
} Runner;

static bool check(Problem problem, GError **error)
{
    return !problem || FAIL(error, "the GPU failed: %s", problem);
}

/* Once any run's kernel has faulted, every call fails with that fault, allocations included. */
static bool check_room(Problem problem, size_t size, GError **error)
{
    if (g_strcmp0(problem, OUT_OF_MEMORY) != 0)
        return check(problem, error);
    g_autofree char *amount = g_format_size(size);
    return FAIL(error,
                "no room for %s on the GPU (%s): lower dim, slices or batch, or use "
                "device=cpu",
                amount, problem);
}

/* ---- Memory ---- */

static void *allocate_host(size_t size)
{
    return cpu_backend()->allocate(size);
}

static void release_host(void *block, size_t size)
{
    cpu_backend()->release(block, size);
}

static void release(void *block)
{
    card_get()->driver->release(block);
}

static void *allocate(size_t size, GError **error)
{
    void *block = NULL;
    if (!check_room(card_get()->driver->allocate(&block, size), size, error))
        g_clear_pointer(&block, release);
    return block;
}

static bool copy(void *to, const void *from, size_t size, GError **error)
{
    return check(card_get()->driver->copy(to, from, size), error);
}

static float *moments(const void *data, Value parameter)
{
    return ((const Runner *)data)->plan.moments[parameter];
}

/* ---- Plans ---- */

static void discard(void *data)
{
    Runner *runner = data;
    const Driver *driver = runner->plan.driver;
    if (runner->queue) {
        driver->await_all(runner->queue);
        driver->queue_free(runner->queue);
    }
    g_hash_table_unref(runner->graphs);
    g_clear_pointer(&runner->ring, driver->unpin);
    plan_clear(&runner->plan);
    g_free(runner);
}

static bool equip(Runner *runner, GError **error)
{
    Plan *plan = &runner->plan;
    if (!check_room(plan->pool.problem, plan->pool.total, error))
        return false;
    /* An answer is awaited before the next batch, so only training gains by a long ring. */
    size_t slots =
        plan->program->purpose == PURPOSE_TRAIN ? RING_BYTES / plan->context.slot_size : 0;
    runner->slots = CLAMP(slots, QUEUE_MARKS, MOST_SLOTS) / QUEUE_MARKS * QUEUE_MARKS;
    size_t size = runner->slots * plan->context.slot_size;
    if (!check_room(plan->driver->pin((void **)&runner->ring, size), size, error))
        return false;
    plan->context.ring = runner->ring;
    return check(plan->driver->queue_new(&runner->queue), error);
}

static void *make_plan(const Program *program, GError **error)
{
    if (program->purpose == PURPOSE_SALIENCY) {
        (void)FAIL(error, "saliency is worked out on the CPU only");
        return NULL;
    }
    const Driver *driver = card_get()->driver;
    Runner *runner = g_new0(Runner, 1);
    runner->graphs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)driver->graph_free);
    plan_make(&runner->plan, program, driver);
    if (!equip(runner, error))
        g_clear_pointer(&runner, discard);
    return runner;
}

static int useful_cores(const void *plan G_GNUC_UNUSED)
{
    return 1;
}

/* ---- Running ---- */

/* Rounds up to four significant bits, so that few graphs serve every length and waste little. */
static int bucket(int times)
{
    int grain = 1 << MAX((int)g_bit_storage(times) - 4, 0);
    return (times + grain - 1) / grain * grain;
}

static Problem submit(Runner *runner, int times, bool clip)
{
    const Driver *driver = runner->plan.driver;
    void *key = GINT_TO_POINTER(2 * times + clip); // NOLINT(performance-no-int-to-ptr)
    Graph *graph = g_hash_table_lookup(runner->graphs, key);
    if (!graph) {
        g_autoptr(GArray) calls = plan_unroll(&runner->plan, times, clip);
        Problem problem = driver->graph_new(&graph, (const Call *)calls->data, (int)calls->len);
        if (problem)
            return problem;
        g_hash_table_insert(runner->graphs, key, graph);
    }
    return driver->submit(runner->queue, graph);
}

/* The ring is in parts. The queue is marked as each is left, and the mark awaited on coming back.
 */
static void run(void *data, int cores G_GNUC_UNUSED)
{
    Runner *runner = data;
    const Driver *driver = runner->plan.driver;
    int each = runner->slots / QUEUE_MARKS;
    int part = runner->slot / each;
    if (!runner->problem && runner->slot % each == 0)
        runner->problem = driver->await_mark(runner->queue, part);
    if (runner->problem)
        return;
    Step *step = (Step *)(runner->ring + runner->slot * runner->plan.context.slot_size);
    int times = step_pack(step, &runner->plan);
    step->next = runner->slot = (runner->slot + 1) % runner->slots;
    runner->problem = submit(runner, bucket(times), step->clip > 0);
    if (!runner->problem && runner->slot % each == 0)
        runner->problem = driver->mark(runner->queue, part);
}

static bool await(void *data, GError **error)
{
    Runner *runner = data;
    if (!runner->problem)
        runner->problem = runner->plan.driver->await_all(runner->queue);
    return check(runner->problem, error);
}

static bool fetch(void *data, const Buffer *buffer, int rows, GError **error)
{
    const Runner *runner = data;
    return copy(buffer->row[0], plan_array(&runner->plan, buffer).value,
                sizeof(float) * rows * buffer->width, error);
}

/* Moves a tally to the host, and leaves zeros. */
static bool drain(void *to, void *from, size_t size, GError **error)
{
    return copy(to, from, size, error) && check(card_get()->driver->clear(from, size), error);
}

static bool collect(void *data, int64_t *confusion, double *losses, GError **error)
{
    const Plan *plan = &((const Runner *)data)->plan;
    size_t labels = program_tapped(plan->program, TAP_PROBABILITIES, 0)->shape->columns;
    return drain(confusion, plan->context.confusion, labels * labels * sizeof *confusion, error) &&
           drain(losses, plan->context.losses, plan->program->capacity.examples * sizeof *losses,
                 error);
}

/* ---- The back end ---- */

const Backend *cuda_backend(GError **error)
{
    static const Remote remote = {allocate, release, copy, moments, await, fetch, collect};
    static const Backend backend = {.name = "cuda",
                                    .kernels = &cuda_kernels,
                                    .allocate = allocate_host,
                                    .release = release_host,
                                    .plan = make_plan,
                                    .run = run,
                                    .useful_cores = useful_cores,
                                    .discard = discard,
                                    .remote = &remote};
    const Card *card = card_get();
    return card->driver || FAIL(error, "no GPU to use: %s", card->absence) ? &backend : NULL;
}

char *cuda_describe(void)
{
    const Card *card = card_get();
    return card->driver ? g_strdup(card->name) : g_strconcat("none: ", card->absence, NULL);
}

void cuda_prepare_process(void)
{
    /* By default, all streams share eight hardware queues. */
    g_setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", false);
}
