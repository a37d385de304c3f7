/* The writers of exports. Each appends to a string, and any thread may call it. */
#pragma once

#include "sessions/figures/figure.h"

#define SVG_FONT "Helvetica, Arial, sans-serif"

/* The opening tag and the ground. `type` is the font's size. */
void svg_open(GString *out, int width, int height, int type, Rgb ground);

/* One above another, in the light palette. */
void svg_write_charts(Chart *const *charts, int count, GString *out);
void svg_write_matrix(const Matrix *matrix, const char *title, GString *out);

/* A row for each recorded point: run, metric, epoch, step, value. */
void curves_write_csv(Run *const *runs, int count, GString *out);

/* A TensorBoard event file. */
void curves_write_events(const Run *run, GString *out);

/* Users' text stays text in each. LaTeX's is a tabular environment with booktabs' rules. */
void table_write_csv(const Tabular *table, GString *out);
void table_write_markdown(const Tabular *table, GString *out);
void table_write_latex(const Tabular *table, GString *out);

/* For the manual: the cells are Markdown already, and those in INK_ACCENT are code. */
void table_write_manual(const Tabular *table, GString *out);

/* Users' text, as the content of an element of SVG or HTML, or as text of Markdown or LaTeX. */
void markdown_escape_into(GString *out, const char *text);
void escape_xml(GString *out, const char *text);
void escape_latex(GString *out, const char *text);
