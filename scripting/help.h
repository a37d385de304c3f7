/* Help and the reference page, read from the tables of commands, settings and keys. */
#pragma once

#include "sessions/figures/figure.h"

GStrv help_all_topics(void);

/* {"usage", "text", "example", "commands", "options", "settings", "keys"}, each where it
 * applies. A NULL topic gives the overview; "reference" and "man" give those pages as text. */
json_t *help_on(const char *topic, GError **error);

void help_report(json_t *help, Figures *figures);
