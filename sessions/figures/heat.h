/* Sentences coloured by attention, one for each aspect, as in Table 7 of the paper. */
#pragma once

#include "sessions/figures/palette.h"

#include <glib.h>
#include <jansson.h>

typedef struct {
    const char *text;
    bool term, unknown;
} HeatWord;

typedef struct {
    const char *label;
    double probability;
} Verdict;

typedef struct {
    const char *aspect; /* "" for a whole text */
    bool pinned;
    int word_count, hop_count, verdict_count;
    HeatWord *words;
    double *weights;   /* hop_count × word_count */
    double *scales;    /* for each hop, the weight that earns the deepest shade */
    Verdict *verdicts; /* the likeliest first */
} HeatRow;

typedef struct {
    json_t *source; /* which owns the strings */
    int row_count, hop_count;
    HeatRow *rows;
} Heat;

/* From the value of `explain`, which must not change afterwards. */
Heat *heat_new(json_t *explained);
void heat_free(Heat *heat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heat, heat_free)

/* Hops count from 0. A hop that the row does not have has no weights and no shades. */
double heat_weight(const HeatRow *row, int hop, int word);
Ink heat_ink(const HeatRow *row, int hop, int word);
