/* Counts by reason, as a JSON object. */
#pragma once

#include <jansson.h>

void tally_add(json_t *tally, const char *reason, json_int_t count);

/* Adds all of `other`, which may be NULL, and returns how many that was. */
json_int_t tally_merge(json_t *tally, json_t *other);

/* "91 (conflict), 3 (empty text)"; empty if there are none. */
char *tally_text(json_t *tally);
