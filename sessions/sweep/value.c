/* A sweep as commands give it. */
#include "sessions/fields.h"
#include "sessions/sweep/ledger.h"
#include "sessions/sweep/slurm_array.h"

#include <math.h>

static json_t *trial_value(const Trial *trial, const Sweep *sweep)
{
    json_t *best = json_object_get(sweep->outcome, "best");
    bool untried = trial->state == TRIAL_FINISHED && isnan(trial->score); /* the only point */
    json_t *value = json_pack(
        "{si ss so so* sf si}", "trial", trial->number, "state", trial_state_names[trial->state],
        "settings", json_deep_copy(trial->settings), "score",
        untried ? json_copy(json_object_get(best, "score")) : json_real(trial->score), "seconds",
        trial->seconds, "attempt", trial->attempt);
    json_object_update_new(value, json_deep_copy(trial->facts));
    return value;
}

static json_t *leading_score(const Sweep *sweep)
{
    double score = NAN;
    for (guint i = 0; i < sweep->trials->len; i++)
        score = fmax(score, ((const Trial *)sweep->trials->pdata[i])->score);
    return json_copy(json_object_get(json_object_get(sweep->outcome, "best"), "score"))
               ?: json_real(score);
}

/* A list of the outcome's objects that name a kept run. */
static json_t *run_holders(json_t *outcome)
{
    json_t *best = json_object_get(outcome, "best");
    json_auto_t *all = json_pack("[O*]", best);
    json_array_extend(all, json_object_get(outcome, "finalists"));
    json_array_extend(all, json_object_get(best, "seeds"));
    json_t *holders = json_array(), *each;
    size_t i;
    json_array_foreach (all, i, each)
        if (*text_at(each, "run"))
            json_array_append(holders, each);
    return holders;
}

/* Without the runs that have since been renamed or removed. */
static json_t *outcome_value(const Ledger *ledger)
{
    json_t *outcome = json_deep_copy(ledger->sweep.outcome), *holder;
    json_auto_t *holders = run_holders(outcome);
    size_t i;
    json_array_foreach (holders, i, holder)
        if (!sweep_made_run(ledger->workspace, ledger->sweep.name, text_at(holder, "run")))
            json_object_del(holder, "run");
    return outcome;
}

json_t *ledger_value(const Ledger *ledger, bool brief)
{
    const Sweep *sweep = &ledger->sweep;
    json_t *budget = effort_to_json(ledger->effort);
    json_object_del(budget, "jobs");
    json_object_del(budget, "lease");
    json_t *value = json_pack(
        "{ss ss ss so so* so sf si si so* so*}", "sweep", sweep->name, "state",
        sweep_state_names[sweep->state], "started", ledger->started, "definition",
        json_deep_copy(sweep->definition), "data", json_deep_copy(sweep->data), "budget", budget,
        "seconds", sweep->seconds, "workers", sweep->workers, "tried", (int)sweep->trials->len,
        "score", leading_score(sweep), "lost", ledger->lost ? json_integer(ledger->lost) : NULL);
    g_autoptr(SlurmArray) array = slurm_array_load(ledger->workspace, sweep->name);
    if (array)
        json_object_set_new(value, "slurm", slurm_array_value(array));
    if (brief)
        return value;
    json_t *trials = json_array();
    for (guint i = 0; i < sweep->trials->len; i++)
        json_array_append_new(trials, trial_value(sweep->trials->pdata[i], sweep));
    json_object_set_new(value, "trials", trials);
    json_object_update_new(value, outcome_value(ledger));
    return value;
}

const char *sweep_run_of(const Sweep *sweep, int trial)
{
    size_t i;
    json_t *finalist;
    json_array_foreach (json_object_get(sweep->outcome, "finalists"), i, finalist)
        if (number_at(finalist, "trial") == trial)
            return json_string_value(json_object_get(finalist, "run"));
    return NULL;
}

json_t *outcome_runs(json_t *outcome)
{
    json_t *runs = json_object(), *holder;
    json_auto_t *holders = run_holders(outcome);
    size_t i;
    json_array_foreach (holders, i, holder)
        json_object_set(runs, text_at(holder, "run"), json_null());
    return runs;
}

bool sweep_made_run(const Workspace *workspace, const char *sweep, const char *run)
{
    g_autofree char *path = workspace_run_file(workspace, run, RUN_RECORD);
    json_auto_t *record = workspace_check_name(run, NULL) ? load_json(path, NULL) : NULL;
    return g_str_equal(text_at(record, "sweep"), sweep);
}
