/* A worker's insides, shared by the files that implement worker.h. */
#pragma once

#include "sessions/sweep/pantry.h"
#include "sessions/sweep/plan.h"
#include "sessions/sweep/worker.h"

#include <pthread.h>

typedef struct Crew Crew;

/* Why a lane's progress has been cancelled. */
typedef enum {
    CUT_NONE,
    CUT_SHORT, /* it is pruned or out of time, and its best score so far stands */
    CUT_OFF,   /* the worker is leaving, or another has taken the trial over */
} Cut;

typedef struct {
    Crew *crew;
    pthread_t thread;
    Progress progress;
    bool busy;
    Trial trial; /* its own copy, which the ledger gets when it ends */
    double began;
    Cut cut;
} Lane;

/* The lock covers the ledger, the plan, `failure`, and each lane but for its progress. */
struct Crew {
    const Shift *shift;
    const Definition *definition;
    Ledger *ledger;
    Plan *plan;
    Pantry *pantry;         /* NULL for an objective */
    const Backend *backend; /* likewise */
    Lane *lanes;
    int jobs;  /* how many lanes have started */
    int seats; /* how many trials of all sweeps may compute beside ours; 0 if ours need no core */
    double origin; /* the monotonic time at which the sweep's clock was 0 */
    int failures;  /* of trials, so far noted */
    unsigned pulses;

    pthread_mutex_t lock;
    pthread_cond_t changed, parted; /* for idle lanes, and for the job's thread */
    atomic_bool leaving;
    bool gone;       /* every lane has ended */
    GError *failure; /* what made it leave */
};

/* worker.c. Both need the lock. */
double crew_clock(Crew *crew);
void crew_leave(Crew *crew, GError *failure); /* which it takes, and may be NULL */

/* lane.c */
void *lane_work(void *data);        /* a Lane */
void lane_cut(Lane *lane, Cut cut); /* with the lock */

/* Whether the lane's trial is still its own; with the lock. */
bool lane_holds_lease(const Lane *lane);

/* attempt.c: runs the lane's trial, and gives it its score and facts. A trial that fails has an
 * "error" among those; `error` is for what should end the worker, such as a full disk. */
bool attempt_run(Lane *lane, GError **error);

/* Where the finalist's run that began in that turn is saved. */
char *attempt_folder(const Crew *crew, int began);

/* naming.c: the same for trial 0. It ranks the finalists, scores the winner on test, and keeps
 * models; its facts are the outcome. Any worker may do it again from the start. */
bool naming_run(Lane *lane, GError **error);
