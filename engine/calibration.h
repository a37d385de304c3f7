/* Makes probabilities mean what they say, by temperature scaling: Guo, Pleiss, Sun and Weinberger,
 * "On Calibration of Modern Neural Networks" (ICML 2017). It never changes the likeliest label. */
#pragma once

#include "engine/corpus.h"

/* Fills in p = softmax(logits / temperature), and returns -log p[label], or 0 for NO_LABEL. */
float calibration_apply(const float *logits, int labels, float temperature, int label, float *p);

/* The temperature that makes the corpus's labels likeliest, given `labels` logits for each sample.
 * Every sample counts alike, whatever weight its label had in training. */
float calibration_fit(const float *logits, int labels, const Corpus *corpus);
