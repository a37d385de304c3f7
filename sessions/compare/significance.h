/* Whether two models that answered the same examples differ by more than chance. Both tests are
 * two-sided, and say nothing of how much another seed would change either model. */
#pragma once

#include "engine/scores.h"

/* So many examples of one gold label got these two different answers. */
typedef struct {
    int gold, predicted[2];
    int64_t count;
} Dispute;

/* The paired randomisation test of F1: the share of 10,000 rounds, in each of which every example's
 * two answers are swapped or not by a coin, whose difference is at least as large as that of
 * `scores`. The coin has a fixed seed. */
double significance_of_f1(Scores *const scores[2], const Dispute *disputes, int count);

/* McNemar's exact test of accuracy, from how many examples each alone got right. */
double significance_of_accuracy(int64_t first, int64_t second);
