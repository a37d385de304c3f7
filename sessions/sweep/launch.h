/* The one place where a sweep's workers are started. */
#pragma once

#include "sessions/sweep/worker.h"

typedef enum {
    VENUE_HERE,     /* as threads of this process, until the sweep ends */
    VENUE_DETACHED, /* as a process that outlives this one; it returns once that is at work */
} Venue;

/* Reads "detach". */
bool launch_choose(json_t *given, Venue *venue, GError **error);

/* On a job's thread. */
bool launch_workers(Venue venue, const Shift *shift, Progress *progress, GError **error);
