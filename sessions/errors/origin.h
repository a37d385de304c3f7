/* Where the examples to be graded come from: a file, or a run's dev set. */
#pragma once

#include "sessions/errors/cases.h"
#include "sessions/run.h"

typedef struct Origin Origin;

/* On the main thread. `file` is a path or a name in the catalogue, which is read as the settings in
 * `reading` say; or NULL for dev. */
Origin *origin_new(const Run *run, const char *file, json_t *reading, GError **error);
void origin_free(Origin *origin);

/* On any thread. */
Cases *origin_read(const Origin *origin, const Model *model, Progress *progress, GError **error);
