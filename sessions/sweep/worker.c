#include "sessions/clock.h"
#include "sessions/figures/report.h"
#include "sessions/sweep/crew.h"
#include "sessions/sweep/slurm.h"

#include <math.h>

enum { TICK_US = 25000, TICKS_TO_A_PULSE = 10 };

/* Every worker looks at every lease, so the more there are the less often it does. */
enum { LEASES_TO_A_PULSE = 8 };

/* The clock runs only while some worker does, and each worker keeps up with the fastest. */
double crew_clock(Crew *crew)
{
    crew->origin = fmin(crew->origin, now() - crew->ledger->sweep.seconds);
    return now() - crew->origin;
}

void crew_leave(Crew *crew, GError *failure)
{
    if (failure && !crew->leaving)
        crew->failure = g_steal_pointer(&failure);
    g_clear_error(&failure);
    crew->leaving = true;
    for (int i = 0; i < crew->jobs; i++)
        lane_cut(&crew->lanes[i], CUT_OFF);
    pthread_cond_broadcast(&crew->changed);
}

void shift_note(const Shift *shift, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    workbench_post_note(shift->workbench, "%s: %s", shift->name, text);
}

void shift_note_leader(const Shift *shift, const Trial *leader)
{
    g_autofree char *settings = report_settings_text(leader->settings);
    if (!isnan(leader->score))
        shift_note(shift, "trial %d leads with %.1f: %s", leader->number, leader->score, settings);
}

/* ---- Getting ready ---- */

static bool record_data(Ledger *ledger, const Pantry *pantry, double clock, GError **error)
{
    while (!ledger->sweep.data && !*error)
        ledger_write(ledger, json_pack("{ss so}", "is", "data", "data", pantry_describe(pantry)),
                     clock, error);
    return !*error;
}

bool worker_check(const Shift *shift, Progress *progress, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_load(shift->workspace, shift->name, error);
    g_autoptr(Pantry) pantry = ledger ? pantry_open(ledger->definition, ledger->sweep.data,
                                                    shift->workspace, progress, error)
                                      : NULL;
    return pantry && record_data(ledger, pantry, 0, error);
}

static bool read_data(Crew *crew, GError **error)
{
    pthread_mutex_lock(&crew->lock);
    json_t *data = crew->ledger->sweep.data; /* which never changes once it is set */
    pthread_mutex_unlock(&crew->lock);
    crew->pantry =
        pantry_open(crew->definition, data, crew->shift->workspace, &crew->lanes->progress, error);
    if (!crew->pantry || !(crew->backend = pantry_backend(crew->pantry, error)))
        return false;
    pthread_mutex_lock(&crew->lock);
    bool recorded = record_data(crew->ledger, crew->pantry, crew_clock(crew), error);
    pthread_mutex_unlock(&crew->lock);
    return recorded;
}

static void announce(const Crew *crew)
{
    const Sweep *sweep = &crew->ledger->sweep;
    json_t *examples = json_object_get(sweep->data, "examples"), *warning;
    shift_note(crew->shift, "%s with %s train and %s dev examples, %d at a time%s",
               sweep->trials->len ? "going on" : "started",
               digits_count(number_at(examples, "train")).text,
               digits_count(number_at(examples, "dev")).text, crew->jobs,
               crew->backend->remote ? " on the GPU" : "");
    size_t i;
    json_array_foreach (json_object_get(sweep->data, "warnings"), i, warning)
        shift_note(crew->shift, "%s", json_string_value(warning));
}

/* A script answers one call at a time, so an objective has one lane. */
static void start_lanes(Crew *crew)
{
    int cores = crew->shift->cores->total, asked = crew->shift->jobs ?: crew->ledger->effort.jobs;
    bool on_gpu = crew->backend && crew->backend->remote;
    int jobs = !crew->backend ? 1 : asked ?: on_gpu ? GPU_SEATS : MIN(cores, MOST_JOBS);
    crew->seats = crew->backend && !on_gpu ? MAX(cores, jobs) : 0;
    for (; crew->jobs < jobs && !crew->leaving; crew->jobs++) {
        Lane *lane = &crew->lanes[crew->jobs];
        lane->crew = crew;
        if (pthread_create(&lane->thread, NULL, lane_work, lane))
            break;
    }
    plan_set_jobs(crew->plan, crew->jobs);
    if (crew->backend)
        announce(crew);
}

/* Reading the data may take longer than a lease, so it is the first lane's work. */
static void *lead(void *data)
{
    Crew *crew = data;
    GError *error = NULL;
    bool ready = crew->definition->objective || read_data(crew, &error);
    pthread_mutex_lock(&crew->lock);
    if (ready)
        start_lanes(crew);
    else
        crew_leave(crew, error);
    crew->lanes->progress.stage = NULL;
    pthread_mutex_unlock(&crew->lock);
    lane_work(crew->lanes);
    for (int i = 1; i < crew->jobs; i++)
        pthread_join(crew->lanes[i].thread, NULL);
    pthread_mutex_lock(&crew->lock);
    crew->gone = true;
    pthread_cond_signal(&crew->parted);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* ---- Keeping watch, with the lock ---- */

static bool pulse(Crew *crew, GError **error)
{
    json_t *rows = json_array();
    json_auto_t *pulse = json_pack("{sf so}", "at", crew_clock(crew), "trials", rows);
    for (Lane *lane = crew->lanes; lane < crew->lanes + crew->jobs; lane++) {
        Trial *trial = &lane->trial;
        if (!lane->busy)
            continue;
        json_t *row = json_pack("{si si si}", "trial", trial->number, "fresh", trial->fresh,
                                "began", trial->began);
        trial->seconds = crew_clock(crew) - lane->began;
        trial_describe(trial, row);
        json_array_append_new(rows, row);
    }
    if (!log_pulse(crew->ledger->log, pulse, error) || !ledger_read(crew->ledger, G_MAXINT, error))
        return false;
    if (crew->pulses++ % (1 + crew->ledger->sweep.running->len / LEASES_TO_A_PULSE) == 0)
        ledger_check_leases(crew->ledger);
    pthread_cond_broadcast(&crew->changed);
    return true;
}

/* An objective is not interrupted for time, as it would have no score. */
static void watch_lanes(Crew *crew)
{
    for (Lane *lane = crew->lanes; lane < crew->lanes + crew->jobs; lane++) {
        if (lane->busy && !lane_holds_lease(lane))
            lane_cut(lane, CUT_OFF);
        else if (lane->busy && !crew->definition->objective &&
                 crew_clock(crew) >= plan_deadline(crew->plan, &lane->trial, lane->began))
            lane_cut(lane, CUT_SHORT);
    }
}

static void show_progress(Crew *crew, Progress *progress)
{
    const Progress *reading = &crew->lanes->progress;
    if (!crew->ledger->sweep.trials->len && reading->stage)
        progress_report(progress, reading->stage, reading->fraction, NULL);
    else
        plan_report(crew->plan, crew_clock(crew), progress);
}

static void keep_watch(Crew *crew, Progress *progress)
{
    int64_t pulse_due = 0;
    while (!crew->gone) {
        int64_t time = g_get_monotonic_time();
        GError *error = NULL;
        if (time >= pulse_due && !crew->leaving) {
            pulse(crew, &error);
            pulse_due = time + TICK_US * TICKS_TO_A_PULSE;
        }
        if (!error)
            progress_report(progress, progress->stage, progress->fraction, &error);
        if (!crew->leaving && (error || ledger_is_over(crew->ledger)))
            crew_leave(crew, g_steal_pointer(&error));
        g_clear_error(&error);
        watch_lanes(crew);
        show_progress(crew, progress);
        wait_until(&crew->parted, &crew->lock, time + TICK_US);
    }
}

/* Its pulse comes before its first trial, or another worker would take that over. */
static bool work(Crew *crew, Progress *progress, GError **error)
{
    crew->lanes->crew = crew;
    if (!ledger_read(crew->ledger, G_MAXINT, error) || ledger_is_over(crew->ledger))
        return !*error;
    ledger_watch(crew->ledger); /* the others' clock may be long past their last event */
    if (!pulse(crew, error))
        return false;
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, lead, crew);
    if (failure)
        return FAIL(error, "cannot start a thread: %s", g_strerror(failure));
    pthread_mutex_lock(&crew->lock);
    keep_watch(crew, progress);
    pthread_mutex_unlock(&crew->lock);
    pthread_join(thread, NULL);
    if (crew->failure)
        g_propagate_error(error, crew->failure);
    return !crew->failure;
}

bool worker_work(const Shift *shift, Progress *progress, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_open(shift->workspace, shift->name, error);
    if (!ledger)
        return false;
    g_autofree Lane *lanes = g_new0(Lane, MOST_JOBS);
    Crew crew = {shift,
                 ledger->definition,
                 ledger,
                 plan_new(ledger),
                 .lanes = lanes,
                 .jobs = 1,
                 .origin = now(),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER,
                 .parted = PTHREAD_COND_INITIALIZER};
    bool worked = work(&crew, progress, error);
    slurm_leave(shift, ledger, progress->cancelled);
    g_clear_pointer(&crew.pantry, pantry_close);
    plan_free(crew.plan);
    return worked;
}
