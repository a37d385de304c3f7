/* Text for an audience, with a little of Markdown: paragraphs with blank lines between, "- " items,
 * *emphasis* and `code`. A line that ends in a backslash is not joined to the next. */
#pragma once

#include "tui/draw/canvas.h"

typedef struct {
    Pen pen;
    bool centred;
    int air; /* 0 for no blank rows; 1 for one between paragraphs; 2, between items too */
} ProseStyle;

/* Returns the number of rows. */
int draw_prose(Canvas canvas, const char *text, ProseStyle style);
