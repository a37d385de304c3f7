/* One training run as the main thread knows it, live or loaded from the workspace. Front ends read
 * these fields and change none; the workbench owns every Run until it closes. */
#pragma once

#include "engine/settings.h"
#include "sessions/job.h"

typedef enum {
    RUN_PREPARING, /* reading data and vectors: job_progress() says how far */
    RUN_TRAINING,
    RUN_PAUSED,
    RUN_FINISHED,
    RUN_STOPPED,    /* by its user; it keeps its best model */
    RUN_FAILED,     /* it keeps its best model, if it had one */
    RUN_UNFINISHED, /* another process is training it, or was killed while it did */
} RunState;

/* "preparing", "training" and so on. */
extern const char *const run_state_names[];

typedef enum { CURVE_TRAIN_LOSS, CURVE_DEV_LOSS, CURVE_TRAIN_F1, CURVE_DEV_F1, CURVE_COUNT } Curve;

typedef struct {
    double epoch; /* fractional */
    double value;
} CurvePoint;

typedef struct {
    char *name;
    RunState state;
    Settings *settings;
    Job *job; /* while this process trains it, else NULL; its value is `summary` */

    /* What `train --json` prints. Keys appear as they become known:
     *   from the start  "run", "state", "settings", "started" (ISO 8601)
     *   once prepared   "source" (a short name for the data), "measure" ("macro-F1"), "parameters",
     *                   "examples": {"train", "dev", "test"}, "skipped": {reason: count},
     *                   "coverage" (percent of training tokens with vectors; null without vectors)
     *   each epoch      "epochs", "epoch_s", "best_epoch", "dev" (the best epoch's scores)
     *   at the end      "test" (scores or null), "seconds", and "error" if it failed
     * Scores are {"f1", "precision", "recall", "accuracy", "loss", "measure", "examples", "labels":
     * [name], "confusion": [[count]], "per_label": [{"f1", "precision", "recall", "support"}],
     * "majority": {"label", "f1", "accuracy"}}. */
    json_t *summary;

    GArray *curves[CURVE_COUNT]; /* of CurvePoint; a saved run's are read when it is selected */
    json_t *scores;              /* on dev: the latest while it trains, then the best; or NULL */
    double epoch;                /* how far it is, fractional */
    double examples_per_s, seconds_left;
    int threads; /* the cores it is using */

    struct RunLink *link; /* private to sessions/ */
} Run;

static inline bool run_is_live(const Run *run)
{
    return run->state <= RUN_PAUSED;
}
