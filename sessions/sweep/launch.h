/* The one place where a sweep's workers are started. */
#pragma once

#include "sessions/sweep/worker.h"

/* With none of these, they are threads of this process until the sweep ends. */
typedef struct {
    bool detached; /* they outlive this process, which does not wait for the sweep */
    bool watches;  /* none is started, and this process only waits for those that there are */
    json_t *slurm; /* what is asked of Slurm, which the holder frees; or NULL */
} Venue;

static inline bool venue_is_here(Venue venue)
{
    return !venue.detached && !venue.watches && !venue.slurm;
}

/* Reads "detach", "watch" and Slurm's options. `resumed` is as for slurm_choose(). */
bool launch_choose(json_t *given, const Workspace *workspace, const char *resumed, Venue *venue,
                   GError **error);

/* On a job's thread. */
bool launch_workers(Venue venue, const Shift *shift, Progress *progress, GError **error);
