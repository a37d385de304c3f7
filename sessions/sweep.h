/* Sweeps: many trials of some settings, then finalists on fresh seeds, then a winner. A sweep is a
 * folder of the workspace, on which any number of workers act; see sweep/log.h. Everything here
 * belongs to the main thread.
 *
 * A definition is an object with these keys, all optional as given and all present once stored:
 *   "name"
 *   "base"         {setting: value}, which every trial has
 *   "space"        {setting: range}; see search/space.h
 *   "first"        [{setting: value}], the points to try before any other
 *   "search"       "tpe", "random" or "grid"
 *   "prune"        "asha" or "none"
 *   "seed"         fixes the search, the dev set and the trials' seeds
 *   "seeds"        runs to a trial, whose score is their mean; times "folds", if that is above 1
 *   "finalists"    how many of the best trials run again; with 0 the best trial simply wins
 *   "final_seeds"  on how many fresh seeds
 *   "keep"         how many finalists keep their best model as a run; or "seeds", for all of the
 *                  winner's
 *   "objective"    true if a function scores the trials, in place of training
 * Beside it go the budget, "trials" and "time" (in seconds), which may change; and how it is worked
 * on: "jobs", "lease" and "detach". */
#pragma once

#include "sessions/callback.h"
#include "sessions/search/space.h"
#include "sessions/workbench.h"

typedef enum {
    TRIAL_RUNNING,
    TRIAL_WAITING, /* its worker has gone, and the next will start it again */
    TRIAL_FINISHED,
    TRIAL_PRUNED, /* for its scores, or because time ran out */
    TRIAL_FAILED,
} TrialState;

extern const char *const trial_state_names[];

/* A trial, or one of a finalist's runs on a fresh seed. */
typedef struct {
    int number; /* of the trial, from 1 */
    int fresh;  /* which fresh seed, from 1; 0 for the trial itself */
    TrialState state;
    json_t *settings; /* its point: those of the space that apply to it */
    double score;     /* on dev; the best so far while it runs; NAN if it has none */
    GArray *curve;    /* of double: the dev score after each epoch, on its first seed */
    double seconds;
    int attempt;        /* from 1 */
    const char *worker; /* of that attempt */
    json_t *facts;      /* once it has ended: "error", or "epochs" and the like; else NULL */
    int began;          /* the turn in which that attempt did; 0 once it is handed back */
    int handed_back;    /* how many attempts were */
} Trial;

typedef enum {
    SWEEP_SEARCHING,
    SWEEP_FINALS,
    SWEEP_FINISHED,
    SWEEP_STOPPED,     /* by `stop` */
    SWEEP_INTERRUPTED, /* it has no worker */
    SWEEP_QUEUED,      /* it has none yet, or none for now, but Slurm has a job for it */
} SweepState;

extern const char *const sweep_state_names[];

/* Front ends read these fields and change none. */
typedef struct {
    char *name;
    SweepState state;
    json_t *definition;
    const Space *space;
    json_t *data;       /* "source", "measure" and "examples", once they are known; else NULL */
    int most_trials;    /* the budget; 0 is no limit */
    double most_time;   /* likewise */
    double seconds;     /* that it has been worked on */
    int workers;        /* that are alive, in all processes */
    GPtrArray *trials;  /* of Trial, by number; one that has ended never changes again */
    GPtrArray *finals;  /* of Trial: the finalists' runs that have started */
    GPtrArray *running; /* of Trial: those of both that have not ended */
    json_t *outcome;    /* once finished: "best" and "finalists", as in the value below; or NULL */
    bool behind;        /* all this is its past, as more events wait to be read */
    uint64_t revision;  /* goes up whenever any of this changes */
} Sweep;

/* Starts and selects a sweep; or goes on with the one of that name, if it has the same definition.
 * `objective` is NULL, or is called with all the settings and {"trial", "seed"}. Cancelling the job
 * makes this process leave. The value, which `show` and `resume` give too, is
 *   {"sweep", "state", "definition", "data", "budget": {"trials", "time"}, "seconds", "workers",
 *    "started", "tried" (how many trials), "score" (the winner's, or the best so far),
 *    "trials": [{"trial", "state", "settings", "score", "seconds", "attempt", "epochs", "error"}],
 *    "finalists": [{"trial", "settings", "score", "deviation", "trial_score", "run"}], best first
 *    "best": the first of those, with "test": {"mean", "deviation"} and
 *            "seeds": [{"seed", "dev": SCORES, "test": SCORES, "epochs", "epoch_s", "parameters",
 *                       "run"}]}
 * It has the last two once it has finished. A finalist's score is its mean on the fresh seeds, and
 * "run" is there for a model that was kept. A sweep with no name gets `stem` and a number. */
Job *sweep_start(Workbench *workbench, const char *stem, json_t *given, Callback *objective,
                 GError **error);

/* The same, in a space that suits the task of the data. */
Job *sweep_tune(Workbench *workbench, json_t *given, GError **error);

/* Goes on with a sweep, under the budget that `given` has, if any. One that has workers only gets
 * the budget. */
Job *sweep_resume(Workbench *workbench, const char *name, json_t *given, GError **error);

/* Makes this process one more worker, unless it is one or the sweep is stopped. `given` may have
 * "jobs". */
Job *sweep_join(Workbench *workbench, const char *name, json_t *given, GError **error);

/* The job is done when every worker, in any process, has left. */
Job *sweep_stop(Workbench *workbench, const char *name);

/* Selects it too. */
Job *sweep_show(Workbench *workbench, const char *name, GError **error);

/* The value has one for each sweep, oldest first, as far as "score". */
Job *sweep_list(Workbench *workbench);

/* An error if it has workers. */
bool sweep_check_idle(const Workbench *workbench, const char *name, GError **error);

/* Adds the runs that it has kept, and that still have their names, to the keys of `runs`. */
void sweep_kept_runs(const Workbench *workbench, const char *name, json_t *runs);

/* Those runs are for the caller to delete. */
bool sweep_remove(Workbench *workbench, const char *name, GError **error);

/* `name` may be NULL. No run or group has a sweep's name. */
bool sweep_exists(const Workbench *workbench, const char *name);

/* The newest job by which this process works on a sweep, or NULL. `name` may be NULL. */
Job *sweep_job(const Workbench *workbench, const char **name);

/* The names of the workspace's sweeps, sorted. */
GStrv sweep_names(const Workbench *workbench);

/* The sweep that was last started or shown; with a screen and neither, the newest; or NULL. With a
 * screen it is read again four times a second, and workbench_revision() goes up when it changes.
 * The pointer holds until the loop next turns, or a command is given. */
const Sweep *sweep_selected(const Workbench *workbench);
bool sweep_select(Workbench *workbench, const char *name, GError **error);

/* The run that has its winner's model. */
Run *sweep_winner(Workbench *workbench, const char *name, GError **error);

/* The run that has a trial's model, or NULL. */
const char *sweep_run_of(const Sweep *sweep, int trial);
