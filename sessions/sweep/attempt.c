/* One attempt at a trial: each of its runs in turn, by training or by the objective. */
#include "sessions/fields.h"
#include "sessions/metrics.h"
#include "sessions/outcome.h"
#include "sessions/spread.h"
#include "sessions/sweep/crew.h"
#include "sessions/training/rehearsal.h"

#include <errno.h>
#include <math.h>

/* How one run went: it has a score, or `fault`, or neither if it was cut off. */
typedef struct {
    Lane *lane;
    int index;
    double score;
    json_t *facts;
    bool cut_short;
    GError *fault;
} Go;

static Cut cut_of(Lane *lane)
{
    pthread_mutex_lock(&lane->crew->lock);
    Cut cut = lane->cut;
    pthread_mutex_unlock(&lane->crew->lock);
    return cut;
}

/* ---- By the objective ---- */

static bool ask_objective(Go *go, GError **error)
{
    Lane *lane = go->lane;
    const Definition *definition = lane->crew->definition;
    json_t *arguments = json_pack("[o{si si}]", definition_given(definition, lane->trial.settings),
                                  "trial", lane->trial.number, "seed",
                                  definition_seed(definition, go->index, lane->trial.fresh));
    json_auto_t *value =
        callback_call(lane->crew->shift->objective, arguments, &lane->progress, &go->fault);
    if (json_is_number(value))
        go->score = json_number_value(value);
    else if (value)
        (void)FAIL(&go->fault, "the objective must return a number");
    else if (error_is_cancellation(go->fault) && cut_of(lane) == CUT_NONE) /* its script is over */
        g_propagate_error(error, g_steal_pointer(&go->fault));
    return !*error;
}

/* ---- By training ---- */

/* Only a trial's first run is judged, so that a poor trial costs a part of one. */
static void epoch_ended(double score, void *data)
{
    const Go *go = data;
    Lane *lane = go->lane;
    Crew *crew = lane->crew;
    Trial *trial = &lane->trial;
    if (go->index == 0) {
        pthread_mutex_lock(&crew->lock);
        g_array_append_val(trial->curve, score);
        trial->score = fmax(trial->score, score);
        if (!trial->fresh &&
            plan_prunes(crew->plan, trial->number, (int)trial->curve->len, trial->score))
            lane_cut(lane, CUT_SHORT);
        pthread_mutex_unlock(&crew->lock);
    }
    if (crew->seats)
        cores_make_way(crew->shift->cores, crew->seats, &lane->progress.cancelled);
}

char *attempt_folder(const Crew *crew, int began)
{
    g_autofree char *name = g_strdup_printf(SWEEP_MODELS "/%d", began);
    return sweep_file(crew->shift->workspace, crew->shift->name, name);
}

static bool store_curves(const Rehearsal *rehearsal, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RUN_METRICS, NULL);
    Metrics *metrics = metrics_create(path, 0, error);
    if (!metrics)
        return false;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        for (guint i = 0; rehearsal->curves[curve] && i < rehearsal->curves[curve]->len; i++)
            metrics_add(metrics, curve, g_array_index(rehearsal->curves[curve], CurvePoint, i));
    bool stored = metrics_sync(metrics, &(int64_t){0}, error);
    metrics_close(metrics);
    return stored;
}

/* As a run's folder, which only has to be moved if it is kept. It has no test scores. */
static bool store_final(const Lane *lane, const Rehearsal *rehearsal, GError **error)
{
    g_autofree char *folder = attempt_folder(lane->crew, lane->trial.began);
    g_autofree char *record = g_build_filename(folder, RUN_RECORD, NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return FAIL(error, "cannot make %s: %s", folder, g_strerror(errno));
    return outcome_store(rehearsal->best, rehearsal->material, folder, 1, error) &&
           store_curves(rehearsal, folder, error) && store_json(record, rehearsal->summary, error);
}

static bool needs_model(const Lane *lane, const Material *material)
{
    return lane->trial.fresh &&
           (lane->crew->definition->keep != 0 || material->parts[PART_TEST].examples->len > 0);
}

static bool rehearse(Go *go, const Material *material, GError **error)
{
    Lane *lane = go->lane;
    g_auto(Rehearsal) rehearsal = {material,
                                   lane->crew->backend,
                                   lane->crew->shift->cores,
                                   &lane->progress,
                                   epoch_ended,
                                   go,
                                   .keeps_model = needs_model(lane, material)};
    if (!rehearsal_run(&rehearsal, &go->fault) || (rehearsal.stopped && cut_of(lane) == CUT_OFF))
        return true;
    go->score = number_at(json_object_get(rehearsal.summary, "dev"), "f1");
    const char *facts[] = {
        "epochs", "best_epoch", "epoch_s", "parameters", lane->trial.fresh ? "dev" : NULL, NULL};
    go->facts = fields_only(rehearsal.summary, facts);
    go->cut_short = rehearsal.stopped;
    return !rehearsal.keeps_model || store_final(lane, &rehearsal, error);
}

/* A GPU that has faulted fails everything after, which is no fault of those trials' settings. */
static bool check_device(const Backend *backend, GError **error)
{
    void *probe = backend->remote ? backend->remote->allocate(1, error) : NULL;
    if (probe)
        backend->remote->release(probe);
    return !*error;
}

static bool train(Go *go, GError **error)
{
    const Trial *trial = &go->lane->trial;
    Pantry *pantry = go->lane->crew->pantry;
    g_autoptr(Settings) settings = definition_settings(go->lane->crew->definition, trial->settings,
                                                       go->index, trial->fresh, &go->fault);
    Material *material =
        settings ? pantry_lend(pantry, settings, &go->lane->progress, &go->fault) : NULL;
    if (!material)
        return true;
    bool sound = rehearse(go, material, error) &&
                 (!go->fault || check_device(go->lane->crew->backend, error));
    pantry_take_back(pantry, material);
    return sound;
}

/* ---- The trial ---- */

static void settle(Lane *lane, TrialState state, double score, json_t *facts)
{
    pthread_mutex_lock(&lane->crew->lock);
    lane->trial.state = state;
    lane->trial.score = score;
    lane->trial.facts = facts ?: json_object();
    pthread_mutex_unlock(&lane->crew->lock);
}

static void settle_fault(Lane *lane, const GError *fault)
{
    g_autofree char *message = g_utf8_make_valid(fault->message, -1);
    settle(lane, TRIAL_FAILED, NAN, json_pack("{ss}", "error", message));
}

static int count_runs(Lane *lane)
{
    pthread_mutex_lock(&lane->crew->lock);
    bool skipped = plan_skips_search(lane->crew->plan);
    pthread_mutex_unlock(&lane->crew->lock);
    return lane->trial.fresh ? 1 : skipped ? 0 : definition_runs(lane->crew->definition);
}

bool attempt_run(Lane *lane, GError **error)
{
    const Definition *definition = lane->crew->definition;
    json_auto_t *facts = NULL;
    Spread scores = {0};
    bool cut_short = false;
    for (int index = 0, runs = count_runs(lane); index < runs && !cut_short; index++) {
        Go go = {lane, index, .score = NAN};
        bool sound = (definition->objective ? ask_objective : train)(&go, error);
        json_auto_t *own = go.facts;
        g_autoptr(GError) fault = go.fault;
        bool cancelled = g_error_matches(fault, DYMEM_ERROR, ERROR_CANCELLED);
        cut_short = go.cut_short || (cancelled && cut_of(lane) == CUT_SHORT);
        if (fault && sound && !cancelled)
            settle_fault(lane, fault);
        if (!sound || (isnan(go.score) && !cut_short))
            return sound;
        if (!isnan(go.score) && (!cut_short || index == 0))
            spread_add(&scores, go.score);
        facts = facts ?: json_incref(own);
    }
    settle(lane, cut_short ? TRIAL_PRUNED : TRIAL_FINISHED, scores.count ? scores.mean : NAN,
           json_incref(facts));
    return true;
}
