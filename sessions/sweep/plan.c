#include "sessions/sweep/plan.h"

#include "sessions/fields.h"
#include "sessions/search/asha.h"

#include <math.h>

/* A trial whose workers have died this often is taken to be what kills them. */
enum { MOST_DEATHS = 8 };

/* With only time for a limit, a sweep gives up when so many have come to nothing. */
enum { MOST_IN_VAIN = 100 };

/* A trial that has stopped improving stands at the later rungs too, as far as this epoch. */
enum { LAST_RUNG = 1000 };

/* Shares of a time budget: the most that finals get, and the least for the first trial or final. */
#define FINALS_SHARE 0.5
#define FIRST_SHARE 0.25

#define SAFETY 1.3 /* a fresh seed may train for longer than the trial's did */

struct Plan {
    const Ledger *ledger;
    const Definition *definition;
    Search *search;
    Asha *asha;
    GPtrArray *leaders; /* of Trial, best first: as many as may be finalists */
    int jobs;
};

/* ---- Learning from trials ---- */

static bool is_better(const Trial *one, const Trial *other)
{
    if (one->state != other->state)
        return one->state == TRIAL_FINISHED;
    return one->score > other->score || (one->score == other->score && one->number < other->number);
}

static void rank(Plan *plan, const Trial *trial)
{
    GPtrArray *leaders = plan->leaders;
    guint at = leaders->len;
    while (at > 0 && is_better(trial, leaders->pdata[at - 1]))
        at--;
    g_ptr_array_insert(leaders, (int)at, (Trial *)trial);
    g_ptr_array_set_size(leaders, MIN((int)leaders->len, MAX(plan->definition->finalists, 1)));
}

static void tell_rungs(Plan *plan, const Trial *trial)
{
    int epochs = (int)trial->curve->len;
    int last = trial->state == TRIAL_FINISHED && epochs > 0 ? MAX(epochs, LAST_RUNG) : epochs;
    double best = NAN;
    for (int epoch = 1; epoch <= last; epoch++) {
        best = fmax(best, g_array_index(trial->curve, double, MIN(epoch, epochs) - 1));
        asha_tell(plan->asha, trial->number, epoch, best);
    }
}

static void observe(const Trial *trial, void *data)
{
    Plan *plan = data;
    Standing standing = !trial->facts                  ? STANDING_PENDING
                        : isnan(trial->score)          ? STANDING_FAILED
                        : trial->state == TRIAL_PRUNED ? STANDING_PRUNED
                                                       : STANDING_DONE;
    Point point;
    if (point_from_json(plan->definition->space, trial->settings, &point))
        search_tell(plan->search, trial->number, &point, standing, trial->score);
    if (standing == STANDING_DONE || standing == STANDING_PRUNED)
        tell_rungs(plan, trial);
    if (standing == STANDING_DONE || standing == STANDING_PRUNED || trial->state == TRIAL_FINISHED)
        rank(plan, trial);
}

Plan *plan_new(Ledger *ledger)
{
    const Definition *definition = ledger->definition;
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){ledger,
                   definition,
                   search_new(definition->space, definition->method, definition->seed),
                   asha_new(),
                   g_ptr_array_new(),
                   .jobs = 1};
    ledger->observer = observe;
    ledger->observer_data = plan;
    return plan;
}

void plan_free(Plan *plan)
{
    search_free(plan->search);
    asha_free(plan->asha);
    g_ptr_array_unref(plan->leaders);
    g_free(plan);
}

void plan_set_jobs(Plan *plan, int jobs)
{
    plan->jobs = jobs;
}

bool plan_prunes(Plan *plan, int trial, int epoch, double score)
{
    asha_tell(plan->asha, trial, epoch, score);
    return plan->definition->prunes && asha_stops(plan->asha, trial, epoch, score);
}

bool plan_skips_search(const Plan *plan)
{
    return plan->definition->finalists > 0 && search_size(plan->search) <= 1;
}

void plan_report(const Plan *plan, double clock, Progress *progress)
{
    const Ledger *ledger = plan->ledger;
    const Sweep *sweep = &ledger->sweep;
    double trials =
        fmin(search_size(plan->search), sweep->most_trials ? (double)sweep->most_trials : INFINITY);
    double finals = number_at(ledger->finalists, "seeds") *
                    (double)json_array_size(json_object_get(ledger->finalists, "trials"));
    double begun = ledger->searching ? sweep->trials->len : sweep->finals->len;
    double ended = (begun - sweep->running->len) / fmax(ledger->searching ? trials : finals, 1);
    progress->stage = ledger->searching ? "searching" : "running the finalists";
    progress->fraction = fmin(1, fmax(ended, sweep->most_time > 0 ? clock / sweep->most_time : 0));
}

const Trial *plan_leader(const Plan *plan)
{
    return plan->leaders->len > 0 ? plan->leaders->pdata[0] : NULL;
}

/* ---- Time ---- */

/* A pruned trial is a finalist only if none has finished. */
static int count_finalists(const Plan *plan)
{
    guint count = MIN(plan->leaders->len, 1);
    while (count < plan->leaders->len &&
           ((Trial *)plan->leaders->pdata[count])->state == TRIAL_FINISHED)
        count++;
    return (int)count;
}

static double finals_seconds(const Plan *plan, int finalists, int seeds)
{
    double all = 0, longest = 0;
    for (int i = 0; i < finalists; i++) {
        const Trial *trial = plan->leaders->pdata[i];
        double each = trial->state == TRIAL_FINISHED
                          ? trial->seconds / definition_runs(plan->definition)
                          : INFINITY;
        all += each * seeds;
        longest = fmax(longest, each);
    }
    return SAFETY * fmax(all / plan->jobs, longest);
}

/* It leaves a little for scoring and saving the winner. */
static double finals_deadline(const Plan *plan)
{
    double time = plan->ledger->effort.time;
    return time > 0 ? time - fmin(0.1 * time, 0.3 + 0.02 * time) : INFINITY;
}

static double search_deadline(const Plan *plan)
{
    double end = finals_deadline(plan);
    if (isinf(end) || plan->definition->finalists == 0)
        return end;
    int finalists = count_finalists(plan);
    double needed =
        finalists ? finals_seconds(plan, finalists, plan->definition->final_seeds) : INFINITY;
    return end - fmin(needed, FINALS_SHARE * end);
}

static bool has_final_score(const Plan *plan)
{
    const GPtrArray *finals = plan->ledger->sweep.finals;
    for (guint i = 0; i < finals->len; i++)
        if (!isnan(((const Trial *)finals->pdata[i])->score))
            return true;
    return false;
}

double plan_deadline(const Plan *plan, const Trial *trial, double began)
{
    if (trial->number == 0)
        return INFINITY;
    double deadline = trial->fresh ? finals_deadline(plan) : search_deadline(plan);
    bool is_first = trial->fresh ? !has_final_score(plan) : plan->leaders->len == 0;
    return is_first ? fmax(deadline, began + FIRST_SHARE * plan->ledger->effort.time) : deadline;
}

/* ---- The next event ---- */

static json_t *start(int number, int fresh, json_t *settings)
{
    return json_pack("{ss si si so*}", "is", "start", "trial", number, "fresh", fresh, "settings",
                     settings);
}

static json_t *take_over(const Trial *trial)
{
    if (!trial || trial->state != TRIAL_WAITING)
        return NULL;
    if (trial->number == 0 || !trial->began || trial->attempt - trial->handed_back < MOST_DEATHS)
        return start(trial->number, trial->fresh, NULL);
    return json_pack("{ss si si si ss s{so}}", "is", "end", "trial", trial->number, "fresh",
                     trial->fresh, "began", trial->began, "state", trial_state_names[TRIAL_FAILED],
                     "facts", "error",
                     json_sprintf("%d workers died while running it", MOST_DEATHS));
}

static json_t *next_point(const Plan *plan, int number)
{
    json_t *chosen = json_array_get(plan->definition->first, number - 1);
    Point point;
    if (chosen)
        return json_deep_copy(chosen);
    return search_suggest(plan->search, number, &point)
               ? point_to_json(plan->definition->space, &point)
               : NULL;
}

static json_t *next_trial(const Plan *plan, double clock)
{
    int number = (int)plan->ledger->sweep.trials->len + 1, most = plan->ledger->effort.trials;
    int ended = number - 1 - (int)plan->ledger->sweep.running->len;
    bool hopeless =
        plan->leaders->len == 0 && ended >= MOST_IN_VAIN && plan->ledger->effort.time > 0;
    bool allowed =
        (most ? number <= most : !hopeless) && (number == 1 || clock < search_deadline(plan));
    json_t *point = allowed ? next_point(plan, number) : NULL;
    return point ? start(number, 0, point) : NULL;
}

/* Whether the winner was named in haste, and there is now time to do much better. */
static bool deserves_new_finals(const Plan *plan, double clock)
{
    const GPtrArray *finals = plan->ledger->sweep.finals;
    int whole = 0;
    double spent = 0;
    for (guint i = 0; i < finals->len; i++) {
        const Trial *final = finals->pdata[i];
        whole += final->state != TRIAL_PRUNED;
        spent += final->seconds;
    }
    return plan->ledger->naming && plan->definition->finalists > 0 &&
           whole < count_finalists(plan) * plan->definition->final_seeds &&
           finals_deadline(plan) - clock > 2 * spent;
}

/* As many seeds, and then as many finalists, as there is time for. */
static json_t *choose_finalists(const Plan *plan, double clock)
{
    const Ledger *ledger = plan->ledger;
    bool again = deserves_new_finals(plan, clock);
    if (!again && ledger->finalists && ledger->judged == ledger->sweep.trials->len)
        return json_pack("{ss sO sO}", "is", "finalists", "trials",
                         json_object_get(ledger->finalists, "trials"), "seeds",
                         json_object_get(ledger->finalists, "seeds"));
    int count = count_finalists(plan),
        seeds = plan->definition->finalists ? plan->definition->final_seeds : 0;
    double left = (finals_deadline(plan) - clock) * SAFETY;
    while (seeds > 1 && finals_seconds(plan, count, seeds) > left)
        seeds--;
    while (count > 1 && finals_seconds(plan, count, seeds) > left)
        count--;
    json_t *trials = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(trials,
                              json_integer(((const Trial *)plan->leaders->pdata[i])->number));
    return json_pack("{ss so si so*}", "is", "finalists", "trials", trials, "seeds", seeds, "again",
                     again ? json_true() : NULL);
}

/* Seed by seed, so that finalists have had an equal chance if time runs out. */
static json_t *next_final(const Plan *plan, double clock)
{
    const Ledger *ledger = plan->ledger;
    if (ledger->naming || (clock >= finals_deadline(plan) && ledger->sweep.finals->len > 0))
        return NULL;
    size_t i;
    json_t *number;
    for (int fresh = 1; fresh <= number_at(ledger->finalists, "seeds"); fresh++)
        json_array_foreach (json_object_get(ledger->finalists, "trials"), i, number)
            if (!ledger_trial(ledger, (int)json_integer_value(number), fresh))
                return start((int)json_integer_value(number), fresh, NULL);
    return NULL;
}

json_t *plan_next(const Plan *plan, double clock)
{
    const Ledger *ledger = plan->ledger;
    const GPtrArray *running = ledger->sweep.running;
    if (ledger_is_over(ledger))
        return NULL;
    json_t *event = take_over(ledger->naming);
    for (guint i = 0; i < running->len && !event; i++)
        event = take_over(running->pdata[i]);
    event = event ?: ledger->searching ? next_trial(plan, clock) : next_final(plan, clock);
    if (event || running->len > 0 || (ledger->naming && !ledger->naming->facts))
        return event;
    return ledger->searching ? choose_finalists(plan, clock) : start(0, 0, NULL);
}
