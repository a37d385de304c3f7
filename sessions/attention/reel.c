#include "sessions/attention/reel.h"

#include "sessions/attention.h"
#include "sessions/attention/replay.h"
#include "sessions/exported.h"
#include "sessions/state.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LEAST_KEPT = 3, NICENESS = 10 };

double moment_after(double epoch)
{
    double stride = epoch < 0.4 ? 0.1
                    : epoch < 1 ? 0.2
                    : epoch < 3 ? 0.5
                                : fmax(exp2(floor(log2(epoch)) - 3), 1);
    return epoch < 0 ? 0 : round((floor(epoch / stride + 1e-6) + 1) * stride * 10) / 10;
}

static Moment *moment_at(const Reel *reel, guint index)
{
    return &g_array_index(reel->moments, Moment, index);
}

static void clear_moment(void *moment)
{
    predictor_unref(((Moment *)moment)->predictor);
}

Reel *reel_new(Run *run, LoopCall *changed, void *data)
{
    Reel *reel = g_new(Reel, 1);
    *reel =
        (Reel){run, g_array_new(false, false, sizeof(Moment)), .changed = changed, .data = data};
    g_array_set_clear_func(reel->moments, clear_moment);
    if (exported_file(run))
        reel->caveat = g_strdup_printf("%s is a file, which has no past", run->name);
    else
        reel->replay = replay_new(run);
    return reel;
}

/* One that is busy is left for its job to free. */
void reel_free(Reel *reel)
{
    reel->changed = NULL;
    if (reel->job) {
        job_cancel(reel->job);
        return;
    }
    g_array_unref(reel->moments);
    g_clear_pointer(&reel->replay, replay_free);
    g_clear_pointer(&reel->next.predictor, predictor_unref);
    g_free(reel->caveat);
    g_free(reel);
}

/* The gap that dropping a moment would leave, on a scale that favours the early ones. */
static double gap_without(const Reel *reel, guint index)
{
    return sqrt(moment_at(reel, index + 1)->epoch) - sqrt(moment_at(reel, index - 1)->epoch);
}

static void keep_next(Reel *reel)
{
    const Predictor *next = reel->next.predictor;
    size_t size = next->count * next->members[0]->arena.size;
    g_array_append_val(reel->moments, reel->next);
    reel->next.predictor = NULL;
    while (reel->moments->len > MAX(reel->budget / size, LEAST_KEPT)) {
        guint least = 1;
        for (guint i = 2; i + 2 < reel->moments->len; i++)
            least = gap_without(reel, i) < gap_without(reel, least) ? i : least;
        g_array_remove_index(reel->moments, least);
    }
}

static json_t *rebuild(void *data, Progress *progress, GError **error)
{
    Reel *reel = data;
    if (reel->yielding)
        setpriority(PRIO_PROCESS, gettid(), NICENESS); /* of this thread alone */
    reel->next.predictor = replay_advance(reel->replay, reel->next.epoch, progress, error);
    return reel->next.predictor ? json_true() : NULL;
}

static void rebuilt(Job *job, void *data)
{
    Reel *reel = data;
    g_clear_pointer(&reel->job, job_unref);
    if (!reel->changed) {
        reel_free(reel);
        return;
    }
    g_clear_pointer(&reel->caveat, g_free);
    if (job_error(job)) {
        reel->caveat =
            g_strdup_printf("cannot replay %s: %s", reel->run->name, job_error(job)->message);
        g_clear_pointer(&reel->replay, replay_free);
    } else {
        if (replay_strayed(reel->replay))
            reel->caveat = g_strdup_printf("%s does not replay exactly here", reel->run->name);
        keep_next(reel);
        reel_wind(reel);
    }
    reel->changed(reel->data);
}

void reel_wind(Reel *reel)
{
    Run *run = reel->run;
    Workbench *workbench = run->link->workbench;
    guint count = reel->moments->len;
    double epoch = count ? moment_after(moment_at(reel, count - 1)->epoch) : 0;
    if (!reel->wanted || reel->job || !reel->replay || workbench->closing || run->epoch <= 0 ||
        epoch > run->epoch)
        return;
    reel->next.epoch = epoch;
    reel->yielding = workbench->training->len > 0;
    replay_update(reel->replay, run);
    g_autoptr(Job) job = workbench_start_job(workbench, rebuild, reel, NULL);
    reel->job = job_ref(job);
    job_then(job, rebuilt, reel);
}

Moment reel_at(const Reel *reel, double epoch)
{
    for (guint i = reel->moments->len; i--;)
        if (moment_at(reel, i)->epoch <= epoch)
            return *moment_at(reel, i);
    return (Moment){0};
}
