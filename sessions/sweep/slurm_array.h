/* The job array that a sweep last gave to Slurm. It is kept in the sweep's folder, so that any
 * process can follow or cancel it:
 *
 *   slurm/array.json    "job", its "name", the "user", and the "request" (see slurm_request.h)
 *   slurm/JOB.json      once that job has ended; with "error" if it died with work left to do
 *   slurm/JOB_TASK.log  what a worker printed
 *   slurm/worker.sh     the batch script, which is the same for every sweep
 *
 * Only loading is for the main thread: the rest waits for the controller. */
#pragma once

#include "datasets/progress.h"
#include "sessions/workspace.h"

typedef struct {
    char *folder; /* slurm/ */
    json_t *record;
    const char *job; /* within that */
    json_t *end;     /* NULL until it is known to have ended */
    char *waiting;   /* Slurm's reason, if at the last look all its tasks were pending */
} SlurmArray;

/* NULL if the sweep has never had one. */
SlurmArray *slurm_array_load(const Workspace *workspace, const char *sweep);
void slurm_array_free(SlurmArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlurmArray, slurm_array_free)

/* Whether it has one that is not known to have ended. */
bool slurm_array_is_live(const Workspace *workspace, const char *sweep);

/* {"job", "logs", "ended", "error"} and the request. */
json_t *slurm_array_value(const SlurmArray *array);

/* Each task runs `command`. After a failure, nothing is left in the queue. */
SlurmArray *slurm_array_submit(const Workspace *workspace, const char *sweep, json_t *request,
                               char **command, Progress *progress, GError **error);

/* Asks the controller, and ends the array if it has no task left. */
bool slurm_array_look(SlurmArray *array, Progress *progress, GError **error);

bool slurm_array_cancel(SlurmArray *array, GError **error);

/* The tasks that have not started, when the sweep is over: the rest leave by themselves. */
bool slurm_array_dismiss(SlurmArray *array, GError **error);

/* The task that this process is, such as 12_3; or NULL if it is none of this array's. */
char *slurm_array_own_task(const SlurmArray *array);
