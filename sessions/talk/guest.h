/* A talk's models: runs that have a shelf of their own, talks/KEY/ in the workspace, and so stay
 * out of the list of runs. KEY is a hash of all that decides what training gives. A model trains on
 * a shelf with a passing name, which is renamed once it has finished, so no two processes meet. */
#pragma once

#include "sessions/workbench.h"

/* The settings as `train` would resolve them, but with paths relative to `folder`. */
Settings *guest_settings(Workbench *workbench, const char *name, json_t *given, const char *folder,
                         GError **error);

char *guest_key(const Settings *settings);

/* The finished model that is kept under the key, with its curves; or NULL. */
Run *guest_open(Workbench *workbench, const char *name, const char *key);

void guest_discard(Workbench *workbench, const char *key);

/* Trains one, to be opened under `key` once its job is done; with NULL, only to be watched. Either
 * way, the Run that this returns is then of no more use. */
Run *guest_train(Workbench *workbench, const Settings *settings, const char *key, GError **error);

/* A run of the workspace, or an exported model, under another name. */
Run *guest_borrow(Workbench *workbench, const char *name, const char *source, const char *folder,
                  GError **error);

/* Reads its weights, which stay in memory until it is dismissed. */
Job *guest_load(Run *run);

/* From now on workbench_find() knows these, and no others, by any name that no run has. */
void guests_seat(Workbench *workbench, GPtrArray *runs);

/* Ends the use of those that are not seated. */
void guests_dismiss(Workbench *workbench, const GPtrArray *runs);

/* Deletes the shelves that no talk has used for a long time. */
void guests_prune(Workbench *workbench);
