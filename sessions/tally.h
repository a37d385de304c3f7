/* Counts by reason, as a JSON object. */
#pragma once

#include <jansson.h>

void tally_add(json_t *tally, const char *reason, json_int_t count);

/* "91 (conflict), 3 (empty text)"; empty if there are none. */
char *tally_text(json_t *tally);
