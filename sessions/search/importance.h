/* How much each dimension matters: functional ANOVA on a model of the scores, as in Hutter, Hoos
 * and Leyton-Brown, "An Efficient Approach for Assessing Hyperparameter Importance" (2014), but
 * with the search's own surrogate for their forest. It speaks of the whole space, wherever trials
 * crowd. */
#pragma once

#include "sessions/search/search.h"

/* Fills `shares`, one for each dimension, which sum to 1. It is false with too few scored trials,
 * or if all scored the same. It takes some milliseconds. */
bool importance_estimate(const Search *search, double *shares);
