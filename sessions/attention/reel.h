/* A run's weights at moments of its training, rebuilt in the background and thinned to fit in
 * memory. */
#pragma once

#include "engine/predictor.h"
#include "sessions/run.h"

typedef struct {
    double epoch;
    Predictor *predictor;
} Moment;

typedef struct {
    Run *run;
    GArray *moments; /* of Moment, in order */
    size_t budget;   /* in bytes; the first moment and the last two are kept whatever it is */
    bool wanted;     /* while it is not, no more are rebuilt */
    char *caveat;    /* why there will be no more, or why they are not exact; or NULL */

    LoopCall *changed; /* called after each new moment, and on a failure */
    void *data;
    Job *job; /* while one is being rebuilt */
    struct Replay *replay;
    Moment next;
    bool yielding; /* to runs that are training */
} Reel;

Reel *reel_new(Run *run, LoopCall *changed, void *data);
void reel_free(Reel *reel);

/* Rebuilds the moments that the run has passed, if it has not done so. */
void reel_wind(Reel *reel);

/* The last moment that is not after `epoch`; with no predictor if there is none yet. */
Moment reel_at(const Reel *reel, double epoch);
