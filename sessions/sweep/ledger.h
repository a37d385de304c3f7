/* A sweep as its events leave it. Every reader of the same turns has the same ledger, but for which
 * workers it finds alive. One thread at a time may use one.
 *
 * Each event has "is", its kind, and "at", the sweep's clock.
 *   effort     "effort": see effort_to_json(). It lifts a stop, and a new budget reopens the search
 *   stop
 *   data       "data": what the first worker read
 *   start      "trial", "fresh", and for a new trial "settings". Trial 0 is naming the winner
 *   end        "trial", "fresh", "began" (its start's turn), "state", "score", "curve", "seconds"
 *              and "facts". The state "waiting" hands the trial back
 *   finalists  "trials", best first, and how many fresh "seeds" each is to have */
#pragma once

#include "sessions/sweep.h"
#include "sessions/sweep/definition.h"
#include "sessions/sweep/log.h"

typedef struct Ledger {
    Sweep sweep;
    const Workspace *workspace;
    Definition *definition;
    Log *log;
    char *started; /* ISO 8601 */
    Effort effort;
    bool stopped, searching, queued;
    int64_t ask_slurm_at; /* for a workbench that shows it */
    int lost;             /* events that could not be read */

    json_t *finalists; /* the last such event, or NULL */
    guint judged;      /* how many trials there were then */
    Trial *naming;     /* trial 0 for those finalists, once it has started */
    json_t *outcome;   /* the last, which may be of an earlier budget; or NULL */

    /* Told of each search trial as it starts and as it ends. */
    void (*observer)(const Trial *trial, void *data);
    void *observer_data;
} Ledger;

/* It has read no event yet. A missing sweep is a G_FILE_ERROR that is_missing(). */
Ledger *ledger_open(const Workspace *workspace, const char *name, GError **error);
void ledger_close(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_close)

/* The same, read to the end, and with its workers counted. */
Ledger *ledger_load(const Workspace *workspace, const char *name, GError **error);

/* Reads on, by at most that many events. */
bool ledger_read(Ledger *ledger, int most, GError **error);

/* As log_write(), but it takes the event, and reads on afterwards. */
bool ledger_write(Ledger *ledger, json_t *event, double clock, GError **error);

/* Finds which trials have lost their workers. */
void ledger_check_leases(Ledger *ledger);

/* That, and counts the workers, and takes the running trials' curves from their pulses. */
void ledger_watch(Ledger *ledger);

/* Reads to the end, and watches. */
bool ledger_catch_up(Ledger *ledger, GError **error);

/* NULL if it has not started. */
Trial *ledger_trial(const Ledger *ledger, int number, int fresh);

static inline bool ledger_is_over(const Ledger *ledger)
{
    return ledger->stopped || ledger->sweep.outcome;
}

/* Adds "curve", "score" and "seconds" to an event or to a row of a pulse. */
void trial_describe(const Trial *trial, json_t *object);

/* value.c. The value that sweep.h describes; without "trials" and the outcome's bulk if `brief`. */
json_t *ledger_value(const Ledger *ledger, bool brief);

/* An object whose keys are the runs that an outcome, which may be NULL, kept. */
json_t *outcome_runs(json_t *outcome);

/* Whether the run of that name is one that the sweep kept, and not a later namesake. */
bool sweep_made_run(const Workspace *workspace, const char *sweep, const char *run);
