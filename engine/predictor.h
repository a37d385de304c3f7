/* A model with its weights at one moment. Immutable and counted: a run hands these out as it
 * trains, and all inference uses one, so nothing waits for training and nothing disturbs it. */
#pragma once

#include "engine/model.h"
#include "engine/weights.h"

typedef struct Predictor {
    Model *model;
    Weights **members; /* several are an ensemble, whose log-probabilities are averaged */
    int count;
    float temperature;
    struct Predictor *lender; /* of the model and the members; or NULL */
    atomic_int references;
} Predictor;

/* With weights of zero for each of the model's members. It takes its own reference to `model`. */
Predictor *predictor_new(Model *model, const Backend *backend, GError **error);
Predictor *predictor_copy(const Predictor *predictor, const Backend *backend, GError **error);

/* Only the members that did not learn from dev: what every dev score and answer comes from. */
Predictor *predictor_held_out(const Predictor *predictor);

Predictor *predictor_ref(Predictor *predictor);
void predictor_unref(Predictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Predictor, predictor_unref)

/* Whether its probabilities are just those of one network. */
static inline bool predictor_is_plain(const Predictor *predictor)
{
    return predictor->count == 1 && predictor->temperature == 1;
}

/* Why the model cannot answer this example, as a new string; or NULL if it can. */
char *predictor_objection(const Predictor *predictor, const Example *example);

/* {label: probability}. */
json_t *predictor_probabilities(const Predictor *predictor, const float *probabilities);

typedef enum { METHOD_ATTENTION, METHOD_LEAVE_ONE_OUT, METHOD_INTEGRATED, METHOD_COUNT } Method;

/* "attention", "leave-one-out", "integrated-gradients", and then NULL. */
extern const char *const method_names[METHOD_COUNT + 1];

/* What an explanation is to hold. All zero is plain attention. */
typedef struct {
    Method method;
    bool parts;
} Inquiry;

/* For each Example of the array, an object with "text", "aspect", "label", "probabilities",
 * "words", "term" ([first word, count] or null), "unknown" (words), "attention" (by hop, then word)
 * and the "method". If that is attention and the model has none, it is "saliency" instead, and
 * "attention" holds each word's share of |gradient . input| for the label.
 *
 * The other methods add "effects": by word, how much of the label's probability is owed to it,
 * which is negative for a word that counts against, and null for one that was not tried. Integrated
 * gradients add the "baseline", the probability from which their effects start, and by how much
 * their total "missed" the probability.
 *
 * With parts, "parts" has an object for each hop, of lists by word:
 *     "scores"    as learned
 *     "shares"    {name: list}, which add up to the scores; for a Tensor's slices, or Holo's halves
 *     "distance"  the distance term, if there is one; the attention is softmax(scores + distance)
 *     "alone"     with it, softmax(scores)
 *
 * An ensemble gives the mean of its members' attention, parts and trust.
 *
 * A model with a lexicon adds its "paths": [{"words": [first, count], "pmi" (the bin, -2 to 2, or
 * null), "manual" (-1 to 1, or null), "trust" (0 to 1)}]. */
json_t *predictor_explain(const Predictor *predictor, const GArray *examples, Inquiry inquiry,
                          GError **error);
