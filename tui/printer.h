/* Figures and values as plain lines for a stream, with ANSI colours when it is a terminal. */
#pragma once

#include "sessions/figures/figure.h"
#include "tui/look.h"

#include <stdio.h>

/* Appends a row, without trailing blanks or a newline. */
void print_row(GString *out, const Look *look, const Grid *grid, int y);

void print_figures(FILE *stream, ThemeChoice theme, const Figures *figures);

/* On one line. */
void print_json(FILE *stream, const json_t *value);

/* A message for stderr, on one line, whatever it holds. */
void print_note(const char *prefix, const char *message);
