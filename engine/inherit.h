/* Starting one model from another's weights. */
#pragma once

#include "engine/predictor.h"

/* Overwrites `weights`, which are `model`'s, with the parent's. The two may know different words
 * and categories: a row that the parent lacks stays as it is. Any other difference of shape or of
 * labels is a usage error. */
bool inherit_weights(Weights *weights, const Model *model, int member, const Predictor *parent,
                     GError **error);
