/* The Errors view, and its parts. */
#pragma once

#include "tui/panels/panels.h"

void panel_errors(Canvas canvas, Scene *scene);

/* The chosen cell's examples. The browser must have a review. */
void panel_examples(Canvas canvas, Scene *scene);

/* As canvas_fit(), but it cuts the middle, since many labels tend to start alike. */
int panel_label(Canvas canvas, int x, int width, Pen pen, const char *label);

/* A matrix whose cells open their examples when clicked, with one of them marked as chosen. */
void panel_matrix(Canvas canvas, const Scene *scene, const Matrix *matrix, ConfusionCell chosen);
