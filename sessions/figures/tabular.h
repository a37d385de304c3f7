/* Rows of text under headings. */
#pragma once

#include "sessions/figures/palette.h"

#include <glib.h>

typedef struct {
    char *text;
    Ink ink;
} TabularCell;

typedef struct {
    int columns;
    bool *numeric; /* for each column: aligned to the right */
    bool headed;   /* whether any heading has text */
    bool prose; /* when room is short the last column wraps; otherwise last columns are dropped */
    GArray *cells; /* of TabularCell, row by row; row 0 is the headings */
} Tabular;

/* Headings are parted by '|'; one that starts with '>' is numeric: "run|>dev F1". */
Tabular *tabular_new(const char *headings, bool prose);
void tabular_free(Tabular *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tabular, tabular_free)

/* Before any row: one more column, whose heading may be a user's text; or several, as above. */
void tabular_add_column(Tabular *table, const char *heading, bool numeric);
void tabular_add_columns(Tabular *table, const char *headings);

/* Adds the next cell, starting a row when the last is full. */
void tabular_add(Tabular *table, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Replaces a heading, with a text that may be a user's. */
void tabular_head(Tabular *table, int column, Ink ink, const char *text);

/* Fills what is left of the last row with blanks. */
void tabular_end_row(Tabular *table);

int tabular_rows(const Tabular *table); /* with the headings */
const TabularCell *tabular_cell(const Tabular *table, int row, int column);
