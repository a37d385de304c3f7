/* Spaces out the frames that nobody asked for, so that a live screen of any size stays smooth over
 * a slow line: the more a frame changes, the longer the next one waits. */
#pragma once

#include "tui/draw/canvas.h"

typedef struct {
    Grid *last;
    int rest_ms; /* from the last frame to the next */
} Pace;

/* Notes a frame that is about to be shown. One that the user caused delays nothing. */
void pace_frame(Pace *pace, const Grid *grid, bool asked_for);
void pace_clear(Pace *pace);
