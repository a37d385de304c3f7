/* Holding examples out for development. Both ways depend on the examples and the seed alone, keep
 * the order within each part, and append to `kept` and `held`, which are arrays of Example. */
#pragma once

#include "datasets/dataset.h"

/* Holds out `share` of the texts, stratified by label; no text lands on both sides. */
void split_by_text(const Dataset *dataset, double share, uint32_t seed, GArray *kept, GArray *held);

/* Holds out `count` examples at random, as the DyMemNN paper does. */
void split_at_random(const Dataset *dataset, int count, uint32_t seed, GArray *kept, GArray *held);

/* A new array of each example's fold, from 0. The folds are stratified by label, differ in size by
 * at most one text, and share none. */
guint *split_into_folds(const Dataset *dataset, guint count, uint32_t seed);
