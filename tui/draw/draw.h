/* Figures on a canvas. Those that return a number flow: they use the canvas's width and as many
 * rows as they need, and return how many that was. The others fill the canvas. */
#pragma once

#include "sessions/figures/figure.h"
#include "tui/draw/canvas.h"

int draw_figure(Canvas canvas, const Figure *figure);
int draw_figures(Canvas canvas, const Figures *figures);
int draw_command(Canvas canvas, const char *text);

/* Where the curves went, for the mouse; of no width if there was no room. */
typedef struct {
    Canvas area;
    Axis x;
} Plotted;

Plotted draw_chart(Canvas canvas, const Chart *chart);

/* Under a row with its title and legend. */
void draw_titled_chart(Canvas canvas, const Chart *chart);

/* On the first row, ending before `end`; left out if it would reach back past `start`. */
void draw_legend(Canvas canvas, int start, int end, const Chart *chart);

/* Cells grow to use the room there is. */
void draw_matrix(Canvas canvas, const Matrix *matrix);

/* The same, telling `visit` where each cell in sight went. */
typedef void CellVisitor(Canvas cell, int row, int column, void *data);
void draw_matrix_cells(Canvas canvas, const Matrix *matrix, CellVisitor *visit, void *data);

int draw_matrix_least_width(const Matrix *matrix);

/* Of prior paths: only those that lean one way; the neutral ones too; and their trust as well,
 * where it fits. */
typedef enum { DETAIL_POLAR, DETAIL_ALL, DETAIL_FULL } PathDetail;

/* Of a row's labels: the likeliest; as many as fit beside its lines; or the five likeliest. */
typedef enum { VERDICTS_ONE, VERDICTS_BESIDE, VERDICTS_ALL } VerdictDetail;

typedef struct {
    int gap; /* blank rows between aspects */
    PathDetail paths;
    VerdictDetail verdicts;
    bool steady; /* the words keep their place whichever aspect is shown */

    /* Unless it is NULL, this is told where each word in sight went. */
    void (*on_word)(Canvas area, const HeatRow *row, int word, void *data);
    void *data;
} HeatStyle;

int draw_heat(Canvas canvas, const Heat *heat, HeatStyle style);

/* On one row, with a space at each end. Returns its width, which is 0 for shades without colour. */
int draw_heat_key(Canvas canvas, const HeatKey *key);

/* Rows that do not wrap lie at their own index, below the headings. */
int draw_table(Canvas canvas, const Tabular *table);
int draw_table_width(const Tabular *table);

enum { TABLE_GAP = 2 };

/* In a table that has `room` columns of the screen. */
int draw_table_column_width(const Tabular *table, int column, int room);

/* How far a run or a job is, on one row. */
void draw_run_progress(Canvas canvas, const Run *run);
void draw_job_progress(Canvas canvas, const char *name, const Job *job);
