/* What two models say of the same examples: an array with, for each example, an object as
 * survey_row() gives it, and "predicted": [the first's label, the second's]. Any thread may call
 * these. */
#pragma once

#include "datasets/dataset.h"
#include "engine/predictor.h"

/* One run's file of answers on dev, in which "predicted" is its label alone. */
json_t *answers_read(const char *path, const char *name, GError **error);

/* From two runs' files of answers on dev; an error unless their examples are the same. */
json_t *answers_saved(char *const paths[2], const char *const names[2], GError **error);

/* On those of a file's examples whose label both models know. */
json_t *answers_fresh(const Predictor *const predictors[2], const Dataset *file, int cores,
                      GError **error);
