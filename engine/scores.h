/* A confusion matrix, and the scores that follow from it, in percent. */
#pragma once

#include "engine/formulas.h"
#include "engine/model.h"

typedef struct {
    const Model *model; /* borrowed, for its labels */
    GStrv scored;       /* borrowed: the labels that the F1 is the mean of; NULL for all */
    int64_t examples;
    double loss;     /* summed */
    int64_t count[]; /* [gold * labels + predicted] */
} Scores;

Scores *scores_new(const Model *model, GStrv scored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scores, g_free)

void scores_add(Scores *scores, int gold, const float *probabilities, float loss);

/* The mean F1 of the scored labels, leaving out any that was neither given nor predicted. */
double scores_f1(const Scores *scores);
double scores_mean_loss(const Scores *scores);

/* What scores_f1() is called. */
const char *scores_measure(GStrv scored);

/* {"f1", "precision", "recall", "accuracy", "loss", "measure", "examples", "labels", "confusion",
 * "per_label", "majority"}; the last is what always answering the commonest scored label would
 * score. With "scored", the F1 is the mean of only those labels. */
json_t *scores_to_json(const Scores *scores);
