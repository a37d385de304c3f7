/* The widths of a plate's columns in pixels, and where its panels wrap, for SVG and HTML. No font
 * is at hand, so they are guessed from the kinds of letter, a little generously. */
#pragma once

#include "sessions/export/plate.h"

enum { PLATE_TYPE = 15, PLATE_SMALL_TYPE = 11, PLATE_PADDING = 4 };

/* Of a cell, with its padding; 0 for an empty one. */
int measure_cell(const PlateCell *cell);

/* Of the widest cell; 0 if all are empty. Labels are measured over every panel. */
int measure_column(const Plate *plate, const Panel *panel, int column);

/* The word after the last that fits on the page, from `first` on. The verdicts go beside the first
 * stretch. */
int measure_wrap(const Plate *plate, const Panel *panel, int first);
