/* The runs that this process trains: their queue, their reports, and what other processes see of
 * them and ask of them. */
#include "sessions/digits.h"
#include "sessions/fields.h"
#include "sessions/state.h"
#include "sessions/tally.h"
#include "sessions/workspace/inbox.h"

#include <glib/gstdio.h>

enum { PULSE_EVERY_US = 450000, LONG_CALLBACK_US = 500000 };

/* ---- The queue ---- */

static void show_state(Run *run)
{
    const Live *live = &run->link->live;
    run_set_state(run, live->paused      ? RUN_PAUSED
                       : !live->admitted ? RUN_QUEUED
                       : live->prepared  ? RUN_TRAINING
                                         : RUN_PREPARING);
    run->link->live.news = true;
}

static void hold_or_release(Run *run)
{
    Live *live = &run->link->live;
    live->assignment.mailbox->held = live->paused || !live->admitted;
    mailbox_wake(live->assignment.mailbox);
    show_state(run);
}

typedef enum { SEAT_NONE, SEAT_CORE, SEAT_GPU, SEAT_KINDS } Seat;

/* A run that is paused, or slowed to be watched, leaves its place to another. So does one whose
 * script takes long over an epoch's end, as that may be waiting for a run in the queue. One that is
 * left to choose its device counts as on a core until it has. */
static Seat seat_of(const Run *run)
{
    const Live *live = &run->link->live;
    int64_t since = live->assignment.mailbox->consulting_since;
    if (live->paused || run->settings->speed > 0 ||
        (since && g_get_monotonic_time() - since > LONG_CALLBACK_US))
        return SEAT_NONE;
    bool chose_gpu =
        live->prepared && json_object_get(json_object_get(run->summary, "machine"), "gpu");
    return chose_gpu || live->assignment.settings->device == DEVICE_CUDA ? SEAT_GPU : SEAT_CORE;
}

/* One run to a core is faster in all than sharing them, as a run's threads wait for each other. */
static void advance_queue(Workbench *workbench)
{
    const GPtrArray *runs = workbench->training;
    const int seats[SEAT_KINDS] = {G_MAXINT, MAX(workbench->cores.total, 2), GPU_SEATS};
    int taken[SEAT_KINDS] = {0};
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        taken[seat_of(run)] += run->link->live.admitted;
    }
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        Live *live = &run->link->live;
        Seat seat = seat_of(run);
        if (live->admitted || live->paused || taken[seat] >= seats[seat])
            continue;
        taken[seat]++;
        live->admitted = true;
        hold_or_release(run);
    }
    workbench->cores.runs = taken[SEAT_CORE];
}

/* ---- Reports ---- */

static void announce(const Run *run, double epoch)
{
    json_t *examples = json_object_get(run->summary, "examples");
    g_autoptr(GString) note = g_string_new(run->name);
    if (run->link->live.is_new)
        g_string_append(note, " started");
    else
        g_string_append_printf(note, " resumed at epoch %.1f", epoch);
    g_string_append_printf(note, ": %s train and %s dev examples",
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
    g_auto(Report) report = mailbox_collect(link->live.assignment.mailbox);
    run->epoch = report.epoch;
    run->examples_per_s = report.examples_per_s;
    run->seconds_left = report.seconds_left;
    run->threads = report.threads;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
        if (report.prepared)
            g_array_set_size(run->curves[curve], 0);
        if (report.points[curve])
            g_array_append_vals(run->curves[curve], report.points[curve]->data,
                                report.points[curve]->len);
    }
    bool new_weights = report.predictor != NULL;
    TAKE_NEWER(&link->predictor, &report.predictor);
    TAKE_NEWER(&run->scores, &report.scores);
    link->live.prepared |= report.prepared;
    if (report.summary) {
        run_adopt_summary(run, g_steal_pointer(&report.summary), NULL);
        advance_queue(link->workbench); /* its speed or its device may have changed */
    }
    show_state(run);
    if (report.prepared && !link->shelf)
        announce(run, report.prepared_at);
    if (report.note)
        workbench_note(link->workbench, "%s: %s", run->name, report.note);
    if (new_weights)
        attention_follow(link->workbench, run);
}

/* ---- Start and end ---- */

static void assignment_clear(Assignment *assignment)
{
    settings_free(assignment->settings);
    json_decref(assignment->summary);
    mailbox_free(assignment->mailbox);
    g_clear_pointer(&assignment->parent, predictor_unref);
    g_free(assignment->parent_file);
    g_clear_pointer(&assignment->on_epoch, callback_unref);
}

static void leave_folder(Run *run)
{
    for (const char *const *name = (const char *[]){RUN_PULSE, RUN_INBOX, NULL}; *name; name++) {
        g_autofree char *path = run_file(run, *name);
        g_remove(path);
    }
    g_clear_pointer(&run->link->lease, lease_free);
}

static void run_ended(Job *job, void *data)
{
    Run *run = data;
    RunLink *link = run->link;
    Workbench *workbench = link->workbench;
    Live live = link->live;
    json_t *record = job_value(job);
    if (record && run_adopt_summary(run, json_incref(record), NULL))
        run_read_notes(run);
    run_set_state(run, record ? run_state_in(record) : RUN_FAILED);
    run->seconds_left = 0;
    run->paused_here = false;
    link->reloadable = record || !live.prepared; /* else memory may hold the only copy */
    link->stamp = STAMP_UNSURE;
    link->live = (Live){0};
    assignment_clear(&live.assignment);
    g_clear_pointer(&run->job, job_unref);
    g_ptr_array_remove(workbench->training, run);
    if (live.prepared) {
        g_autofree char *path = run_file(run, RUN_METRICS);
        link->bookmark = metrics_end(path);
        link->charted = true;
    }
    if (!record && !live.prepared && live.is_new) {
        lease_destroy(g_steal_pointer(&link->lease), NULL);
        workbench_forget_run(workbench, run);
    } else {
        leave_folder(run);
        if (!record && !live.prepared)
            run_refresh(run, READ_WHOLE, NULL);
        workbench_spare_memory(workbench, run);
    }
    advance_queue(workbench);
}

void workbench_call_on_epochs(Workbench *workbench, Callback *on_epoch)
{
    workbench->on_epoch = on_epoch;
}

bool live_start(Run *run, Assignment assignment, json_t *change, bool is_new, GError **error)
{
    Workbench *workbench = run->link->workbench;
    assignment.workspace = run_workspace(run);
    assignment.on_epoch = workbench->on_epoch ? callback_ref(workbench->on_epoch) : NULL;
    assignment.cores = &workbench->cores;
    assignment.mailbox = mailbox_new(workbench->loop, report_arrived, run);
    if (json_object_size(change) > 0) {
        mailbox_change(assignment.mailbox, change);
        settings_change(run->settings, change, NULL);
    }
    run->link->live = (Live){assignment, .is_new = is_new};
    run->link->reloadable = false;
    g_ptr_array_add(workbench->training, run);
    hold_or_release(run);
    advance_queue(workbench);
    run_write_pulse(run);

    g_autoptr(Job) job =
        workbench_start_job(workbench, training_work, &run->link->live.assignment, NULL);
    run->job = job_ref(job);
    run->link->selected_before = workbench->selected;
    if (!run->link->shelf)
        workbench_select(workbench, run);
    job_on_cancel(job, (LoopCall *)mailbox_wake, assignment.mailbox);
    job_then(job, run_ended, run);
    if (!run->job) /* its thread never started */
        g_propagate_error(error, g_error_copy(job_error(job)));
    return run->job;
}

/* ---- Orders ---- */

void live_obey(Run *run, RunOrder order, json_t *settings)
{
    Live *live = &run->link->live;
    if (json_object_size(settings) > 0)
        mailbox_change(live->assignment.mailbox, settings);
    if (order == ORDER_STOP)
        job_cancel(run->job);
    if (order != ORDER_PAUSE && order != ORDER_RESUME)
        return;
    live->paused = order == ORDER_PAUSE;
    /* Pausing a group lets each queued run in just before its own pause; it must queue again. */
    if (live->paused && !live->prepared)
        live->admitted = false;
    run->paused_here = false;
    hold_or_release(run);
    advance_queue(run->link->workbench);
}

/* The pulse is written before the order goes, so its sender then sees the new state. */
static void obey_other(json_t *message, void *run)
{
    json_auto_t *settings = settings_live(json_object_get(message, "settings"), NULL);
    RunOrder order = choice_at(message, "order", order_names, ORDER_COUNT);
    if (settings && order != ORDER_COUNT)
        live_obey(run, order, settings);
    run_write_pulse(run);
}

void live_tend(Workbench *workbench)
{
    int64_t now = g_get_monotonic_time();
    advance_queue(workbench);
    for (guint i = 0; i < workbench->training->len; i++) {
        Run *run = workbench->training->pdata[i];
        Live *live = &run->link->live;
        inbox_collect(run_workspace(run), run->name, obey_other, run);
        if (!live->news || now < live->pulse_due)
            continue;
        run_read_notes(run);
        run_write_pulse(run);
        live->news = false;
        live->pulse_due = now + PULSE_EVERY_US;
    }
}

const GPtrArray *workbench_training(const Workbench *workbench)
{
    return workbench->training;
}
