/* Titles in large capitals, built of half blocks. */
#pragma once

#include "tui/draw/canvas.h"

/* Draws the text with dots of `scale` columns, wrapped at spaces and newlines, and returns the
 * number of rows. It draws nothing, and gives 0, if a word is too wide or a letter cannot be
 * shown. */
int draw_banner(Canvas canvas, Pen pen, const char *text, int scale, bool centred);
