/* Everything is drawn once, on a grid of cells, which ncurses or the plain printer then shows. Text
 * enters only through here, where control characters and broken UTF-8 are made harmless. */
#pragma once

#include "sessions/figures/palette.h"

#include <glib.h>

/* An Ink, and any of these. */
typedef unsigned Pen;
enum { PEN_INK = 0xff, BOLD = 1 << 8, UNDERLINE = 1 << 9, ITALIC = 1 << 10, REVERSE = 1 << 11 };

enum { CELL_GLYPHS = 3 };

typedef struct {
    gunichar glyphs[CELL_GLYPHS]; /* a character and its accents; none in a wide one's right half */
    Pen pen;
} GridCell;

typedef struct {
    int width, height;
    bool plain;  /* it will be shown without colour, so figures must say it some other way */
    bool dashed; /* curves need more than their colours to tell them apart */
    GridCell *cells;
    int reach; /* how many columns have been drawn in, on rows out of sight too */
} Grid;

Grid *grid_new(int width, int height, bool plain);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

static inline GridCell *grid_row(const Grid *grid, int y)
{
    return grid->cells + (size_t)y * grid->width;
}

/* A rectangle of a grid, with its own origin. What falls outside it or its parents is not drawn. */
typedef struct {
    Grid *grid;
    int x, y, width, height;
    int top, bottom, right; /* the clip, in the grid's terms */
} Canvas;

Canvas canvas_of(Grid *grid);
Canvas canvas_part(Canvas canvas, int x, int y, int width, int height);

/* All that lies to the right of x and below y, however far down; y may be negative, to scroll. */
Canvas canvas_from(Canvas canvas, int x, int y);

/* Takes rows off the bottom of `canvas`. */
Canvas canvas_cut_bottom(Canvas *canvas, int rows);

/* As wide, but showing nothing: drawing on it measures. */
Canvas canvas_hidden(Canvas canvas);

void canvas_put(Canvas canvas, int x, int y, Pen pen, gunichar glyph);
void canvas_fill(Canvas canvas, int x, int y, int count, Pen pen, gunichar glyph);

/* Each returns the column after the text. What does not fit in `width` ends in an ellipsis. */
int canvas_text(Canvas canvas, int x, int y, Pen pen, const char *text);
int canvas_fit(Canvas canvas, int x, int y, int width, Pen pen, const char *text);
int canvas_print(Canvas canvas, int x, int y, Pen pen, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Ends just before column `end`, and returns where it starts. */
int canvas_right(Canvas canvas, int end, int y, Pen pen, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* Wraps at spaces and newlines. Returns the number of rows. */
int canvas_paragraph(Canvas canvas, Pen pen, const char *text);

/* A line of `width` cells, lit for `fraction` of its length. */
void canvas_bar(Canvas canvas, int x, int y, int width, Pen pen, double fraction);

/* Makes the first row bold; and if it is `chosen`, gives its plain text the accent. */
void canvas_emphasise(Canvas canvas, bool chosen);

/* Draws a rounded frame with a title, and returns the inside, less a margin at each side. */
Canvas canvas_frame(Canvas canvas, const char *title);

/* In columns. */
int text_width(const char *text);

/* The bytes of the longest start of `text` that fits in `width` columns; at least one character,
 * with its accents. */
int text_prefix(const char *text, int width);

/* The text as a canvas would show it, for a line that goes straight to a stream. */
char *text_clean(const char *text);
