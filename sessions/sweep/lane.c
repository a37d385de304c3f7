/* A lane takes whatever the plan has next, runs it, and writes how it ended. */
#include "sessions/fields.h"
#include "sessions/sweep/crew.h"

#include <math.h>

enum { MOST_FAILURES_NOTED = 3 };

void lane_cut(Lane *lane, Cut cut)
{
    lane->cut = MAX(lane->cut, cut);
    lane->progress.cancelled = true;
}

bool lane_holds_lease(const Lane *lane)
{
    const Trial *trial = ledger_trial(lane->crew->ledger, lane->trial.number, lane->trial.fresh);
    return trial && !trial->facts && trial->began == lane->trial.began;
}

/* ---- Beginning ---- */

static void begin(Lane *lane, const Trial *trial)
{
    lane->trial = *trial;
    lane->trial.settings = json_deep_copy(trial->settings);
    lane->trial.curve = g_array_new(false, false, sizeof(double));
    lane->trial.score = NAN;
    lane->began = crew_clock(lane->crew);
    lane->busy = true;
    lane->cut = CUT_NONE;
    lane->progress.cancelled = false;
}

/* Writes the plan's events until one starts a trial. False if it has none for now. */
static bool claim(Lane *lane, GError **error)
{
    Crew *crew = lane->crew;
    Ledger *ledger = crew->ledger;
    for (json_t *next; ledger_read(ledger, G_MAXINT, error) &&
                       (next = plan_next(crew->plan, crew_clock(crew)));) {
        bool starts = g_str_equal(text_at(next, "is"), "start");
        int number = (int)number_at(next, "trial"), fresh = (int)number_at(next, "fresh");
        bool written = ledger_write(ledger, next, crew_clock(crew), error);
        if (*error)
            break;
        if (written && !starts)
            pthread_cond_broadcast(&crew->changed);
        const Trial *trial = written && starts ? ledger_trial(ledger, number, fresh) : NULL;
        if (trial && g_str_equal(trial->worker, log_worker(ledger->log))) {
            begin(lane, trial);
            return true;
        }
    }
    return false;
}

/* A trial is claimed only once it has a core, so that any worker with one free can have it. */
static bool await_trial(Lane *lane)
{
    Crew *crew = lane->crew;
    for (bool claimed = false;;) {
        if (crew->seats)
            cores_sit(crew->shift->cores, crew->seats, &crew->leaving);
        pthread_mutex_lock(&crew->lock);
        GError *error = NULL;
        claimed = !crew->leaving && claim(lane, &error);
        if (!claimed && crew->seats)
            cores_stand(crew->shift->cores);
        if (!claimed && (error || ledger_is_over(crew->ledger)))
            crew_leave(crew, error);
        if (!claimed && !crew->leaving)
            pthread_cond_wait(&crew->changed, &crew->lock);
        pthread_mutex_unlock(&crew->lock);
        if (claimed || crew->leaving)
            return claimed;
    }
}

/* ---- Ending ---- */

static void tell_user(Crew *crew, const Trial *trial)
{
    const Trial *leader = plan_leader(crew->plan);
    if (trial->state == TRIAL_FAILED && crew->failures++ < MOST_FAILURES_NOTED)
        shift_note(crew->shift, "trial %d failed: %s", trial->number,
                   text_at(trial->facts, "error"));
    else if (crew->backend && !trial->fresh && leader && leader->number == trial->number)
        shift_note_leader(crew->shift, leader);
}

static json_t *ending(const Trial *trial)
{
    json_t *event =
        json_pack("{ss si si si ss}", "is", "end", "trial", trial->number, "fresh", trial->fresh,
                  "began", trial->began, "state", trial_state_names[trial->state]);
    if (trial->state != TRIAL_WAITING) {
        trial_describe(trial, event);
        json_object_set(event, "facts", trial->facts);
    }
    return event;
}

/* False if another worker has taken the trial over, whose attempt alone counts. */
static bool write_end(Lane *lane, GError **error)
{
    Crew *crew = lane->crew;
    while (ledger_read(crew->ledger, G_MAXINT, error) && lane_holds_lease(lane)) {
        if (ledger_write(crew->ledger, ending(&lane->trial), crew_clock(crew), error))
            return true;
        if (*error)
            break;
    }
    return false;
}

static void end(Lane *lane, GError *failure)
{
    Crew *crew = lane->crew;
    Trial *trial = &lane->trial;
    trial->seconds = round((crew_clock(crew) - lane->began) * 1e4) / 1e4;
    if (failure || !trial->facts)
        trial->state = TRIAL_WAITING;
    GError *error = NULL;
    bool counts = write_end(lane, &error);
    if (counts && trial->state != TRIAL_WAITING && trial->number > 0)
        tell_user(crew, trial);
    if (!counts && !error) /* the new attempt may well be why this one failed */
        g_clear_error(&failure);
    g_autofree char *folder = attempt_folder(crew, trial->began);
    if (trial->fresh && !error && (!counts || trial->state == TRIAL_WAITING))
        delete_tree(folder);
    if (failure)
        crew_leave(crew, failure);
    if (error)
        crew_leave(crew, error);
    lane->busy = false;
    json_decref(trial->settings);
    json_decref(trial->facts);
    g_array_unref(trial->curve);
    pthread_cond_broadcast(&crew->changed);
}

void *lane_work(void *data)
{
    Lane *lane = data;
    Crew *crew = lane->crew;
    while (await_trial(lane)) {
        GError *failure = NULL;
        if (lane->trial.number == 0)
            naming_run(lane, &failure);
        else
            attempt_run(lane, &failure);
        if (crew->seats)
            cores_stand(crew->shift->cores);
        pthread_mutex_lock(&crew->lock);
        end(lane, failure);
        pthread_mutex_unlock(&crew->lock);
    }
    return NULL;
}
