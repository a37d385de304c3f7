#include "sessions/sweep/ledger.h"

#include "sessions/fields.h"
#include "sessions/sweep/slurm_array.h"

#include <math.h>

const char *const trial_state_names[] = {"running", "waiting", "finished",
                                         "pruned",  "failed",  NULL};
const char *const sweep_state_names[] = {"searching", "finals",      "finished",
                                         "stopped",   "interrupted", "queued"};

/* ---- Trials ---- */

static void trial_free(void *data)
{
    Trial *trial = data;
    json_decref(trial->settings);
    json_decref(trial->facts);
    g_array_unref(trial->curve);
    g_free(trial);
}

void trial_describe(const Trial *trial, json_t *object)
{
    json_t *curve = json_array();
    for (guint i = 0; i < trial->curve->len; i++)
        json_array_append_new(curve, json_real(g_array_index(trial->curve, double, i)));
    json_object_update_new(object, json_pack("{so so* sf}", "curve", curve, "score",
                                             json_real(trial->score), "seconds", trial->seconds));
}

static void take_description(Trial *trial, json_t *object)
{
    json_t *score = json_object_get(object, "score"), *value;
    trial->score = json_is_number(score) ? json_number_value(score) : NAN;
    trial->seconds = number_at(object, "seconds");
    g_array_set_size(trial->curve, 0);
    size_t i;
    json_array_foreach (json_object_get(object, "curve"), i, value)
        g_array_append_vals(trial->curve, &(double){json_number_value(value)}, 1);
}

Trial *ledger_trial(const Ledger *ledger, int number, int fresh)
{
    const GPtrArray *trials = ledger->sweep.trials, *finals = ledger->sweep.finals;
    if (number == 0)
        return ledger->naming;
    if (fresh == 0)
        return number > 0 && (guint)number <= trials->len ? trials->pdata[number - 1] : NULL;
    for (guint i = 0; i < finals->len; i++) {
        Trial *final = finals->pdata[i];
        if (final->number == number && final->fresh == fresh)
            return final;
    }
    return NULL;
}

static int whole_at(json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static Trial *trial_in(const Ledger *ledger, json_t *object)
{
    return ledger_trial(ledger, whole_at(object, "trial"), whole_at(object, "fresh"));
}

/* NULL if the event does not follow from those before it, as when one of them is lost. */
static Trial *add_trial(Ledger *ledger, json_t *event)
{
    Sweep *sweep = &ledger->sweep;
    int number = whole_at(event, "trial"), fresh = whole_at(event, "fresh");
    const Trial *searched = number ? ledger_trial(ledger, number, 0) : NULL;
    json_t *settings = searched ? searched->settings : json_object_get(event, "settings");
    if (number == 0 ? !ledger->finalists
        : fresh     ? !searched
                    : (guint)number != sweep->trials->len + 1 || !json_is_object(settings))
        return NULL;
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){number, fresh, .settings = json_incref(settings),
                     .curve = g_array_new(false, false, sizeof(double))};
    if (number == 0)
        ledger->naming = trial;
    else
        g_ptr_array_add(fresh ? sweep->finals : sweep->trials, trial);
    if (number > 0)
        g_ptr_array_add(sweep->running, trial);
    return trial;
}

static void tell(const Ledger *ledger, const Trial *trial)
{
    if (ledger->observer && trial->number > 0 && trial->fresh == 0)
        ledger->observer(trial, ledger->observer_data);
}

/* ---- Events. Each is false if it makes no sense. ---- */

static bool start(Ledger *ledger, Event event)
{
    Trial *trial = trial_in(ledger, event.json) ?: add_trial(ledger, event.json);
    if (!trial || trial->facts)
        return false;
    trial->state = TRIAL_RUNNING;
    trial->attempt++;
    trial->worker = event.worker;
    trial->began = event.turn;
    take_description(trial, NULL);
    tell(ledger, trial);
    return true;
}

static bool end(Ledger *ledger, Event event)
{
    Trial *trial = trial_in(ledger, event.json);
    TrialState state = choice_at(event.json, "state", trial_state_names, TRIAL_FAILED);
    if (!trial || trial->facts || state == TRIAL_RUNNING ||
        trial->began != whole_at(event.json, "began"))
        return false;
    trial->state = state;
    if (state == TRIAL_WAITING) {
        trial->began = 0;
        trial->handed_back++;
        return true;
    }
    take_description(trial, event.json);
    trial->facts = json_incref(json_object_get(event.json, "facts")) ?: json_object();
    g_ptr_array_remove(ledger->sweep.running, trial);
    if (trial == ledger->naming) {
        json_decref(ledger->outcome);
        ledger->outcome = json_incref(trial->facts);
    }
    tell(ledger, trial);
    return true;
}

/* A winner stands if a larger budget has found no other finalists, and asks for no new finals.
 * Otherwise all of them run again, since the losers' models are gone. */
static bool choose(Ledger *ledger, Event event)
{
    json_t *trials = json_object_get(event.json, "trials"), *number;
    size_t i;
    json_array_foreach (trials, i, number)
        if (json_integer_value(number) < 1 ||
            json_integer_value(number) > ledger->sweep.trials->len)
            return false;
    if (ledger->sweep.running->len > 0)
        return false;
    bool stands = json_equal(trials, json_object_get(ledger->finalists, "trials")) &&
                  !json_is_true(json_object_get(event.json, "again"));
    if (ledger->naming && !stands) {
        g_ptr_array_set_size(ledger->sweep.finals, 0);
        g_clear_pointer(&ledger->naming, trial_free);
    }
    json_decref(ledger->finalists);
    ledger->finalists = json_incref(event.json);
    ledger->judged = ledger->sweep.trials->len;
    ledger->searching = false;
    return true;
}

static bool spend(Ledger *ledger, json_t *given)
{
    Effort effort = {0};
    if (!effort_change(&effort, given, NULL))
        return false;
    ledger->searching |=
        effort.trials != ledger->effort.trials || effort.time != ledger->effort.time;
    ledger->stopped = false;
    ledger->effort = effort;
    return true;
}

static bool apply(Ledger *ledger, Event event)
{
    const char *kind = text_at(event.json, "is");
    ledger->sweep.seconds = fmax(ledger->sweep.seconds, number_at(event.json, "at"));
    if (g_str_equal(kind, "start"))
        return start(ledger, event);
    if (g_str_equal(kind, "end"))
        return end(ledger, event);
    if (g_str_equal(kind, "finalists"))
        return choose(ledger, event);
    if (g_str_equal(kind, "effort"))
        return spend(ledger, json_object_get(event.json, "effort"));
    if (g_str_equal(kind, "data") && !ledger->sweep.data)
        return (ledger->sweep.data = json_incref(json_object_get(event.json, "data")));
    return g_str_equal(kind, "stop") && (ledger->stopped = true);
}

/* Brings up to date what follows from the rest. */
static void conclude(Ledger *ledger)
{
    Sweep *sweep = &ledger->sweep;
    bool named = !ledger->searching && ledger->naming && ledger->naming->facts;
    sweep->outcome = named ? ledger->outcome : NULL;
    sweep->most_trials = ledger->effort.trials;
    sweep->most_time = ledger->effort.time;
    sweep->state = named                 ? SWEEP_FINISHED
                   : ledger->stopped     ? SWEEP_STOPPED
                   : ledger->queued      ? SWEEP_QUEUED
                   : sweep->workers == 0 ? SWEEP_INTERRUPTED
                   : ledger->searching   ? SWEEP_SEARCHING
                                         : SWEEP_FINALS;
}

bool ledger_read(Ledger *ledger, int most, GError **error)
{
    for (Event event; most-- > 0 && log_read(ledger->log, &event, error); json_decref(event.json)) {
        ledger->lost += !apply(ledger, event);
        ledger->sweep.revision++;
    }
    ledger->sweep.revision += ledger->sweep.behind;
    ledger->sweep.behind = most < 0;
    conclude(ledger);
    return !*error;
}

bool ledger_write(Ledger *ledger, json_t *event, double clock, GError **error)
{
    json_object_set_new(event, "at", json_real(round(clock * 1e3) / 1e3));
    bool written = log_write(ledger->log, event, error);
    json_decref(event);
    return !*error && ledger_read(ledger, G_MAXINT, error) && written;
}

/* ---- Workers ---- */

static void check_lease(Ledger *ledger, Trial *trial)
{
    if (!trial || trial->facts || !trial->began ||
        g_str_equal(trial->worker, log_worker(ledger->log)))
        return;
    bool alive = log_is_alive(ledger->log, trial->worker, ledger->effort.lease);
    trial->state = alive ? TRIAL_RUNNING : TRIAL_WAITING;
}

void ledger_check_leases(Ledger *ledger)
{
    for (guint i = 0; i < ledger->sweep.running->len; i++)
        check_lease(ledger, ledger->sweep.running->pdata[i]);
    check_lease(ledger, ledger->naming);
}

void ledger_watch(Ledger *ledger)
{
    Sweep *sweep = &ledger->sweep;
    json_auto_t *pulses = log_pulses(ledger->log, ledger->effort.lease);
    sweep->revision += sweep->workers > 0 || json_object_size(pulses) > 0;
    sweep->workers = (int)json_object_size(pulses);
    bool queued = sweep->workers == 0 && !ledger_is_over(ledger) &&
                  slurm_array_is_live(ledger->workspace, sweep->name);
    sweep->revision += queued != ledger->queued;
    ledger->queued = queued;
    ledger_check_leases(ledger);
    const char *worker;
    json_t *pulse, *row;
    size_t i;
    json_object_foreach (pulses, worker, pulse) {
        sweep->seconds = fmax(sweep->seconds, number_at(pulse, "at"));
        json_array_foreach (json_object_get(pulse, "trials"), i, row) {
            Trial *trial = trial_in(ledger, row);
            if (trial && !trial->facts && trial->began == whole_at(row, "began"))
                take_description(trial, row);
        }
    }
    conclude(ledger);
}

bool ledger_catch_up(Ledger *ledger, GError **error)
{
    if (!ledger_read(ledger, G_MAXINT, error))
        return false;
    ledger_watch(ledger);
    return ledger_read(ledger, G_MAXINT, error); /* the last words of a worker that has just left */
}

/* ---- Opening ---- */

Ledger *ledger_open(const Workspace *workspace, const char *name, GError **error)
{
    g_autofree char *path = sweep_file(workspace, name, SWEEP_RECORD);
    json_auto_t *record = load_json(path, error);
    if (!record)
        return NULL;
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.sweep = {.name = g_strdup(name),
                                 .trials = g_ptr_array_new_with_free_func(trial_free),
                                 .finals = g_ptr_array_new_with_free_func(trial_free),
                                 .running = g_ptr_array_new()},
                       .workspace = workspace,
                       .started = g_strdup(text_at(record, "started")),
                       .searching = true};
    g_autoptr(GError) cause = NULL;
    if (!(ledger->definition = definition_restore(json_object_get(record, "definition"),
                                                  json_object_get(record, "defaults"), &cause)) ||
        !effort_change(&ledger->effort, json_object_get(record, "effort"), &cause))
        return (void)FAIL(error, "%s is damaged: %s", path, cause->message), NULL;
    definition_name(ledger->definition, name);
    ledger->sweep.definition = ledger->definition->json;
    ledger->sweep.space = ledger->definition->space;
    conclude(ledger);
    ledger->log = log_open(workspace, name, error);
    return ledger->log ? g_steal_pointer(&ledger) : NULL;
}

Ledger *ledger_load(const Workspace *workspace, const char *name, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_open(workspace, name, error);
    return ledger && ledger_catch_up(ledger, error) ? g_steal_pointer(&ledger) : NULL;
}

void ledger_close(Ledger *ledger)
{
    g_free(ledger->sweep.name);
    json_decref(ledger->sweep.data);
    g_ptr_array_unref(ledger->sweep.trials);
    g_ptr_array_unref(ledger->sweep.finals);
    g_ptr_array_unref(ledger->sweep.running);
    g_clear_pointer(&ledger->definition, definition_free);
    g_clear_pointer(&ledger->log, log_close);
    g_clear_pointer(&ledger->naming, trial_free);
    g_free(ledger->started);
    json_decref(ledger->finalists);
    json_decref(ledger->outcome);
    g_free(ledger);
}
