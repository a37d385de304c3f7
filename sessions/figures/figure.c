#include "sessions/figures/figure.h"

static void clear_figure(void *data)
{
    Figure *figure = data;
    switch (figure->kind) {
    case FIGURE_COMMAND:
    case FIGURE_TEXT: g_free(figure->text); break;
    case FIGURE_CHART: chart_free(figure->chart); break;
    case FIGURE_MATRIX: matrix_free(figure->matrix); break;
    case FIGURE_HEAT: heat_free(figure->heat); break;
    case FIGURE_TABLE: tabular_free(figure->table); break;
    }
}

Figures *figures_new(void)
{
    Figures *figures = g_array_new(false, false, sizeof(Figure));
    g_array_set_clear_func(figures, clear_figure);
    return figures;
}

void figures_add(Figures *figures, Figure figure)
{
    g_array_append_val(figures, figure);
}

void figures_say(Figures *figures, Ink ink, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    figures_add(figures, (Figure){FIGURE_TEXT, ink, .text = g_strdup_vprintf(format, values)});
    va_end(values);
}

Tabular *figures_table(Figures *figures, const char *headings, bool prose)
{
    Tabular *table = tabular_new(headings, prose);
    figures_add(figures, (Figure){FIGURE_TABLE, .table = table});
    return table;
}
