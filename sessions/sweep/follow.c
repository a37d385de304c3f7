#include "sessions/sweep/follow.h"

#include "sessions/sweep/plan.h"
#include "sessions/sweep/slurm_array.h"

enum { TICK_US = 50000, TICKS_TO_A_READING = 10 };

/* Slurm's controller is asked only while no worker gives a sign of life, and ever less often. */
enum { SHORTEST_PAUSE_SECONDS = 2, LONGEST_PAUSE_SECONDS = 60 };

typedef struct {
    const Shift *shift;
    Ledger *ledger;
    Plan *plan;
    int pause;   /* in seconds */
    int64_t due; /* when the controller is next asked */
    char *said;  /* about the queue, last time */
    int leader;  /* the trial that was last said to lead */
} Follower;

static void ask_later(Follower *follower, int pause)
{
    follower->pause = MIN(pause, LONGEST_PAUSE_SECONDS);
    follower->due = g_get_monotonic_time() + follower->pause * G_TIME_SPAN_SECOND;
}

static void tell_queue(Follower *follower, SlurmArray *array, Progress *progress)
{
    g_autofree char *news = NULL;
    g_autoptr(GError) trouble = NULL;
    slurm_array_look(array, progress, &trouble);
    if (trouble && !error_is_cancellation(trouble))
        news = g_strdup(trouble->message);
    else if (array->waiting && !g_str_equal(array->waiting, "None"))
        news = g_strdup_printf("Slurm job %s is pending: %s", array->job, array->waiting);
    if (news && g_strcmp0(news, follower->said) != 0) {
        shift_note(follower->shift, "%s", news);
        g_free(follower->said);
        follower->said = g_steal_pointer(&news);
    }
}

/* The array is loaded anew, since another process may have replaced it. That it has ended counts
 * only once the workers' last events have been read. */
static bool check_queue(Follower *follower, Progress *progress, GError **error)
{
    const Shift *shift = follower->shift;
    g_autoptr(SlurmArray) array = slurm_array_load(shift->workspace, shift->name);
    if (array && !array->end)
        tell_queue(follower, array, progress);
    if (!ledger_catch_up(follower->ledger, error))
        return false;
    ask_later(follower, follower->pause * 2);
    if (follower->ledger->sweep.state != SWEEP_INTERRUPTED || (array && !array->end))
        return true;
    const char *why = array ? json_string_value(json_object_get(array->end, "error")) : NULL;
    return FAIL(error, "%s is interrupted: %s", shift->name, why ?: "it has no worker left");
}

static bool observe(Follower *follower, Progress *progress, GError **error)
{
    Ledger *ledger = follower->ledger;
    if (log_is_gone(ledger->log))
        return FAIL(error, "%s has been removed", follower->shift->name);
    if (!ledger_catch_up(ledger, error))
        return false;
    const Trial *leader = plan_leader(follower->plan);
    if (leader && leader->number != follower->leader) {
        follower->leader = leader->number;
        shift_note_leader(follower->shift, leader);
    }
    plan_report(follower->plan, ledger->sweep.seconds, progress);
    if (ledger->sweep.workers > 0 || ledger_is_over(ledger)) {
        ask_later(follower, SHORTEST_PAUSE_SECONDS);
        return true;
    }
    if (ledger->sweep.state == SWEEP_QUEUED)
        progress->stage = "waiting for Slurm";
    return g_get_monotonic_time() < follower->due || check_queue(follower, progress, error);
}

bool follow_sweep(const Shift *shift, Progress *progress, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_open(shift->workspace, shift->name, error);
    if (!ledger)
        return false;
    Follower follower = {shift, ledger, .plan = plan_new(ledger)};
    ask_later(&follower, SHORTEST_PAUSE_SECONDS);
    for (int tick = 0; !*error && !ledger_is_over(ledger); tick++) {
        g_usleep(TICK_US);
        if (progress_report(progress, progress->stage, progress->fraction, error) &&
            tick % TICKS_TO_A_READING == 0)
            observe(&follower, progress, error);
    }
    g_free(follower.said);
    plan_free(follower.plan);
    return !*error;
}
