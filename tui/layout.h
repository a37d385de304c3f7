/* Shares the screen among the panels of the current view. */
#pragma once

#include "tui/panels/panels.h"

/* Draws a whole frame, and says where the cursor goes. */
void layout_draw(Canvas canvas, Scene *scene, int *cursor_x, int *cursor_y);
