/* A Run's record, and keeping it in step with its folder while this process does not train it. */
#include "sessions/fields.h"
#include "sessions/state.h"
#include "sessions/workspace/index.h"

const char *const run_state_names[] = {"queued",  "preparing", "training",    "paused", "finished",
                                       "stopped", "failed",    "interrupted", NULL};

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
    g_free(run->link->answers);
    g_clear_pointer(&run->link->shelf, workspace_free);
    g_free(run->link);
    g_free(run);
}

const Workspace *run_workspace(const Run *run)
{
    return run->link->shelf ?: run->link->workbench->workspace;
}

char *run_file(const Run *run, const char *file)
{
    return workspace_run_file(run_workspace(run), run->name, file);
}

char *run_weights_file(const Run *run)
{
    g_autofree char *model = run_file(run, RUN_MODEL);
    g_autofree char *checkpoint = run_file(run, RUN_CHECKPOINT);
    bool ended = !run_is_live(run) && run->state != RUN_INTERRUPTED;
    return (ended && g_file_test(model, G_FILE_TEST_EXISTS)) ||
                   !g_file_test(checkpoint, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&model)
               : g_steal_pointer(&checkpoint);
}

/* ---- Its summary ---- */

/* A run of an earlier release gains the newer settings, with the values that it behaves by. */
static Settings *settings_now(json_t *summary, GError **error)
{
    json_t *saved = json_object_get(summary, "settings"), *change;
    g_autoptr(Settings) settings = settings_restore(saved, error);
    if (!settings)
        return NULL;
    if (setting_table[json_object_size(saved)].name)
        json_object_set_new(summary, "settings", settings_to_json(settings));
    size_t i;
    json_array_foreach (json_object_get(summary, "changes"), i, change)
        if (!settings_change(settings, json_object_get(change, "settings"), error))
            return NULL;
    return g_steal_pointer(&settings);
}

bool run_adopt_summary(Run *run, json_t *summary, GError **error)
{
    Settings *settings = settings_now(summary, error);
    if (!settings) {
        json_decref(summary);
        return false;
    }
    g_clear_pointer(&run->settings, settings_free);
    run->settings = settings;
    if (run->job) /* its thread knows nothing of them */
        json_object_set(summary, "notes", json_object_get(run->summary, "notes"));
    json_decref(run->summary);
    run->summary = summary;
    json_decref(run->link->samples);
    run->link->samples = json_incref(json_object_get(summary, "samples"));
    json_object_del(summary, "samples");
    return true;
}

RunState run_state_in(json_t *summary)
{
    return choice_at(summary, "state", run_state_names, RUN_INTERRUPTED);
}

void run_set_state(Run *run, RunState state)
{
    run->state = state;
    json_object_set_new(run->summary, "state", json_string(run_state_names[state]));
    run->link->workbench->revision++;
}

bool run_adopt_saved(Run *run, json_t *summary, json_t *pulse, GError **error)
{
    if (!run_adopt_summary(run, summary, error))
        return false;
    run->state = run_state_in(summary);
    json_t *scores = json_object_get(pulse, "scores") ?: json_object_get(summary, "dev");
    json_decref(run->scores);
    run->scores = json_is_object(scores) ? json_incref(scores) : NULL;
    run->epoch = pulse ? number_at(pulse, "epoch") : number_at(summary, "epochs");
    run->examples_per_s = number_at(pulse, "examples_per_s");
    run->seconds_left = number_at(pulse, "seconds_left");
    run->threads = (int)number_at(pulse, "threads");
    run->link->workbench->revision++;
    return true;
}

bool run_adopt_brief(Run *run, json_t *brief, Stamp stamp)
{
    run->link->brief = true;
    run->link->reloadable = true;
    run->link->stamp = stamp;
    return run_adopt_saved(run, brief, NULL, NULL);
}

void run_shed(Run *run)
{
    run_adopt_brief(run, index_brief(run->summary), STAMP_MISSING);
    run->state = run_is_live(run) ? RUN_INTERRUPTED : run->state;
    g_clear_pointer(&run->link->predictor, predictor_unref);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        g_free(g_array_steal(run->curves[curve], NULL));
}

/* ---- Its folder ---- */

void run_read_notes(Run *run)
{
    g_autofree char *path = run_file(run, RUN_NOTES);
    g_autoptr(GError) error = NULL;
    json_auto_t *file = load_json(path, &error);
    if (!file && !is_missing(error))
        workbench_complain(run->link->workbench, error);
    if (*text_at(file, "notes"))
        json_object_set(run->summary, "notes", json_object_get(file, "notes"));
    else
        json_object_del(run->summary, "notes");
}

void run_read_curves(Run *run)
{
    g_autofree char *path = run_file(run, RUN_METRICS);
    g_autoptr(GError) error = NULL;
    run->link->charted = true;
    if (!metrics_read(path, run->curves, &run->link->bookmark, &error))
        workbench_complain(run->link->workbench, error);
}

void run_write_pulse(Run *run)
{
    json_auto_t *summary = json_copy(run->summary);
    g_autofree char *process = g_strdup_printf("%s:%d", g_get_host_name(), getpid());
    json_object_set_new(summary, "elsewhere", json_string(process));
    json_object_set(summary, "samples", run->link->samples);
    json_auto_t *pulse =
        json_pack("{sO sO* sf sf sf si}", "summary", summary, "scores", run->scores, "epoch",
                  run->epoch, "examples_per_s", run->examples_per_s, "seconds_left",
                  run->seconds_left, "threads", run->threads);
    g_autofree char *path = run_file(run, RUN_PULSE);
    store_json_lightly(path, pulse, NULL); /* watchers then see its record, which is older */
}

/* Forgets weights in memory once the file that they came from has been replaced. */
static void follow_weights(Run *run)
{
    RunLink *link = run->link;
    g_autofree char *path = run_weights_file(run);
    Stamp stamp = stamp_of_file(path, false);
    if (!link->reloadable || (stamp == link->weights_stamp && stamp != STAMP_UNSURE))
        return;
    link->weights_stamp = stamp;
    link->weights_version++;
    g_clear_pointer(&link->predictor, predictor_unref);
    attention_follow(link->workbench, run);
}

/* A holder stores the last record before it lets go, so `held` must be known first. */
static bool read_folder(Run *run, bool held, GError **error)
{
    g_autofree char *pulse_path = run_file(run, RUN_PULSE);
    json_auto_t *pulse = held ? load_json(pulse_path, NULL) : NULL;
    g_autofree char *path = run_file(run, RUN_RECORD);
    json_t *summary = json_incref(json_object_get(pulse, "summary")) ?: load_json(path, error);
    if (!summary)
        return false;
    if (!g_str_equal(text_at(summary, "started"), text_at(run->summary, "started")))
        run->link->bookmark = (Bookmark){0}; /* another run has had its name */
    record_set_name(summary, run->name);
    g_autoptr(GError) cause = NULL;
    if (!run_adopt_saved(run, summary, pulse, &cause))
        return FAIL(error, "cannot open %s: %s", path, cause->message);
    if (run_is_live(run) && !held)
        run_set_state(run, RUN_INTERRUPTED);
    run_read_notes(run);
    return true;
}

bool run_refresh(Run *run, Depth depth, GError **error)
{
    RunLink *link = run->link;
    const Workspace *workspace = run_workspace(run);
    if (run->job || link->file)
        return true;
    bool first = !run->summary;
    bool whole = depth == READ_WHOLE || (!first && !link->brief);
    Stamp stamp = stamp_of_run(workspace, run->name, depth == READ_WHOLE);
    bool same = stamp == link->stamp && stamp > STAMP_MISSING && whole != link->brief;
    if (same && (!run_is_live(run) || lease_is_held(workspace, run->name)))
        return true;
    bool held = !link->lease && lease_is_held(workspace, run->name);
    if (!read_folder(run, held, error))
        return false;
    link->reloadable |= first || held;
    link->stamp = stamp;
    link->brief = false;
    if (!whole && !run_is_live(run))
        return run_adopt_brief(run, index_brief(run->summary), stamp);
    if (link->charted)
        run_read_curves(run);
    follow_weights(run);
    return true;
}
