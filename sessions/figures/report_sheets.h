/* Titled tables with notes, as figures. */
#pragma once

#include "sessions/figures/figure.h"

/* From {"summary", "tables": [{"title", "headings", "rows", "notes", "chart"}]}. Titles are the
 * texts in INK_ACCENT. */
void report_sheets(json_t *value, Figures *figures);
