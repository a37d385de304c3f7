/* Getting a deck's models ready: each is found on its shelf or trained, and read into memory. */
#pragma once

#include "sessions/workbench.h"

/* `models` is [{"name", "at" (its place in the deck, for errors), and "settings" or "from"}], with
 * paths relative to `folder`. `runs` gets a Run for each, in order, which is of use once the job is
 * done. The value is [{"name", "trained" (just now), "f1" (on dev)}]. Progress is reported on
 * `whole`. */
Job *cast_gather(Workbench *workbench, json_t *models, const char *folder, GPtrArray *runs,
                 Job *whole);

/* Trains a model of the cast over again, to take about `seconds` and end as it did before. */
Run *cast_replay(Workbench *workbench, const Run *model, double seconds, GError **error);
