/* The value of `errors` as figures, and the parts that its view shares. */
#pragma once

#include "sessions/figures/figure.h"

void report_errors(json_t *value, Figures *figures);

/* Such as "12 mistakes" or "3 neutral taken for positive". Either label may be NULL, for any. */
char *report_cell_title(long count, const char *gold, const char *predicted);

/* Slices side by side. With `aspects`, there is a column for what an aspect-blind answer gets. */
Tabular *report_slices_new(bool aspects, bool brief);

typedef struct {
    long examples;
    double f1, accuracy, blind;
} SliceScores;

void report_slices_add(Tabular *table, Ink ink, const char *name, SliceScores scores);
