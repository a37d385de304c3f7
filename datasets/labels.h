/* Labels, however they were typed. */
#pragma once

#include "datasets/unicode.h"

/* Replaces `out` with the label's one spelling: trimmed, folded, without a final full stop, and
 * 5 for 5.0, 5,0 or +5. */
void label_normalise(GString *out, const char *label);

/* Whether a normalised label is what spreadsheets and data frames write for a missing value; or
 * a number. */
bool label_is_missing(const char *label);
bool label_is_number(const char *label);

/* Whether a cell is the caption of a spreadsheet's row of sums. */
bool label_is_total(const char *cell);

/* Natural order: negative, neutral, positive; against, none, favor; 1, 2, 10; then the alphabet. */
int label_compare(const char *a, const char *b);

/* 1 for a word on the positive side of that order, -1 for one on the negative side, and else 0. */
int label_polarity(const char *label);
