/* Starting a sweep, going on with one, and joining one. */
#include "sessions/figures/report.h"
#include "sessions/group.h"
#include "sessions/state.h"
#include "sessions/sweep/launch.h"
#include "sessions/sweep/options.h"
#include "sessions/sweep/slurm.h"
#include "sessions/sweep/slurm_array.h"

enum { USUAL_TRIALS = 50, USUAL_LEASE = 60 };

/* Leaves room in a run's name for the trial and the seed. */
enum { LONGEST_NAME = 80 };

typedef enum { CALL_NEW, CALL_AGAIN, CALL_RESUME, CALL_JOIN } Reason;

typedef struct {
    Shift shift;
    Reason reason;
    Venue venue;
    json_t *given;
    Job *job;
} Outing;

/* ---- On the job's thread ---- */

/* Lifts a stop, and sets the budget. `manned` is whether workers were there to see that. */
static bool reopen(Ledger *ledger, json_t *given, bool *manned, GError **error)
{
    for (bool done = false; !done && !*error;) {
        Effort effort = ledger->effort;
        *manned = ledger->sweep.workers > 0 && !ledger_is_over(ledger);
        if (!effort_change(&effort, given, error))
            return false;
        json_auto_t *before = effort_to_json(ledger->effort), *after = effort_to_json(effort);
        done =
            (!ledger->stopped && json_equal(before, after)) ||
            ledger_write(ledger, json_pack("{ss sO}", "is", "effort", "effort", after), 0, error);
    }
    return !*error;
}

static bool set_out(const Outing *outing, Ledger *ledger, Progress *progress, GError **error)
{
    const char *name = outing->shift.name;
    bool manned = false, scripted = ledger->definition->objective && !outing->shift.objective;
    if (scripted && (!ledger->sweep.outcome || json_object_size(outing->given) > 0))
        return FAIL(error, "%s has a script's objective; run that script again to go on with it",
                    name);
    if (outing->reason != CALL_JOIN && !reopen(ledger, outing->given, &manned, error))
        return false;
    bool waits = outing->reason != CALL_RESUME && !outing->venue.detached;
    return ledger_is_over(ledger) || (manned && !waits && !slurm_is_asked(outing->given)) ||
           launch_workers(outing->venue, &outing->shift, progress, error);
}

static json_t *go_out(void *data, Progress *progress, GError **error)
{
    const Outing *outing = data;
    const Shift *shift = &outing->shift;
    g_autoptr(Ledger) ledger = ledger_load(shift->workspace, shift->name, error);
    if (!ledger)
        return NULL;
    set_out(outing, ledger, progress, error);
    g_autoptr(GError) later = NULL;
    ledger_catch_up(ledger, &later);
    g_autoptr(SlurmArray) array = slurm_array_load(shift->workspace, shift->name); /* with logs */
    bool untried = ledger->sweep.trials->len == 0 && ledger->sweep.workers == 0 && !array;
    g_autofree char *models = sweep_file(shift->workspace, shift->name, SWEEP_MODELS);
    if (ledger->sweep.outcome)
        delete_tree(models);
    /* Like a run, a sweep that fails at once leaves nothing. */
    if (*error && untried && outing->reason == CALL_NEW)
        log_destroy(shift->workspace, shift->name, NULL);
    else if (g_error_matches(*error, DYMEM_ERROR, ERROR_CANCELLED) &&
             ledger->sweep.state == SWEEP_INTERRUPTED && !shift->objective)
        workbench_post_note(shift->workbench, "%s is interrupted; `resume %s` goes on", shift->name,
                            shift->name);
    if (!*error && later)
        g_propagate_error(error, g_steal_pointer(&later));
    if (!*error && json_object_get(ledger->sweep.outcome, "error"))
        (void)FAIL(error, "%s has no winner: %s", shift->name,
                   text_at(ledger->sweep.outcome, "error"));
    return *error ? NULL : ledger_value(ledger, false);
}

/* ---- On the main thread ---- */

static void came_back(G_GNUC_UNUSED Job *job, void *data)
{
    g_autofree Outing *outing = data;
    g_ptr_array_remove(outing->shift.workbench->outings, outing);
    g_free(outing->shift.name);
    g_clear_pointer(&outing->shift.objective, callback_unref);
    json_decref(outing->given);
    json_decref(outing->venue.slurm);
}

static Job *send_out(Workbench *workbench, const char *name, Reason reason, json_t *given,
                     Callback *objective, GError **error)
{
    Outing outing = {{workbench, workbench->workspace, .cores = &workbench->cores},
                     .reason = reason};
    if (!option_whole(given, "jobs", 0, MOST_JOBS, &outing.shift.jobs, error) ||
        !sweep_select(workbench, name, error) ||
        !launch_choose(given, workbench->workspace, reason == CALL_RESUME ? name : NULL,
                       &outing.venue, error))
        return NULL;
    outing.shift.name = g_strdup(name);
    outing.shift.objective = objective ? callback_ref(objective) : NULL;
    outing.given = json_deep_copy(given);
    Outing *own = g_memdup2(&outing, sizeof outing);
    Job *job = own->job = workbench_start_job(workbench, go_out, own, NULL);
    g_ptr_array_add(workbench->outings, own);
    job_then(job, came_back, own);
    return job;
}

static bool create_as(Workbench *workbench, Definition *definition, const char *name, Effort effort,
                      GError **error)
{
    g_autofree char *run = workspace_run_file(workbench->workspace, name, NULL);
    if (g_file_test(run, G_FILE_TEST_EXISTS))
        return fail_name_taken(name, error);
    definition_name(definition, name);
    g_autofree char *started = workspace_time_now();
    json_auto_t *record =
        json_pack("{ss sO so sO*}", "started", started, "definition", definition->json, "effort",
                  effort_to_json(effort), "defaults", definition->defaults);
    return group_check_name(workbench, name, error) &&
           log_create(workbench->workspace, name, record, error);
}

static bool create_numbered(Workbench *workbench, Definition *definition, const char *stem,
                            Effort effort, GError **error)
{
    g_auto(GStrv) names = sweep_names(workbench);
    for (guint64 number = next_number_among(names);; number++) {
        g_autofree char *name = g_strdup_printf("%s-%" G_GUINT64_FORMAT, stem, number);
        if (create_as(workbench, definition, name, effort, error) ||
            !g_error_matches(*error, G_FILE_ERROR, G_FILE_ERROR_EXIST))
            return !*error;
        g_clear_error(error);
    }
}

static bool check_same(const Workbench *workbench, const Definition *definition, const char *name,
                       GError **error)
{
    g_autoptr(Ledger) ledger = ledger_open(workbench->workspace, name, error);
    const char *key = ledger ? definition_difference(definition, ledger->definition) : NULL;
    if (key)
        return FAIL(error,
                    "a sweep named %s exists already, and its %s differs; choose another name, or "
                    "remove it",
                    name, key);
    return ledger;
}

/* Several processes may ask for the same sweep at once; one makes it, and the rest join. */
static bool create_named(Workbench *workbench, Definition *definition, const char *name,
                         Effort effort, Reason *reason, GError **error)
{
    if (strlen(name) > LONGEST_NAME)
        return FAIL_USAGE(error, "a sweep's name has at most %d bytes", LONGEST_NAME);
    if (!workspace_check_name(name, error))
        return false;
    if ((!sweep_exists(workbench, name) && create_as(workbench, definition, name, effort, error)) ||
        !sweep_exists(workbench, name))
        return !*error;
    g_clear_error(error);
    *reason = CALL_AGAIN;
    return check_same(workbench, definition, name, error);
}

Job *sweep_start(Workbench *workbench, const char *stem, json_t *given, Callback *objective,
                 GError **error)
{
    g_autoptr(Definition) definition =
        definition_new(given, objective, workbench->workspace, error);
    if (!definition)
        return NULL;
    Effort effort = {.trials = definition->method == SEARCH_GRID ? 0 : USUAL_TRIALS,
                     .lease = USUAL_LEASE};
    Venue venue;
    if (!effort_change(&effort, given, error) ||
        !launch_choose(given, workbench->workspace, NULL, &venue, error))
        return NULL;
    bool leaves = !venue_is_here(venue);
    json_decref(venue.slurm);
    if (objective && leaves)
        return (void)FAIL_USAGE(
                   error,
                   "an objective lives in its script, so its sweep cannot detach or go to Slurm"),
               NULL;
    g_autofree char *name = report_setting_text(json_object_get(given, "name"));
    Reason reason = CALL_NEW;
    bool made = *name ? create_named(workbench, definition, name, effort, &reason, error)
                      : create_numbered(workbench, definition, stem, effort, error);
    return made ? send_out(workbench, *name ? name : definition->name, reason, given, objective,
                           error)
                : NULL;
}

Job *sweep_resume(Workbench *workbench, const char *name, json_t *given, GError **error)
{
    return send_out(workbench, name, CALL_RESUME, given, NULL, error);
}

Job *sweep_join(Workbench *workbench, const char *name, json_t *given, GError **error)
{
    for (guint i = 0; i < workbench->outings->len; i++) {
        const Outing *outing = workbench->outings->pdata[i];
        if (venue_is_here(outing->venue) && g_str_equal(outing->shift.name, name))
            return job_ref(outing->job);
    }
    return send_out(workbench, name, CALL_JOIN, given, NULL, error);
}

Job *sweep_job(const Workbench *workbench, const char **name)
{
    const GPtrArray *outings = workbench->outings;
    const Outing *newest = outings->len ? outings->pdata[outings->len - 1] : NULL;
    if (newest && name)
        *name = newest->shift.name;
    return newest ? newest->job : NULL;
}
