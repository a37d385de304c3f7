/* A Run's record, and reading a saved one. */
#include "sessions/metrics.h"
#include "sessions/state.h"

const char *const run_state_names[] = {"queued",   "preparing", "training", "paused",
                                       "finished", "stopped",   "failed",   "interrupted"};

Run *run_new(Workbench *workbench, const char *name)
{
    Run *run = g_new0(Run, 1);
    run->name = g_strdup(name);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        run->curves[curve] = g_array_new(false, false, sizeof(CurvePoint));
    run->link = g_new0(RunLink, 1);
    run->link->workbench = workbench;
    return run;
}

void run_free(Run *run)
{
    g_free(run->name);
    g_clear_pointer(&run->settings, settings_free);
    g_clear_pointer(&run->job, job_unref);
    json_decref(run->summary);
    json_decref(run->scores);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        g_array_unref(run->curves[curve]);
    g_clear_pointer(&run->link->predictor, predictor_unref);
    json_decref(run->link->samples);
    g_free(run->link->file);
    g_free(run->link);
    g_free(run);
}

bool run_adopt_summary(Run *run, json_t *summary, GError **error)
{
    json_t *given = json_object_get(summary, "settings");
    Settings *settings = json_is_object(given) ? settings_restore(given, error) : NULL;
    if (!settings) {
        json_decref(summary);
        return json_is_object(given) ? false : FAIL(error, "it has no settings");
    }
    g_clear_pointer(&run->settings, settings_free);
    run->settings = settings;
    json_decref(run->summary);
    run->summary = summary;
    json_decref(run->link->samples);
    run->link->samples = json_incref(json_object_get(summary, "samples"));
    json_object_del(summary, "samples");
    run_load_notes(run);
    return true;
}

void run_load_notes(Run *run)
{
    g_autofree char *path =
        workspace_run_file(run->link->workbench->workspace, run->name, RUN_NOTES);
    json_auto_t *file = load_json(path, NULL);
    json_t *notes = json_object_get(file, "notes");
    if (json_string_length(notes) > 0)
        json_object_set(run->summary, "notes", notes);
    else
        json_object_del(run->summary, "notes");
}

RunState run_state_in(json_t *summary)
{
    for (RunState state = RUN_FINISHED; state < RUN_INTERRUPTED; state++)
        if (g_strcmp0(json_string_value(json_object_get(summary, "state")),
                      run_state_names[state]) == 0)
            return state;
    return RUN_INTERRUPTED;
}

void run_set_state(Run *run, RunState state)
{
    run->state = state;
    json_object_set_new(run->summary, "state", json_string(run_state_names[state]));
    run->link->workbench->revision++;
}

bool run_load(Run *run, GError **error)
{
    g_autofree char *path =
        workspace_run_file(run->link->workbench->workspace, run->name, RUN_RECORD);
    json_t *summary = load_json(path, error);
    if (!summary)
        return false;
    json_object_set_new(summary, "run",
                        json_string(run->name)); /* its folder may have been renamed */
    g_autoptr(GError) cause = NULL;
    if (!run_adopt_summary(run, summary, &cause))
        return FAIL(error, "%s is damaged: %s", path, cause->message);
    run_set_state(run, run_state_in(summary));
    json_t *dev = json_object_get(summary, "dev");
    json_decref(run->scores);
    run->scores = json_is_object(dev) ? json_incref(dev) : NULL;
    run->epoch = json_number_value(json_object_get(summary, "epochs"));
    run->link->reloadable = true;
    return true;
}

void run_load_curves(Run *run)
{
    g_autofree char *path =
        workspace_run_file(run->link->workbench->workspace, run->name, RUN_METRICS);
    if (!run->job && (run->curves[CURVE_DEV_F1]->len == 0 || run->state == RUN_INTERRUPTED))
        metrics_read(path, run->curves, &(Bookmark){0}, NULL);
}
