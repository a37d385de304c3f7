/* Sentences coloured word by word, as in Table 7 of the paper. A figure has a block for each
 * sentence, a block a row for each aspect and run, and a row a line for each hop or part:
 *
 *     place    holo-1   hop 1   Nice place but the burgers were awful   positive 0.91
 *                       hop 2   Nice place but the burgers were awful
 *              memnn-2  hop 1   Nice place but the burgers were awful   negative 0.55
 *
 * The order, the labels, the inks and the legend are decided here. The terminal and the exporters
 * only place them, giving a word the same columns throughout its block. */
#pragma once

#include "sessions/figures/heat_paths.h"

enum { LAST_HOP = -1, EVERY_HOP = -2 };

typedef struct {
    int hop;      /* from 0, or one of the above; a model with fewer hops shows its last */
    bool parts;   /* under each hop, the "parts" of explanations that have them */
    bool numbers; /* whoever places the words is to put heat_number() with each */
    bool terse; /* and to save room: no blank rows, and without colour only heavy words numbered */
} HeatOptions;

typedef struct {
    const char *text;
    bool term, unknown;
} HeatWord;

#define HEAT_UNKNOWN_MARK "°"

typedef struct {
    const char *label;
    double probability;
} Verdict;

typedef struct {
    const char *label; /* such as "hop 2" or "slice 1"; "" where there is nothing to tell apart */
    bool part;         /* of the last line above that is not one */
    bool is_signed;
    double *values; /* by word; NAN for one that the model did not read */
    Ink *inks;      /* by word: a shade, or INK_TEXT */
} HeatLine;

typedef struct {
    json_t *source; /* its explanation */
    const char *text;
    const char *objection; /* why the model has no answer, and the row no shades or verdicts */
    const char *aspect;    /* "" for a whole text */
    const char *run;       /* "" if the figure has only one */
    bool same_aspect;      /* as the row above in its block, so it need not be named again */
    bool pinned;
    int word_count, line_count, verdict_count, path_count;
    HeatWord *words;
    HeatLine *lines;   /* at least one */
    Verdict *verdicts; /* the likeliest first */
    HeatPath *paths;   /* the greatest effect first; they go under the last line */
} HeatRow;

/* Rows with the same words: by aspect, and then by run, each in the order of first appearance. */
typedef struct {
    const HeatRow *rows;
    int row_count, word_count;
} HeatBlock;

/* One entry of the legend, which reads: `before`, a swatch of each ink, `after`. */
typedef struct {
    const char *before, *after; /* either may be "" */
    int ink_count;              /* 0 for the key to a mark */
    Ink inks[2 * SHADES + 1];
} HeatKey;

enum { HEAT_KEYS_MOST = 5 };

typedef struct {
    json_t *source; /* which, with `strings`, owns the strings */
    GStringChunk *strings;
    HeatOptions options;
    const char *title; /* such as "attention · hop 2 of 2" or "leave-one-out" */
    int row_count, block_count, key_count;
    int hop_count; /* the most that any of its models has, shown or not */
    HeatRow *rows; /* of all the blocks, in order */
    HeatBlock *blocks;
    HeatKey keys[HEAT_KEYS_MOST];
    bool saliency; /* some weights are not attention */
    bool has_paths, has_unknown;
} Heat;

/* From a list of predictor_explain()'s objects, which must not change afterwards. Each may also
 * have a "run", which is any name for its model, and an "epoch", and be "pinned"; or it may have an
 * "objection" in place of an answer. */
Heat *heat_new(json_t *explained, HeatOptions options);
void heat_free(Heat *heat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heat, heat_free)

/* A word's value as text, such as "0.42" or "-0.07". */
typedef struct {
    char text[12];
} HeatNumber;
HeatNumber heat_number(const HeatLine *line, int word);
