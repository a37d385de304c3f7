/* What has been said in the workbench. It keeps figures, not rows, so it reflows at any width. */
#pragma once

#include "tui/draw/draw.h"

typedef struct Log Log;

Log *log_new(void);
void log_free(Log *log);

/* Adds the first `count` of the figures, which it shares. */
void log_add(Log *log, Figures *figures, guint count);
void log_say(Log *log, Ink ink, const char *text);

/* Adds a line that was typed, after its prompt. */
void log_echo(Log *log, const char *prompt, const char *line);

/* Asks for room to show all since the last echo, from its top, until the next echo or release. */
void log_hold(Log *log);
void log_release(Log *log);

/* How many entries there have ever been. */
uint64_t log_length(const Log *log);

/* The last entry, if it is an error and came after the log had that length; or NULL. */
const char *log_error_since(const Log *log, uint64_t length);

/* Goes up with every change. */
uint64_t log_revision(const Log *log);

/* The rows that it would like at this canvas's width; G_MAXINT while it is scrolled back. */
int log_wanted_rows(Log *log, Canvas canvas);

/* Draws the end of the log, after scrolling by `pages`. Returns how many rows lie below. */
int log_draw(Log *log, Canvas canvas, int pages);

/* Draws the last echo and all after it, from the top, but nothing from before the log had that
 * length. Returns the rows that this needs, counting no further than it takes to overflow. */
int log_draw_answer(Log *log, Canvas canvas, uint64_t length);
