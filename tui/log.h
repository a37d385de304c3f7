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

/* Goes up with every change. */
uint64_t log_revision(const Log *log);

/* The rows that it would like at this canvas's width; G_MAXINT while it is scrolled back. */
int log_wanted_rows(Log *log, Canvas canvas);

/* Draws the end of the log, after scrolling by `pages`. Returns how many rows lie below. */
int log_draw(Log *log, Canvas canvas, int pages);
