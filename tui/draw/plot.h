/* What charts and scatters share: axes round an area of braille characters, each of which is 2 dots
 * wide and 4 high. */
#pragma once

#include "sessions/figures/axis.h"
#include "tui/draw/canvas.h"

enum { BRAILLE = 0x2800, PLOT_FOOT = 2 /* rows, for the x axis and its labels */ };

static inline uint8_t plot_bit(int x, int y)
{
    return (const uint8_t[4][2]){{1, 8}, {2, 16}, {4, 32}, {64, 128}}[y % 4][x % 2];
}

/* The row of dots at which a value lies. */
int plot_row(Canvas area, const Axis *y, double value);

/* Draws the y axis, and returns the area that it leaves; of no width if there is no room. */
Canvas plot_y_axis(Canvas canvas, const Axis *y);

/* Draws the x axis under that area. `name` may be NULL. */
void plot_x_axis(Canvas canvas, Canvas area, const Axis *x, const Tick *ticks, int count,
                 const char *name);
