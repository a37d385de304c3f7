/* How much of a label's probability each word accounts for, found by running changed copies of its
 * text together. */
#pragma once

#include "engine/inference.h"

/* One sample's. The caller gives the label and its probability, and owns the array. */
typedef struct {
    int label;
    float probability;
    float baseline; /* for integrated gradients: the probability with every vector at zero */
    float missed;   /* and how far the baseline and the effects fall short of the probability */
    float *by_word; /* zeros at first; then NAN for a word that was not tried */
} Effects;

/* `effects` has an entry for each sample of the corpus.
 *
 * Leaving a word out makes it the unknown word, and drops the prior paths over it. So the others
 * keep their places and their distances from the term, whose own words are not tried. In a long
 * text, only the words with the largest gradient . input are. */
bool effects_leave_one_out(const Predictor *predictor, const Corpus *corpus, Effects *effects,
                           GError **error);

/* After Sundararajan, Taly and Yan, "Axiomatic Attribution for Deep Networks" (ICML 2017), along
 * the line from zero to the text's word vectors. The aspect and the prior paths stay as they are.
 * The effects add up to the probability less the baseline, unless the model changes its mind too
 * abruptly for the steps that a text of this length is allowed. */
bool effects_integrate(const Predictor *predictor, const Corpus *corpus, Effects *effects,
                       GError **error);

/* In a reply of PURPOSE_SALIENCY: the loss's gradient . input, at one of its TAP_INPUTs. */
double effects_slope(const Reply *reply, int input, int word);
