/* Help as a man page, in roff. */
#pragma once

#include <glib.h>
#include <jansson.h>

GString *man_begin(const char *synopsis, const char *description);

/* `help` is as help_on() gives it. With no heading, it goes on the section before. */
void man_write_section(GString *page, const char *heading, json_t *help);

void man_end(GString *page);
