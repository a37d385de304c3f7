/* One training run as the main thread knows it, live or loaded from the workspace. Front ends read
 * these fields and change none; the workbench owns every Run until it closes. */
#pragma once

#include "engine/settings.h"
#include "sessions/job.h"

typedef enum {
    RUN_QUEUED,    /* until a core is free */
    RUN_PREPARING, /* reading data and vectors: job_progress() says how far */
    RUN_TRAINING,
    RUN_PAUSED,
    RUN_FINISHED,
    RUN_STOPPED,     /* by its user; it keeps its best model, and can be resumed */
    RUN_FAILED,      /* it keeps its best model, if it had one */
    RUN_INTERRUPTED, /* its process died; it can be resumed */
} RunState;

/* "queued", "preparing" and so on; then NULL. */
extern const char *const run_state_names[];

typedef enum { CURVE_TRAIN_LOSS, CURVE_DEV_LOSS, CURVE_TRAIN_F1, CURVE_DEV_F1, CURVE_COUNT } Curve;

typedef struct {
    double epoch; /* fractional */
    double value;
} CurvePoint;

typedef struct {
    char *name;
    RunState state;
    Settings *settings; /* as they are now; the summary has those that it started with */
    Job *job;           /* while this process trains it, else NULL; its value is `summary` */
    bool paused_here;   /* by this process, rather than on another's order */
    bool removed;       /* it has left the workspace, and workbench_runs() */

    /* What `train --json` prints. Keys appear as they become known:
     *   from the start  "run", "state", "settings", "started" (ISO 8601)
     *   once prepared   "source" (a short name for the data), "measure" ("macro-F1"), "parameters",
     *                   "examples": {"train", "dev", "test"}, "skipped": {reason: count},
     *                   "coverage" (percent of training tokens with vectors; null without vectors)
     *   each epoch      "epochs", "epoch_s", "best_epoch", "dev" (the best epoch's scores)
     *   at the end      "test" (scores or null), "seconds", and "error" if it failed
     *   if it has them  "group" (the name that the runs of one `seeds=N` share), "parent" (the run
     *                   that it was forked from), "notes" (a string), "changes": [{"epoch", "step",
     *                   "settings": {name: value}}] in order, "elsewhere" (the host and process
     *                   that are training it)
     *
     * Scores are as scores_to_json() gives them.
     *
     * A run that has only been listed is brief, until workbench_load(): it has the keys above but
     * "examples" and "skipped", and of its scores only "f1", "accuracy" and "loss". */
    json_t *summary;

    GArray *curves[CURVE_COUNT]; /* of CurvePoint; a saved run's are read by workbench_load() */
    json_t *scores;              /* on dev: the latest while it trains, then the best; or NULL */
    double epoch;                /* how far it is, fractional */
    double examples_per_s, seconds_left;
    int threads; /* the cores it is using */

    struct RunLink *link; /* private to sessions/ */
} Run;

/* A new reference to the job of a run just started; NULL for NULL. */
static inline Job *run_job(const Run *run)
{
    return run ? job_ref(run->job) : NULL;
}

/* In this process or another. */
static inline bool run_is_live(const Run *run)
{
    return run->state <= RUN_PAUSED;
}

static inline bool run_is_elsewhere(const Run *run)
{
    return run_is_live(run) && !run->job;
}
