/* Starting runs, following their reports, and giving them orders. */
#include "engine/models/models.h"
#include "sessions/figures/report.h"
#include "sessions/material.h"
#include "sessions/state.h"
#include "sessions/tally.h"

#define TABLE_7 "Nice [place] but the [burgers] were awful!"

/* ---- Following ---- */

static void announce(const Run *run)
{
    json_t *examples = json_object_get(run->summary, "examples");
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "%s started: %s train and %s dev examples", run->name,
                    digits_count(number_at(examples, "train")).text,
                    digits_count(number_at(examples, "dev")).text);
    json_t *coverage = json_object_get(run->summary, "coverage");
    if (json_is_number(coverage))
        g_string_append_printf(note, ", %.0f%% of words have vectors", json_number_value(coverage));
    g_autofree char *skipped = tally_text(json_object_get(run->summary, "skipped"));
    if (*skipped)
        g_string_append_printf(note, "; skipped %s", skipped);
    workbench_note(run->link->workbench, "%s", note->str);
    size_t i;
    json_t *warning;
    json_array_foreach (json_object_get(run->summary, "warnings"), i, warning)
        workbench_note(run->link->workbench, "%s: %s", run->name, json_string_value(warning));
}

static void report_arrived(void *data)
{
    Run *run = data;
    RunLink *link = run->link;
    g_auto(Report) report = mailbox_collect(link->assignment.mailbox);
    run->epoch = report.epoch;
    run->examples_per_s = report.examples_per_s;
    run->seconds_left = report.seconds_left;
    run->threads = report.threads;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        if (report.points[curve])
            g_array_append_vals(run->curves[curve], report.points[curve]->data,
                                report.points[curve]->len);
    bool new_weights = report.predictor != NULL;
    TAKE_NEWER(&link->predictor, &report.predictor);
    if (report.note)
        workbench_note(link->workbench, "%s: %s", run->name, report.note);
    TAKE_NEWER(&run->scores, &report.scores);
    if (report.summary)
        run_adopt_summary(run, g_steal_pointer(&report.summary), NULL);
    run_set_state(run, link->assignment.mailbox->held ? RUN_PAUSED : RUN_TRAINING);
    if (report.prepared)
        announce(run);
    if (new_weights && run == link->workbench->selected)
        attention_refresh(link->workbench);
}

static void run_ended(Job *job, void *data)
{
    Run *run = data;
    RunLink *link = run->link;
    bool started = json_object_get(run->summary, "examples");
    link->reloadable = job_value(job) != NULL; /* after a failure, memory may hold the only copy */
    run_set_state(run, job_value(job) ? run_state_in(job_value(job)) : RUN_FAILED);
    run->seconds_left = 0;
    g_clear_pointer(&run->job, job_unref);
    g_clear_pointer(&link->assignment.settings, settings_free);
    g_clear_pointer(&link->assignment.summary, json_decref);
    g_clear_pointer(&link->assignment.mailbox, mailbox_free);
    if (job_value(job))
        run_adopt_summary(run, json_incref(job_value(job)), NULL);
    if (started || job_value(job)) {
        workbench_spare_memory(link->workbench, run);
        return;
    }
    workspace_release(link->workbench->workspace, run->name);
    workbench_forget_run(link->workbench, run);
}

/* ---- Starting ---- */

static Settings *settings_for_run(const Workspace *workspace, json_t *given, GError **error)
{
    g_autoptr(Settings) settings = settings_new(given, error);
    if (!settings || !material_locate(settings, workspace, error))
        return NULL;
    if (!settings->train) {
        (void)FAIL_USAGE(error, "train needs something to learn from: train=FILE, or data=demo");
        return NULL;
    }
    const char *stem =
        settings->model == MODEL_AUTO ? "run" : architecture_at(settings->model)->name;
    g_autofree char *wanted = settings->name;
    settings->name = workspace_claim(workspace, wanted, stem, error);
    return settings->name ? g_steal_pointer(&settings) : NULL;
}

Run *workbench_train(Workbench *workbench, json_t *given, GError **error)
{
    Settings *settings = settings_for_run(workbench->workspace, given, error);
    if (!settings)
        return NULL;
    g_autoptr(GDateTime) time = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(time, "%Y-%m-%dT%H:%M:%S.%fZ");
    Run *run = run_new(workbench, settings->name);
    run->state = RUN_PREPARING;
    run->settings = settings_copy(settings);
    run->summary =
        json_pack("{ss ss ss so}", "run", run->name, "state", run_state_names[RUN_PREPARING],
                  "started", started, "settings", settings_to_json(settings));
    run->link->selected_before = workbench->selected;
    run->link->assignment =
        (Assignment){.settings = settings,
                     .summary = json_deep_copy(run->summary),
                     .workspace = workbench->workspace,
                     .cores = &workbench->cores,
                     .mailbox = mailbox_new(workbench->loop, report_arrived, run)};
    run->job = workbench_start_job(workbench, training_work, &run->link->assignment);
    workbench_add_run(workbench, run);
    workbench_select(workbench, run);
    g_autoptr(Job) job = job_ref(run->job);
    job_on_cancel(job, (LoopCall *)mailbox_wake, run->link->assignment.mailbox);
    job_then(job, run_ended, run);
    if (run->job)
        return run;
    g_propagate_error(error, g_error_copy(job_error(job)));
    return NULL;
}

Run *workbench_demo(Workbench *workbench, GError **error)
{
    g_autofree char *path =
        g_build_filename(workbench->workspace->places.share, "demo", "settings.json", NULL);
    json_auto_t *settings = load_json(path, error);
    Run *run = settings ? workbench_train(workbench, settings, error) : NULL;
    if (run)
        attention_show(workbench, TABLE_7, NULL);
    return run;
}

/* ---- Orders ---- */

static bool require(const Run *run, bool allowed, const char *verb, GError **error)
{
    return allowed ||
           FAIL(error, "cannot %s %s: it is %s", verb, run->name, run_state_names[run->state]);
}

bool workbench_pause(Workbench *workbench G_GNUC_UNUSED, Run *run, GError **error)
{
    if (!require(run, run_is_live(run) && run->state != RUN_PAUSED, "pause", error))
        return false;
    run->link->assignment.mailbox->held = true;
    run_set_state(run, RUN_PAUSED);
    return true;
}

bool workbench_resume(Workbench *workbench G_GNUC_UNUSED, Run *run, GError **error)
{
    if (!require(run, run->state == RUN_PAUSED, "resume", error))
        return false;
    run->link->assignment.mailbox->held = false;
    mailbox_wake(run->link->assignment.mailbox);
    run_set_state(run, json_object_get(run->summary, "examples") ? RUN_TRAINING : RUN_PREPARING);
    return true;
}

bool workbench_stop(Workbench *workbench G_GNUC_UNUSED, Run *run, GError **error)
{
    if (!require(run, run_is_live(run), "stop", error))
        return false;
    job_cancel(run->job);
    return true;
}
