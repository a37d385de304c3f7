/* Workers as the tasks of a Slurm job array. They join the sweep as any worker does, so its leases
 * cover whatever Slurm does to them; this only submits, follows, renews and cancels the array. */
#pragma once

#include "sessions/sweep/worker.h"

/* Reads "backend" and what goes with it. `request` is set to a new one (see slurm_request.h), or to
 * NULL for no Slurm. `resumed` is NULL, or a sweep that keeps what it last asked of Slurm. */
bool slurm_choose(json_t *given, const Workspace *workspace, const char *resumed, json_t **request,
                  GError **error);

/* Whether `given` itself speaks of Slurm. */
bool slurm_is_asked(json_t *given);

/* For the sweep on show: while it seems queued, a job asks each minute whether it still is. */
void slurm_check_now_and_then(Workbench *workbench, Ledger *ledger);

/* For a sweep that is about to be removed: a job cancels its array. */
void slurm_abandon(Workbench *workbench, const char *sweep);

/* The rest is for a job's thread. */

/* Submits workers that run `command`, unless the sweep has an array of that very request. If it
 * `waits`, that is until the sweep is over, and cancelling it cancels what it submitted. */
bool slurm_launch(const Shift *shift, json_t *request, char **command, bool waits,
                  Progress *progress, GError **error);

/* For any worker, as it leaves. If the sweep is over, pending tasks are cancelled. A task that was
 * `interrupted` by the warning of its time limit asks for more. */
void slurm_leave(const Shift *shift, Ledger *ledger, bool interrupted);

/* If the sweep seems queued, asks whether it still is, and brings the ledger up to date. */
void slurm_check(Ledger *ledger, Progress *progress);
