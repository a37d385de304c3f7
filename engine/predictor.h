/* A model with its weights at one moment. Immutable and counted: a run hands these out as it
 * trains, and all inference uses one, so nothing waits for training and nothing disturbs it. */
#pragma once

#include "engine/model.h"
#include "engine/weights.h"

typedef struct {
    Model *model;
    Weights *weights;
    atomic_int references;
} Predictor;

/* It takes `weights`, and its own reference to `model`. */
Predictor *predictor_new(Model *model, Weights *weights);
Predictor *predictor_ref(Predictor *predictor);
void predictor_unref(Predictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Predictor, predictor_unref)

/* Why the model cannot answer this example, as a new string; or NULL if it can. */
char *predictor_objection(const Predictor *predictor, const Example *example);

/* {label: probability}. */
json_t *predictor_probabilities(const Predictor *predictor, const float *probabilities);

/* For each Example of the array, an object with "text", "aspect", "label", "probabilities",
 * "words", "term" ([first word, count] or null), "unknown" (words), "attention" (by hop, then word)
 * and its "method". That is "attention", or for a model with none, "saliency": each word's share of
 * |gradient . input| for the label. A model with a lexicon adds its "paths": [{"words": [first,
 * count], "pmi" (the bin, -2 to 2, or null), "manual" (-1 to 1, or null), "trust" (0 to 1)}]. */
json_t *predictor_explain(const Predictor *predictor, const GArray *examples, GError **error);
