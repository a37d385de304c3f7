/* Asynchronous successive halving, after Li et al., "A System for Massively Parallel Hyperparameter
 * Tuning" (MLSys 2020), in the form that stops trials rather than pausing them. At each rung, an
 * epoch, a trial goes on only if it is among the best third of those that have come so far. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Asha Asha;

Asha *asha_new(void);
void asha_free(Asha *asha);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Asha, asha_free)

/* Whether trials are compared at the end of this epoch, counted from 1. */
bool asha_is_rung(int epoch);

/* Sets or replaces a trial's best score up to an epoch. Any epoch but a rung is ignored. */
void asha_tell(Asha *asha, int number, int epoch, double score);

/* Whether a trial with this best score should stop at this epoch, told or not. */
bool asha_stops(const Asha *asha, int number, int epoch, double score);
