/* Naming the winner. The finalists are ranked on dev before anything looks at test. */
#include "engine/model_file.h"
#include "sessions/fields.h"
#include "sessions/outcome.h"
#include "sessions/spread.h"
#include "sessions/sweep/crew.h"
#include "sessions/workspace/lease.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

/* ---- Ranking, with the lock ---- */

/* A run that was cut short for time counts only if none has finished. */
static TrialState counted_state(const GPtrArray *finals)
{
    for (guint i = 0; i < finals->len; i++)
        if (((const Trial *)finals->pdata[i])->state == TRIAL_FINISHED)
            return TRIAL_FINISHED;
    return TRIAL_PRUNED;
}

static json_t *seed_of(const Definition *definition, const Trial *final)
{
    json_t *seed = json_pack("{si sf si si}", "seed", definition_seed(definition, 0, final->fresh),
                             "score", final->score, "fresh", final->fresh, "began", final->began);
    json_object_update_new(seed, json_deep_copy(final->facts));
    return seed;
}

static json_t *standing_of(const Ledger *ledger, const Trial *trial)
{
    json_t *seeds = json_array();
    Spread scores = {0};
    int failed = 0, count = (int)number_at(ledger->finalists, "seeds");
    for (int fresh = 1; fresh <= count; fresh++) {
        const Trial *final = ledger_trial(ledger, trial->number, fresh);
        failed += final && final->state == TRIAL_FAILED;
        if (!final || final->state != counted_state(ledger->sweep.finals) || isnan(final->score))
            continue;
        spread_add(&scores, final->score);
        json_array_append_new(seeds, seed_of(ledger->definition, final));
    }
    return json_pack("{si so so* so* so* so* so}", "trial", trial->number, "settings",
                     json_deep_copy(trial->settings), "score",
                     json_real(scores.count ? scores.mean
                               : count      ? NAN
                                            : trial->score),
                     "deviation", json_real(scores.count > 1 ? spread_deviation(&scores) : NAN),
                     "trial_score", json_real(trial->score), "failed",
                     failed ? json_integer(failed) : NULL, "seeds", seeds);
}

/* Settings that fail on some seeds lose to any that do not. */
static bool beats(json_t *one, json_t *other)
{
    if (!json_object_get(one, "score") || !json_object_get(other, "score"))
        return json_object_get(one, "score");
    if (number_at(one, "failed") != number_at(other, "failed"))
        return number_at(one, "failed") < number_at(other, "failed");
    return number_at(one, "score") > number_at(other, "score");
}

static json_t *rank(const Ledger *ledger)
{
    json_t *ranked = json_array(), *number;
    size_t i;
    json_array_foreach (json_object_get(ledger->finalists, "trials"), i, number) {
        json_t *standing =
            standing_of(ledger, ledger_trial(ledger, (int)json_integer_value(number), 0));
        size_t at = i;
        while (at > 0 && beats(standing, json_array_get(ranked, at - 1)))
            at--;
        json_array_insert_new(ranked, at, standing);
    }
    return ranked;
}

static const char *first_error(const GPtrArray *trials)
{
    for (guint i = 0; i < trials->len; i++)
        if (((const Trial *)trials->pdata[i])->state == TRIAL_FAILED)
            return text_at(((const Trial *)trials->pdata[i])->facts, "error");
    return NULL;
}

/* ---- Models ---- */

static char *run_name(const Crew *crew, json_t *finalist, json_t *seed)
{
    return g_strdup_printf("%s.%.0f.%.0f", crew->shift->name, number_at(finalist, "trial"),
                           number_at(seed, "fresh"));
}

/* An earlier attempt at naming may have kept it already. */
static char *model_folder(const Crew *crew, json_t *finalist, json_t *seed)
{
    g_autofree char *folder = attempt_folder(crew, (int)number_at(seed, "began"));
    g_autofree char *name = run_name(crew, finalist, seed);
    return g_file_test(folder, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&folder)
               : workspace_run_file(crew->shift->workspace, name, NULL);
}

static bool score_on_test(Lane *lane, json_t *winner, json_t *seed, GError **error)
{
    Crew *crew = lane->crew;
    g_autoptr(Settings) settings =
        definition_settings(crew->definition, json_object_get(winner, "settings"), 0,
                            (int)number_at(seed, "fresh"), error);
    Material *material =
        settings ? pantry_lend(crew->pantry, settings, &lane->progress, error) : NULL;
    if (!material)
        return false;
    g_autofree char *folder = model_folder(crew, winner, seed),
                    *path = g_build_filename(folder, RUN_MODEL, NULL);
    g_autoptr(Predictor) model = model_file_read(path, crew->shift->workspace->vectors, error);
    if (model)
        json_object_set_new(seed, "test",
                            outcome_score(model, &material->parts[PART_TEST],
                                          cores_grant(crew->shift->cores, 0), error));
    pantry_take_back(crew->pantry, material);
    return !*error;
}

static bool test_winner(Lane *lane, json_t *winner, GError **error)
{
    Spread scores = {0};
    size_t i;
    json_t *seed;
    json_array_foreach (json_object_get(winner, "seeds"), i, seed) {
        if (!score_on_test(lane, winner, seed, error))
            return false;
        spread_add(&scores, number_at(json_object_get(seed, "test"), "f1"));
    }
    if (scores.count > 0)
        json_object_set_new(
            winner, "test",
            json_pack("{sf so*}", "mean", scores.mean, "deviation",
                      json_real(scores.count > 1 ? spread_deviation(&scores) : NAN)));
    return true;
}

/* Only if the sweep made it, and nobody is using it. */
static void discard_run(const Crew *crew, const char *name)
{
    const Workspace *workspace = crew->shift->workspace;
    Lease *lease = sweep_made_run(workspace, crew->shift->name, name)
                       ? lease_take(workspace, name, NULL)
                       : NULL;
    if (lease)
        lease_destroy(lease, NULL);
}

static bool keep(const Crew *crew, json_t *finalist, json_t *seed, GError **error)
{
    g_autofree char *name = run_name(crew, finalist, seed),
                    *folder = model_folder(crew, finalist, seed);
    g_autofree char *path = g_build_filename(folder, RUN_RECORD, NULL);
    g_autofree char *place = workspace_run_file(crew->shift->workspace, name, NULL);
    json_auto_t *record = load_json(path, error);
    if (!record)
        return false;
    record_set_name(record, name);
    json_object_update_new(record, json_pack("{ss sO?}", "sweep", crew->shift->name, "test",
                                             json_object_get(seed, "test")));
    json_object_set_new(seed, "run", json_string(name));
    if (!store_json(path, record, error) || g_str_equal(folder, place))
        return !*error;
    /* A worker that wakes here to find the model kept by another must not discard that. */
    if (rename(folder, place) == 0)
        return true;
    if (errno != ENOENT)
        discard_run(crew, name);
    return rename(folder, place) == 0 ||
           FAIL(error,
                "cannot keep a model as %s: %s; if a run has that name, rename it and resume %s",
                place, g_strerror(errno), crew->shift->name);
}

static json_t *best_seed(json_t *finalist)
{
    json_t *best = NULL, *seed;
    size_t i;
    json_array_foreach (json_object_get(finalist, "seeds"), i, seed)
        best = !best || number_at(seed, "score") > number_at(best, "score") ? seed : best;
    return best;
}

static bool keep_models(const Crew *crew, json_t *finalists, GError **error)
{
    int most = crew->definition->keep;
    size_t place, i;
    json_t *finalist, *seed;
    json_array_foreach (finalists, place, finalist) {
        json_t *best = best_seed(finalist);
        json_array_foreach (json_object_get(finalist, "seeds"), i, seed)
            if ((most == KEEP_SEEDS ? place == 0 : seed == best && place < (size_t)most) &&
                !keep(crew, finalist, seed, error))
                return false;
        json_object_set(finalist, "run", json_object_get(best, "run"));
    }
    return true;
}

/* ---- The outcome ---- */

static json_t *outcome_of(json_t *finalists, const char *failure)
{
    json_t *winner = json_array_get(finalists, 0), *seed, *finalist;
    size_t i;
    json_array_foreach (json_object_get(winner, "seeds"), i, seed) {
        json_object_del(seed, "began");
        json_object_del(seed, "fresh");
    }
    json_t *outcome = json_object_get(winner, "score")
                          ? json_pack("{so}", "best", json_deep_copy(winner))
                          : json_pack("{ss}", "error", failure);
    json_array_foreach (finalists, i, finalist) {
        json_object_del(finalist, "seeds");
        json_object_del(finalist, "test");
    }
    json_object_set(outcome, "finalists", finalists);
    return outcome;
}

/* What an earlier budget kept gives way. */
static void discard_earlier(const Crew *crew, json_t *earlier, json_t *outcome)
{
    json_auto_t *before = outcome_runs(earlier), *after = outcome_runs(outcome);
    const char *name;
    json_t *unused;
    json_object_foreach (before, name, unused)
        if (!json_object_get(after, name))
            discard_run(crew, name);
}

bool naming_run(Lane *lane, GError **error)
{
    Crew *crew = lane->crew;
    const Sweep *sweep = &crew->ledger->sweep;
    pthread_mutex_lock(&crew->lock);
    json_auto_t *finalists = rank(crew->ledger), *earlier = json_deep_copy(crew->ledger->outcome);
    g_autofree char *failure = g_strdup(first_error(sweep->finals) ?: first_error(sweep->trials) ?: "there was too little time");
    pthread_mutex_unlock(&crew->lock);
    bool tests = crew->pantry && json_object_get(crew->definition->base, "test");
    if ((tests && !test_winner(lane, json_array_get(finalists, 0), error)) ||
        (crew->pantry && !keep_models(crew, finalists, error)))
        return false;
    json_t *outcome = outcome_of(finalists, failure);
    discard_earlier(crew, earlier, outcome);
    pthread_mutex_lock(&crew->lock);
    lane->trial.state = TRIAL_FINISHED;
    lane->trial.facts = outcome;
    pthread_mutex_unlock(&crew->lock);
    return true;
}
