/* How much each dimension matters to the score. */
#pragma once

#include "sessions/search/space.h"

enum { IMPORTANCE_LEAST = 8 }; /* trials, below which it would be guesswork */

/* Fills `shares`, one for each dimension, which sum to at most 1. It is false with too few trials,
 * or if all scored the same. */
bool importance_estimate(const Space *space, const Point *points, const double *scores, int count,
                         double *shares);
