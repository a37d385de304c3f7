/* The part of a heat figure that lies under its words: DAG-LSTM's prior paths. */
#pragma once

#include "tui/draw/draw.h"

/* From the first, up to but not including the second. */
typedef struct {
    int from, to;
} Stretch;

/* Draws the paths of one line's `words`, and returns the rows used. `places` has the columns of
 * each of the row's words. */
int draw_lattice(Canvas canvas, const HeatRow *row, const Stretch *places, Stretch words,
                 PathDetail detail);
