#include "tui/draw/draw.h"

enum { CHART_WIDTH = 72, CHART_HEIGHT = 11, MATRIX_ROOM = 10 };

void draw_titled_chart(Canvas canvas, const Chart *chart)
{
    draw_legend(canvas, canvas_text(canvas, 0, 0, BOLD, chart->title), canvas.width, chart);
    draw_chart(canvas_part(canvas, 0, 1, canvas.width, canvas.height - 1), chart);
}

static int flow_chart(Canvas canvas, const Chart *chart)
{
    draw_titled_chart(canvas_part(canvas, 0, 0, MIN(canvas.width, CHART_WIDTH), CHART_HEIGHT),
                      chart);
    return CHART_HEIGHT;
}

static int flow_matrix(Canvas canvas, const Matrix *matrix)
{
    int width = draw_matrix_least_width(matrix) + MATRIX_ROOM + 2 * matrix->size;
    draw_matrix(canvas_part(canvas, 0, 0, MIN(canvas.width, width), matrix->size + 1), matrix);
    return matrix->size + 1;
}

int draw_figure(Canvas canvas, const Figure *figure)
{
    switch (figure->kind) {
    case FIGURE_TEXT: return canvas_paragraph(canvas, figure->ink, figure->text);
    case FIGURE_COMMAND: return draw_command(canvas, figure->text);
    case FIGURE_CHART: return flow_chart(canvas, figure->chart);
    case FIGURE_MATRIX: return flow_matrix(canvas, figure->matrix);
    case FIGURE_HEAT: return draw_heat(canvas, figure->heat, (HeatStyle){.paths = DETAIL_ALL});
    case FIGURE_TABLE: return draw_table(canvas, figure->table);
    }
    return 0;
}

int draw_figures(Canvas canvas, const Figures *figures)
{
    int y = 0;
    for (guint i = 0; i < figures->len; i++)
        y += draw_figure(canvas_from(canvas, 0, y), figures_at(figures, i));
    return y;
}
