/* One process's work on a sweep: a lane, which is a thread, for each job, and the job's own thread
 * to keep their lease and the time. It ends when the sweep has finished or been stopped. */
#pragma once

#include "sessions/cores.h"
#include "sessions/sweep/ledger.h"

/* Nothing here may change or go until the work is done. */
typedef struct {
    Workbench *workbench; /* only to post notes to */
    const Workspace *workspace;
    char *name;
    Cores *cores;
    Callback *objective; /* or NULL */
    int jobs;            /* 0 leaves it to the sweep */
} Shift;

/* Each note starts with the sweep's name. Any thread may call these. */
void shift_note(const Shift *shift, const char *format, ...) G_GNUC_PRINTF(2, 3);
void shift_note_leader(const Shift *shift, const Trial *leader);

/* Cancelling hands its trials back, for any worker to start again. */
bool worker_work(const Shift *shift, Progress *progress, GError **error);

/* Only reads the data, to find now what would fail workers that start later and elsewhere. */
bool worker_check(const Shift *shift, Progress *progress, GError **error);
