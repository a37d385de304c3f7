/* Waiting for a file to be saved. It looks, rather than listens, so it works over NFS and with
 * editors that rename a new file into place. */
#pragma once

#include "sessions/workbench.h"
#include "sessions/workspace.h"

/* The job is done once the file is there, has another stamp than `before`, and has stopped
 * changing; or with an error when it is cancelled. */
Job *watch_file(Workbench *workbench, const char *path, Stamp before);
