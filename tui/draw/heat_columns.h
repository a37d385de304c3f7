/* Where the parts of a heat figure go across the page, and the texts that decide it. */
#pragma once

#include "tui/draw/lattice.h"

enum { GUTTER = 2 };

/* Widths, from left to right, each with its gutter. */
typedef struct {
    int pin, aspect, run, label, words, verdict, bar;
    bool headings;  /* aspects stand above their rows, for want of room beside them */
    bool shortened; /* labels are cut to their first letters, for the same reason */
} Columns;

/* With `steady`, the words stay where they are whichever aspect is shown. */
Columns columns_measure(Canvas canvas, const Heat *heat, bool steady);

/* The columns of each of the block's words, wrapped at `width`. */
Stretch *place_words(Canvas canvas, const Heat *heat, const HeatBlock *block, int width);

/* Without colour the term is bracketed, and a word that would be shaded carries its weight. */
char *word_text(Canvas canvas, const Heat *heat, const HeatRow *row, const HeatLine *line,
                int index);

/* Among terms, a row of another task says what it is about. */
char *aspect_text(const Heat *heat, const HeatRow *row);

char *verdict_text(const Columns *columns, const Verdict *verdict);

static inline bool has_numbers_below(Canvas canvas, const Heat *heat)
{
    return heat->options.numbers && !canvas.grid->plain;
}
