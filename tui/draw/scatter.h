#pragma once

#include "sessions/figures/scatter.h"
#include "tui/draw/canvas.h"

/* Told of each cell that has dots, and of the trial whose dot is on top there. */
typedef void DotVisitor(Canvas cell, int trial, void *data);

void draw_scatter(Canvas canvas, const Scatter *scatter, DotVisitor *visit, void *data);
