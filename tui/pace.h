/* Spaces out the frames that nobody asked for, so that a live screen of any size stays smooth over
 * a slow line: the more a frame changes, the longer the next one waits. */
#pragma once

#include "tui/draw/canvas.h"

/* How long to wait once `after` has replaced `before`, a grid of its size; for NULL, the least. */
int pace_rest_ms(const Grid *before, const Grid *after);
