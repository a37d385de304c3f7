/* A heat figure as grids of styled cells, which is all that its three writers need to know. */
#pragma once

#include "sessions/figures/heat.h"

typedef enum {
    STYLE_BOLD = 1,
    STYLE_UNDERLINE = 2,
    STYLE_ITALIC = 4,
    STYLE_PATH = 8,   /* small, under a rule in its ink */
    STYLE_NUMBER = 16 /* its number follows its text, in small type */
} PlateStyle;

typedef struct {
    const char *text; /* in NFC, and short enough for any page; NULL for an empty cell */
    HeatNumber number;
    Ink ink;
    unsigned style;
} PlateCell;

/* A panel's columns are these, then its words, and then its verdicts. */
enum { PLATE_ASPECT, PLATE_RUN, PLATE_LINE, PLATE_LABELS };
enum { PLATE_VERDICT, PLATE_OTHERS, PLATE_VERDICTS };

/* One sentence. If its words do not fit across, they go on below, with the labels again. */
typedef struct {
    int lines, words;
    GArray *cells; /* of PlateCell, by line */
    GArray *opens; /* of bool, by line: it has a gap above */
} Panel;

typedef struct {
    const Heat *heat;
    Theme theme;
    int panel_count;
    Panel *panels;
    GPtrArray *notes; /* why some models have no answer */
    GStringChunk *strings;
} Plate;

/* `heat` must outlive it. */
Plate *plate_new(const Heat *heat, Theme theme);
void plate_free(Plate *plate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plate, plate_free)

static inline int panel_columns(const Panel *panel)
{
    return PLATE_LABELS + panel->words + PLATE_VERDICTS;
}

static inline PlateCell *panel_cell(const Panel *panel, int line, int column)
{
    return &g_array_index(panel->cells, PlateCell, line * panel_columns(panel) + column);
}

/* With the page's colours wherever the ink has none. */
Paint plate_paint(const Plate *plate, Ink ink);

/* Each appends a whole file. SVG and HTML stand alone; LaTeX's is a fragment to \input. */
void plate_write_svg(const Plate *plate, GString *out);
void plate_write_html(const Plate *plate, GString *out);
void plate_write_latex(const Plate *plate, GString *out);
