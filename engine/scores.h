/* A confusion matrix, and the scores that follow from it, in percent. */
#pragma once

#include "engine/formulas.h"
#include "engine/model.h"

enum { CONFIDENCE_BINS = 10 };

typedef struct {
    const Model *model; /* borrowed, for its labels */
    GStrv scored;       /* borrowed: the labels that the F1 is the mean of; NULL for all */
    int64_t examples;
    double loss;   /* summed */
    int64_t rated; /* how many of the examples have their confidence in `overconfidence` */
    double overconfidence[CONFIDENCE_BINS]; /* summed confidence, less the right answers */
    int64_t opposite, opposite_right;       /* of the examples that have Sample.opposite */
    int64_t count[];                        /* [gold * labels + predicted] */
} Scores;

Scores *scores_new(const Model *model, GStrv scored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scores, g_free)

/* Adds an answer: the label alone; or with its probability; or all that there is to know. */
void scores_count(Scores *scores, int gold, int predicted);
void scores_rate(Scores *scores, int gold, int predicted, float confidence);
void scores_add(Scores *scores, const Sample *sample, const float *probabilities, float loss);

/* The mean F1 of the scored labels, leaving out any that was neither given nor predicted. */
double scores_f1(const Scores *scores);
double scores_mean_loss(const Scores *scores);

/* What scores_f1() is called. */
const char *scores_measure(GStrv scored);

/* {"f1", "precision", "recall", "accuracy", "loss", "measure", "examples", "labels", "confusion",
 * "per_label", "majority"}; the last is what always answering the commonest scored label would
 * score. With "scored", the F1 is the mean of only those labels. If every answer was rated,
 * "ece" is the expected calibration error, from 0 to 1. If any sample was so marked, "opposite" has
 * their "accuracy" and "examples". */
json_t *scores_to_json(const Scores *scores);
