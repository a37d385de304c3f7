/* What a data set is like, as JSON. Shares and scores are in percent. */
#pragma once

#include "datasets/dataset.h"
#include "datasets/vectors.h"

/* {"examples", "task", "labels": {name: count}, "skipped": {reason: count},
 *  "texts", "words",                                   how many different ones
 *  "lengths": {"min", "median", "mean", "p95", "max"}, of those texts, in tokens
 *  "balance": {name: share},
 *  "majority": {"label", "accuracy", "f1"},            of always giving the commonest scored label
 *  "coverage": {"words", "tokens"}}                    that have vectors, if `vectors` is given */
json_t *survey_dataset(const Dataset *dataset, const Vectors *vectors);

/* How many different texts two arrays of Example share, when compared by their tokens. */
int survey_shared(const GArray *examples, const GArray *others);

/* {"text", "aspect", "from", "to", "label"}. Offsets count code points; what is absent is null. */
json_t *survey_row(const Example *example);
