/* Sentences coloured by attention or saliency, one for each aspect, as in Table 7 of the paper; and
 * under them, for a model with a lexicon, its prior paths. */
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

/* A path leads when its prior's size times its trust is among the sentence's few largest. */
typedef enum { PATH_NEUTRAL, PATH_POLAR, PATH_LEADING } PathRank;

typedef struct {
    int first, end; /* words */
    double effect;
    PathRank rank;
    Ink ink;
    char label[24]; /* such as " P+2 M+1 31% " */
} HeatPath;

typedef struct {
    const char *aspect; /* "" for a whole text */
    bool pinned;
    int word_count, hop_count, verdict_count, path_count;
    HeatWord *words;
    double *weights;   /* hop_count × word_count */
    double *scales;    /* for each hop, the weight that earns the deepest shade */
    Verdict *verdicts; /* the likeliest first */
    HeatPath *paths;   /* the greatest effect first */
} HeatRow;

typedef struct {
    json_t *source; /* which owns the strings */
    int row_count, hop_count;
    HeatRow *rows;
    bool saliency; /* the weights are not attention */
    bool has_paths;
} Heat;

/* What the marks of a path mean. */
#define HEAT_PATH_KEY "prior paths: P PMI bin, M manual score, % trust"

/* From the value of `explain`, which must not change afterwards. */
Heat *heat_new(json_t *explained);
void heat_free(Heat *heat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heat, heat_free)

/* Hops count from 0. A hop that the row does not have has no weights and no shades. */
double heat_weight(const HeatRow *row, int hop, int word);
Ink heat_ink(const HeatRow *row, int hop, int word);
