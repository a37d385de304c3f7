/* Waiting, on a job's thread, for a sweep on which only other processes work. */
#pragma once

#include "sessions/sweep/worker.h"

/* It tells of progress as a worker would, until the sweep is over. It fails, with the reason, when
 * the sweep has no worker and Slurm has none to come. Cancelling ends only the waiting. */
bool follow_sweep(const Shift *shift, Progress *progress, GError **error);
