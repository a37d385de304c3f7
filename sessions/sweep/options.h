/* A sweep's options, which come typed from Lua and as strings from a command line. Each leaves its
 * result alone if the option is not given, and fails with a usage error. */
#pragma once

#include "datasets/error.h"

#include <jansson.h>

bool option_whole(json_t *given, const char *name, int least, int most, int *number,
                  GError **error);

/* Such as 90, 90s, 5m, 1.5h or 2d. */
bool option_seconds(json_t *given, const char *name, double *seconds, GError **error);

/* `choices` ends with NULL. */
bool option_choice(json_t *given, const char *name, const char *const *choices, int *index,
                   GError **error);
