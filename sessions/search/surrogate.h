/* A small Gaussian process that guesses the score between trials (Rasmussen and Williams, "Gaussian
 * Processes for Machine Learning", 2006). It learns how far each dimension reaches and how noisy
 * the scores are. Private to this folder. */
#pragma once

#include "sessions/search/history.h"

typedef struct Surrogate Surrogate;

/* NULL if the trials' scores do not differ. */
Surrogate *surrogate_new(const Space *space, const Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surrogate, g_free)

/* The likeliest score, and the expected improvement on the best trial, on a scale of its own. */
double surrogate_guess(const Surrogate *surrogate, const Place *place);
double surrogate_promise(const Surrogate *surrogate, const Place *place);
