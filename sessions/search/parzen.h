/* The Parzen estimators of TPE (Bergstra et al., "Algorithms for Hyper-Parameter Optimization",
 * 2011), multivariate as in Falkner, Klein and Hutter's BOHB (2018): one density round the good
 * trials, and one round the rest. Private to this folder. */
#pragma once

#include "sessions/search/history.h"

/* A draw from the good trials' density. */
void parzen_draw(const Space *space, const Evidence *evidence, Dice *dice, Place *place);

/* That density over the rest's. */
double parzen_ratio(const Space *space, const Evidence *evidence, const Place *place);
