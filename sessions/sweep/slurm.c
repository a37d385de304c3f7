#include "sessions/sweep/slurm.h"

#include "sessions/fields.h"
#include "sessions/state.h"
#include "sessions/sweep/follow.h"
#include "sessions/sweep/options.h"
#include "sessions/sweep/slurm_array.h"
#include "sessions/sweep/slurm_request.h"
#include "sessions/sweep/slurm_tool.h"

enum { PARTING_TICK_US = 50000, PARTING_TICKS = 100, CHECK_EVERY_SECONDS = 60 };

bool slurm_is_asked(json_t *given)
{
    return g_str_equal(text_at(given, "backend"), "slurm") || slurm_request_named(given);
}

bool slurm_choose(json_t *given, const Workspace *workspace, const char *resumed, json_t **request,
                  GError **error)
{
    g_autoptr(SlurmArray) earlier = resumed ? slurm_array_load(workspace, resumed) : NULL;
    const char *named = slurm_request_named(given);
    int on_slurm = earlier != NULL;
    *request = NULL;
    if (!option_choice(given, "backend", (const char *[]){"local", "slurm", NULL}, &on_slurm,
                       error))
        return false;
    if (!on_slurm)
        return !named || FAIL_USAGE(error, "%s is for backend=slurm", named);
    json_t *before = earlier ? json_object_get(earlier->record, "request") : NULL;
    return (*request = slurm_request_new(given, before, error));
}

/* What goes wrong with the controller does the sweep no harm, so it is only told. */
static void tell(const Shift *shift, GError **trouble)
{
    if (*trouble && !error_is_cancellation(*trouble))
        shift_note(shift, "%s", (*trouble)->message);
    g_clear_error(trouble);
}

/* The array is loaded before the ledger is read, so it cannot be one for a newer budget. */
static void dismiss_if_over(const Shift *shift, Ledger *ledger)
{
    g_autoptr(SlurmArray) array = slurm_array_load(shift->workspace, shift->name);
    GError *trouble = NULL;
    if (array && ledger_read(ledger, G_MAXINT, &trouble) && ledger_is_over(ledger) && !array->end)
        slurm_array_dismiss(array, &trouble);
    tell(shift, &trouble);
}

void slurm_check(Ledger *ledger, Progress *progress)
{
    g_autoptr(SlurmArray) array = ledger->sweep.state == SWEEP_QUEUED
                                      ? slurm_array_load(ledger->workspace, ledger->sweep.name)
                                      : NULL;
    g_autoptr(GError) error = NULL;
    if (array && slurm_array_look(array, progress, NULL))
        ledger_catch_up(ledger, &error);
}

/* ---- For the main thread, each by a job ---- */

static json_t *look(void *array, Progress *progress, GError **error)
{
    return slurm_array_look(array, progress, error) ? json_true() : NULL;
}

static json_t *cancel(void *array, G_GNUC_UNUSED Progress *progress, GError **error)
{
    return slurm_array_cancel(array, error) ? json_true() : NULL;
}

static void tell_failure(Job *job, void *workbench)
{
    if (job_error(job))
        workbench_note(workbench, "%s", job_error(job)->message);
}

/* NULL if the sweep has no live array. */
static Job *start_on_array(Workbench *workbench, const char *sweep, JobWork *work)
{
    g_autoptr(SlurmArray) array = slurm_array_load(workbench->workspace, sweep);
    if (!array || array->end)
        return NULL;
    return workbench_start_job(workbench, work, g_steal_pointer(&array),
                               (LoopCall *)slurm_array_free);
}

void slurm_check_now_and_then(Workbench *workbench, Ledger *ledger)
{
    int64_t now = g_get_monotonic_time();
    bool queued = ledger->sweep.state == SWEEP_QUEUED;
    if (queued && now < ledger->ask_slurm_at)
        return;
    Job *job =
        queued && ledger->ask_slurm_at ? start_on_array(workbench, ledger->sweep.name, look) : NULL;
    g_clear_pointer(&job, job_unref); /* its answer comes through the sweep's folder */
    ledger->ask_slurm_at = now + CHECK_EVERY_SECONDS * G_TIME_SPAN_SECOND;
}

void slurm_abandon(Workbench *workbench, const char *sweep)
{
    g_autoptr(Job) job = start_on_array(workbench, sweep, cancel);
    if (job)
        job_then(job, tell_failure, workbench);
}

/* ---- Launching ---- */

/* So that what is said or done next does not find them still there. */
static void await_parting(Ledger *ledger)
{
    g_autoptr(GError) error = NULL;
    for (int tick = 0;
         tick < PARTING_TICKS && ledger_catch_up(ledger, &error) && ledger->sweep.workers > 0;
         tick++)
        g_usleep(PARTING_TICK_US);
}

/* `submitted` stays NULL if the array that the sweep has will do. Another is cancelled only after
 * Slurm has taken its successor, so that a mistyped option costs no work. */
static bool provide(const Shift *shift, json_t *request, char **command, SlurmArray **submitted,
                    Progress *progress, GError **error)
{
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    if (!sbatch)
        return FAIL(error, "there is no sbatch on PATH; submit from a cluster's login node, or "
                           "work here with backend=local");
    g_autoptr(SlurmArray) earlier = slurm_array_load(shift->workspace, shift->name);
    if (earlier && !earlier->end && !slurm_array_look(earlier, progress, error))
        return false;
    bool live = earlier && !earlier->end;
    if (live && json_equal(request, json_object_get(earlier->record, "request"))) {
        shift_note(shift, "it has Slurm job %s already", earlier->job);
        return true;
    }
    if (!worker_check(shift, progress, error) ||
        !progress_report(progress, "submitting", -1, error) ||
        !(*submitted =
              slurm_array_submit(shift->workspace, shift->name, request, command, progress, error)))
        return false;
    int workers = (int)number_at(request, "workers");
    shift_note(shift, "submitted %d worker%s as Slurm job %s; logs go to %s", workers,
               workers == 1 ? "" : "s", (*submitted)->job, (*submitted)->folder);
    GError *trouble = NULL;
    if (live)
        slurm_array_cancel(earlier, &trouble);
    tell(shift, &trouble);
    return true;
}

bool slurm_launch(const Shift *shift, json_t *request, char **command, bool waits,
                  Progress *progress, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_open(shift->workspace, shift->name, error);
    g_autoptr(SlurmArray) own = NULL;
    if (!ledger || !provide(shift, request, command, &own, progress, error))
        return false;
    if (waits)
        follow_sweep(shift, progress, error);
    GError *trouble = NULL;
    bool cancels = own && g_error_matches(*error, DYMEM_ERROR, ERROR_CANCELLED);
    if (cancels)
        slurm_array_cancel(own, &trouble);
    tell(shift, &trouble);
    dismiss_if_over(shift, ledger);
    if (cancels || ledger_is_over(ledger))
        await_parting(ledger);
    return !*error;
}

/* ---- In a worker ---- */

static bool has_ended_one(const GPtrArray *trials, const char *worker)
{
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = trials->pdata[i];
        if (trial->facts && g_str_equal(trial->worker, worker))
            return true;
    }
    return false;
}

/* The warning is the same signal with which Slurm cancels or pre-empts a task, but those leave it
 * no longer RUNNING. A task that ended no trial in its time would end none in the next. */
static void renew(const Shift *shift, const Ledger *ledger, const char *task, GError **trouble)
{
    g_autofree char *state =
        slurm_tool((const char *[]){"squeue", "--noheader", "--format=%T", "--jobs", task, NULL},
                   NULL, trouble);
    const char *worker = log_worker(ledger->log);
    if (g_strcmp0(state, "RUNNING") != 0)
        return;
    if (!has_ended_one(ledger->sweep.trials, worker) &&
        !has_ended_one(ledger->sweep.finals, worker)) {
        shift_note(shift, "this worker ended no trial in its time; resume with a longer walltime");
        return;
    }
    shift_note(shift, "this worker's time is nearly up, so it goes back into the queue");
    g_free(slurm_tool((const char *[]){"scontrol", "requeue", task, NULL}, NULL, trouble));
}

void slurm_leave(const Shift *shift, Ledger *ledger, bool interrupted)
{
    dismiss_if_over(shift, ledger);
    g_autoptr(SlurmArray) array = slurm_array_load(shift->workspace, shift->name);
    g_autofree char *task = array && !array->end ? slurm_array_own_task(array) : NULL;
    GError *trouble = NULL;
    if (task && interrupted && !ledger_is_over(ledger))
        renew(shift, ledger, task, &trouble);
    tell(shift, &trouble);
}
