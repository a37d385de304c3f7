/* A run's own thread: it waits its turn, prepares, goes on from the run's checkpoint if there is
 * one, trains until the dev score stops rising, scores the best epoch on test, and saves. */
#pragma once

#include "sessions/callback.h"
#include "sessions/cores.h"
#include "sessions/mailbox.h"
#include "sessions/workspace.h"

/* Nothing here may change or go until the job is done. */
typedef struct {
    Settings *settings; /* those that it starts with: named, with its files located */
    json_t *summary;    /* the thread's own copy of the run's record */
    const Workspace *workspace;
    Cores *cores;
    Mailbox *mailbox;
    Callback *on_epoch; /* or NULL */

    /* For a new fork, its parent's weights, or else the file that has them. */
    Predictor *parent;
    char *parent_file;
} Assignment;

/* A JobWork on an Assignment, whose value is the record. Cancelling the job and waking the mailbox
 * stops the run, which is then saved like any other. A run that fails before its first step sends
 * no summary, and writes over nothing. */
json_t *training_work(void *data, Progress *progress, GError **error);
