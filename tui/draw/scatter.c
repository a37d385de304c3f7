#include "tui/draw/scatter.h"

#include "tui/draw/plot.h"

#include <math.h>

typedef struct {
    uint8_t dots;
    const Dot *top;
} Spot;

typedef struct {
    Canvas area;
    Axis x, y;
    bool sparse; /* each dot has room to be a bullet, which shows from the back of a hall */
    Spot *spots; /* one for each cell */
} Field;

static int column_of(const Field *field, const Dot *dot)
{
    return axis_place(&field->x, dot->x, field->area.width * 2);
}

static int row_of(const Field *field, const Dot *dot)
{
    int rows = field->area.height;
    if (field->sparse && dot->trial)
        return 4 * (rows - 1 - axis_place(&field->y, dot->y, rows));
    return plot_row(field->area, &field->y, dot->y);
}

static void light(Field *field, int x, int y, const Dot *dot)
{
    Spot *spot = &field->spots[y / 4 * field->area.width + x / 2];
    /* A cell has one colour, so the line, which has no trial, clears the dots from its path. */
    bool clears = spot->top && spot->top->trial && !dot->trial;
    *spot = (Spot){(clears ? 0 : spot->dots) | plot_bit(x, y), dot};
}

static void light_dots(Field *field, const GArray *dots)
{
    for (guint i = 0; i < dots->len; i++) {
        const Dot *dot = &g_array_index(dots, Dot, i);
        light(field, column_of(field, dot), row_of(field, dot), dot);
    }
}

static void light_steps(Field *field, const GArray *steps)
{
    for (guint i = 0; i < steps->len; i++) {
        const Dot *corner = &g_array_index(steps, Dot, i);
        bool last = i + 1 == steps->len;
        int end = last ? field->area.width * 2 - 1 : column_of(field, corner + 1);
        for (int x = column_of(field, corner); x <= end; x++)
            light(field, x, row_of(field, corner), corner);
        for (int y = row_of(field, corner); !last && y > row_of(field, corner + 1); y--)
            light(field, end, y, corner);
    }
}

static gunichar bullet(const Scatter *scatter, const Dot *dot)
{
    return isinf(dot->y) ? U'×' : dot->y < scatter->least ? U'↓' : U'•';
}

static void draw_marked(const Field *field, const GArray *dots, DotKind kind, Pen pen,
                        gunichar glyph)
{
    for (guint i = 0; i < dots->len; i++) {
        const Dot *dot = &g_array_index(dots, Dot, i);
        if (dot->kind == kind)
            canvas_put(field->area, column_of(field, dot) / 2, row_of(field, dot) / 4, pen, glyph);
    }
}

void draw_scatter(Canvas canvas, const Scatter *scatter, DotVisitor *visit, void *data)
{
    if (canvas.height < 3 + PLOT_FOOT)
        return;
    Field field = {.x = scatter->x, .y = scatter_y_axis(scatter, canvas.height - PLOT_FOOT)};
    Canvas area = field.area = plot_y_axis(canvas, &field.y);
    if (!area.width)
        return;
    Tick ticks[MOST_TICKS];
    plot_x_axis(canvas, area, &field.x, ticks, scatter_ticks(scatter, area.width, ticks),
                scatter->name);

    int cells = area.width * area.height;
    g_autofree Spot *spots = field.spots = g_new0(Spot, cells);
    bool sparse = field.sparse = (int)scatter->dots->len <= cells;
    if (sparse)
        light_steps(&field, scatter->steps);
    light_dots(&field, scatter->dots);
    if (!sparse)
        light_steps(&field, scatter->steps);
    for (int i = 0; i < cells; i++) {
        const Dot *top = spots[i].top;
        if (!top)
            continue;
        Canvas cell = canvas_part(area, i % area.width, i / area.width, 1, 1);
        gunichar braille = BRAILLE + spots[i].dots;
        canvas_put(cell, 0, 0, top->ink, sparse && top->trial ? bullet(scatter, top) : braille);
        if (top->trial)
            visit(cell, top->trial, data);
    }
    draw_marked(&field, scatter->dots, DOT_BEST, INK_TEXT | BOLD, U'★');
    draw_marked(&field, scatter->dots, DOT_CHOSEN, INK_DEV | BOLD, U'●');
}
