/* A run's own thread: it prepares, trains until the dev score stops rising, scores the best epoch
 * on the test file, and saves. */
#pragma once

#include "sessions/cores.h"
#include "sessions/mailbox.h"
#include "sessions/workspace.h"

/* Nothing here may change or go until the job is done. */
typedef struct {
    Settings *settings; /* named, with its files located */
    json_t *summary;    /* the thread's own copy */
    const Workspace *workspace;
    Cores *cores;
    Mailbox *mailbox;
} Assignment;

/* A JobWork on an Assignment, whose value is the summary. Cancelling the job stops the run, which
 * is then saved like any other. A run that fails before its first report leaves no folder. */
json_t *training_work(void *assignment, Progress *progress, GError **error);
