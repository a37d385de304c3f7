/* What a command shows: a list of figures, which know nothing of where they will be drawn. */
#pragma once

#include "sessions/figures/chart.h"
#include "sessions/figures/heat.h"
#include "sessions/figures/matrix.h"
#include "sessions/figures/tabular.h"

typedef enum {
    FIGURE_TEXT,
    FIGURE_COMMAND,
    FIGURE_CHART,
    FIGURE_MATRIX,
    FIGURE_HEAT,
    FIGURE_TABLE
} FigureKind;

typedef struct {
    FigureKind kind;
    Ink ink; /* of a text */
    union {
        char *text; /* or a shell command */
        Chart *chart;
        Matrix *matrix;
        Heat *heat;
        Tabular *table;
    };
} Figure;

typedef GArray Figures; /* of Figure */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figures, g_array_unref)

Figures *figures_new(void);

/* The list takes what the figure points to. */
void figures_add(Figures *figures, Figure figure);
void figures_say(Figures *figures, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a table, and returns it to be filled. */
Tabular *figures_table(Figures *figures, const char *headings, bool prose);

static inline Figure *figures_at(const Figures *figures, guint index)
{
    return &g_array_index(figures, Figure, index);
}
