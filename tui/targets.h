/* What the mouse can do. Panels leave targets as they draw, and each gives command lines, as keys
 * do. */
#pragma once

#include "tui/draw/draw.h"
#include "tui/input.h"

typedef GArray Targets;

Targets *targets_new(void);

/* A later target lies over an earlier one. */
void targets_add(Targets *targets, Canvas area, Gesture gesture, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

void targets_add_wheel(Targets *targets, Canvas area, const char *up, const char *down);

/* Clicks and drags set the cursor, and the wheel zooms about the pointer. */
void targets_add_chart(Targets *targets, Plotted plotted);

/* The line for a mouse event, or NULL. */
char *targets_line(const Targets *targets, const Event *event);
