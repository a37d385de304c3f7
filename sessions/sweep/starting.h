/* What tune.c needs of starting.c. */
#pragma once

#include "sessions/sweep.h"

/* As sweep_start(). One with no name gets `stem` and a number. */
Job *sweep_start_as(Workbench *workbench, const char *stem, json_t *given, Callback *objective,
                    GError **error);
