/* Labels, however they were typed. */
#pragma once

#include "datasets/unicode.h"

/* Replaces `out` with the label's one spelling: trimmed, folded, without a final full stop, and
 * 5 for 5.0 or +5. */
void label_normalise(GString *out, const char *label);

/* Natural order: negative, neutral, positive; against, none, favor; 1, 2, 10; then the alphabet. */
int label_compare(const char *a, const char *b);
