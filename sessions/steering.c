/* Giving orders to runs, whichever process trains them. */
#include "sessions/state.h"
#include "sessions/workspace/inbox.h"

#include <glib/gstdio.h>

/* NFS may take a minute to show a new file on another host. */
enum { LOOK_EVERY_US = 20000, PATIENCE_US = 90 * G_USEC_PER_SEC };

const char *const order_names[] = {"pause", "resume", "stop", "set", NULL};

typedef struct {
    Workbench *workbench;
    char *run, *path;
    bool to_the_end;
} Delivery;

/* An order that is not taken is withdrawn, lest it be obeyed long after. */
static json_t *await_obedience(void *data, Progress *progress, GError **error)
{
    const Delivery *delivery = data;
    int64_t deadline = g_get_monotonic_time() + PATIENCE_US;
    for (;; g_usleep(LOOK_EVERY_US)) {
        bool live = lease_is_held(delivery->workbench->workspace, delivery->run);
        bool taken = stamp_of_file(delivery->path, true) == STAMP_MISSING;
        if (delivery->to_the_end ? !live : taken)
            break;
        if (!live)
            (void)FAIL(error, "%s ended before it took the order", delivery->run);
        else if (!taken && g_get_monotonic_time() > deadline)
            (void)FAIL(error, "the process that trains %s does not answer", delivery->run);
        else if (progress_report(progress, "waiting for another process", -1, error))
            continue;
        break;
    }
    g_remove(delivery->path);
    return *error ? NULL : json_true();
}

static void delivered(void *data)
{
    g_autofree Delivery *delivery = data;
    workbench_find(delivery->workbench, delivery->run, NULL); /* which reads it again */
    g_free(delivery->run);
    g_free(delivery->path);
}

static Job *deliver(Workbench *workbench, const Run *run, RunOrder order, json_t *settings,
                    GError **error)
{
    json_auto_t *message = json_pack("{ss sO}", "order", order_names[order], "settings", settings);
    char *path = inbox_post(workbench->workspace, run->name, message, error);
    if (!path)
        return NULL;
    Delivery *delivery = g_new(Delivery, 1);
    *delivery = (Delivery){workbench, g_strdup(run->name), path, order == ORDER_STOP};
    return workbench_start_job(workbench, await_obedience, delivery, delivered);
}

bool run_refuse(const Run *run, const char *verb, GError **error)
{
    return FAIL(error, "cannot %s %s: it is %s%s", verb, run->name, run_state_names[run->state],
                run_is_elsewhere(run) ? " in another process" : "");
}

bool run_can_obey(const Run *run, RunOrder order)
{
    bool paused = run->state == RUN_PAUSED;
    if (!run_is_live(run))
        return order == ORDER_RESUME && run->state != RUN_FINISHED;
    return order == ORDER_PAUSE ? !paused : order != ORDER_RESUME || paused;
}

Job *workbench_order(Workbench *workbench, Run *run, RunOrder order, json_t *given, GError **error)
{
    if (order == ORDER_RESUME && !run_is_live(run))
        return run_revive(run, given, error) ? job_ref(run->job) : NULL;
    json_auto_t *settings = settings_live(given, error);
    if (!settings)
        return NULL;
    if (order == ORDER_SET && json_object_size(settings) == 0)
        return (void)FAIL_USAGE(error, "set needs a setting, as in: set lr=3e-4"), NULL;
    if (!run_can_obey(run, order))
        return run_refuse(run, order == ORDER_SET ? "change" : order_names[order], error), NULL;
    if (!run->job)
        return deliver(workbench, run, order, settings, error);
    live_obey(run, order, settings);
    run->paused_here |= order == ORDER_PAUSE;
    return job_ready(json_true(), NULL);
}
