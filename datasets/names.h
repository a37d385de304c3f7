/* Lists of names, each ending with NULL. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Where `name`, which may be NULL, stands in the list; or -1. */
int names_index(const char *const *names, const char *name);

/* The candidate that `typed` is most likely a slip for, or NULL if none is close. */
const char *nearest_name(const char *typed, const char *const *candidates);

json_t *names_to_json(GStrv names);
GStrv names_from_json(json_t *array);
