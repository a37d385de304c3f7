/* Where the parts of a heat figure go across the page, and the texts that decide it. */
#pragma once

#include "tui/draw/lattice.h"

enum { GUTTER = 2, OTHERS_MOST = 2 };

/* Widths, from left to right, each with its gutter. The others are the less likely labels, where
 * they follow on the same line. */
typedef struct {
    int pin, aspect, run, label, words, verdict, bar, others;
    bool headings; /* aspects stand above their rows, for want of room beside them */
    bool tight; /* for the same reason gutters are narrow, and labels cut to their first letters */
    bool terms, aspects; /* whether any row has one */
} Columns;

Columns columns_measure(Canvas canvas, const Heat *heat, HeatStyle style);

/* The columns of each of the block's words, wrapped at `width`. */
Stretch *place_words(Canvas canvas, const Heat *heat, const HeatBlock *block, int width);

/* Without colour the term is bracketed, and a word that would be shaded carries its weight. */
char *word_text(Canvas canvas, const Heat *heat, const HeatRow *row, const HeatLine *line,
                int index);

Pen word_pen(const HeatRow *row, const HeatLine *line, int index);

/* Among terms, a row of another task says what it is about. */
char *aspect_text(const Columns *columns, const HeatRow *row);

/* The first letters of its label. */
char *verdict_short(const Verdict *verdict);

static inline int gutter_of(const Columns *columns)
{
    return GUTTER - columns->tight;
}

static inline bool has_numbers_below(Canvas canvas, const Heat *heat)
{
    return heat->options.numbers && !canvas.grid->plain;
}
