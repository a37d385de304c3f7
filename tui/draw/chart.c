#include "tui/draw/draw.h"

#include "sessions/spread.h"
#include "tui/draw/plot.h"

typedef struct {
    Canvas canvas;
    Axis x, y;
    uint8_t *dots, *inks, *layers; /* for each cell */
    Layer layer;                   /* that is being drawn, and its ink */
    Ink ink;
} Plot;

static int dot_row(const Plot *plot, double value)
{
    return plot_row(plot->canvas, &plot->y, value);
}

static int cell_column(const Plot *plot, double epoch)
{
    return axis_place(&plot->x, epoch, plot->canvas.width * 2) / 2;
}

/* ---- Curves ---- */

static void plot_column(Plot *plot, int x, int from, int to)
{
    for (int y = MIN(from, to); y <= MAX(from, to); y++) {
        int cell = y / 4 * plot->canvas.width + x / 2;
        /* A cell has one colour. What is behind gives way, and lines that meet take turns. */
        if (plot->layers[cell] != plot->layer)
            plot->dots[cell] = 0;
        if (!plot->dots[cell] || x / 2 % 3 != plot->inks[cell] % 3)
            plot->inks[cell] = plot->ink;
        plot->dots[cell] |= plot_bit(x, y);
        plot->layers[cell] = plot->layer;
    }
}

/* Short of colours, the last curve is solid and each of the others has dashes of its own length. */
static int dash_of(Canvas canvas, const Chart *chart, guint index)
{
    return canvas.grid->dashed ? (chart->series->len - 1 - index) % 3 : 0;
}

static bool is_inked(int dash, int x)
{
    return !dash || x / 2 % (dash + 1);
}

static void plot_line(Plot *plot, const Span *spans, int count, int dash)
{
    for (int x = 0, before = -1, row = 0; x < count; x++) {
        if (!spans[x].used)
            continue;
        double from = before < 0 ? 0 : spans[before].last;
        for (int between = before + 1; before >= 0 && between <= x; between++) {
            double part = (double)(between - before) / (x - before);
            int next = dot_row(plot, from * (1 - part) + spans[x].first * part);
            if (is_inked(dash, between))
                plot_column(plot, between, row + (next > row) - (next < row), next);
            row = next;
        }
        if (is_inked(dash, x) || spans[x].least < spans[x].most)
            plot_column(plot, x, dot_row(plot, spans[x].least), dot_row(plot, spans[x].most));
        row = dot_row(plot, spans[x].last);
        before = x;
    }
}

/* Without colour, a full band would hide its line. */
static void plot_band(Plot *plot, const Span *spans, int count)
{
    for (int x = 0; x < count; x += plot->canvas.grid->plain ? 6 : 1)
        if (spans[x].used)
            plot_column(plot, x, dot_row(plot, spans[x].least), dot_row(plot, spans[x].most));
}

static void draw_curves(Plot *plot, const Chart *chart)
{
    Canvas canvas = plot->canvas;
    int cells = canvas.width * canvas.height, count = canvas.width * 2;
    g_autofree uint8_t *dots = g_new0(uint8_t, cells), *inks = g_new0(uint8_t, cells),
                       *layers = g_new0(uint8_t, cells);
    g_autofree Span *spans = g_new(Span, count);
    plot->dots = dots, plot->inks = inks, plot->layers = layers;
    for (plot->layer = 0; plot->layer < LAYER_COUNT; plot->layer++)
        for (guint i = 0; i < chart->series->len; i++) {
            const Series *series = chart_series(chart, i);
            if (!series_trace(series, plot->layer, &plot->x, spans, count))
                continue;
            plot->ink = plot->layer == LAYER_LINE ? series->ink : palette_pale(series->ink);
            if (plot->layer == LAYER_BAND)
                plot_band(plot, spans, count);
            else
                plot_line(plot, spans, count, dash_of(canvas, chart, i));
        }
    for (int cell = 0; cell < cells; cell++)
        if (dots[cell])
            canvas_put(canvas, cell % canvas.width, cell / canvas.width, inks[cell],
                       BRAILLE + dots[cell]);
}

/* ---- What lies under and over them ---- */

static bool in_sight(const Plot *plot, double epoch)
{
    return epoch >= plot->x.least && epoch <= plot->x.most;
}

static void draw_rule(const Plot *plot, double epoch, Pen pen, gunichar glyph)
{
    for (int y = 0; in_sight(plot, epoch) && y < plot->canvas.height; y++)
        canvas_put(plot->canvas, cell_column(plot, epoch), y, pen, glyph);
}

/* Text of that width goes to the right of a rule if it can. */
static int beside_rule(const Plot *plot, double epoch, int width)
{
    int x = cell_column(plot, epoch), room = plot->canvas.width;
    return x + 1 + width <= room ? x + 1 : x >= width ? x - width : MAX(room - width, 0);
}

/* Labels take turns on a few rows at the edge that the curves leave free. */
static void draw_marks(const Plot *plot, const Chart *chart, bool high)
{
    int rows = MAX(plot->canvas.height / 3, 1), shown = 0;
    for (guint i = 0; i < chart->marks->len; i++) {
        const Mark *mark = &g_array_index(chart->marks, Mark, i);
        if (!in_sight(plot, mark->epoch))
            continue;
        int turn = shown++ % rows;
        canvas_fit(plot->canvas, beside_rule(plot, mark->epoch, text_width(mark->text)),
                   high ? turn : plot->canvas.height - 1 - turn, plot->canvas.width, mark->ink,
                   mark->text);
    }
}

static void draw_stars(const Plot *plot, const Chart *chart)
{
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = chart_series(chart, i);
        CurvePoint best;
        if (series_best(series, &plot->x, &best))
            canvas_put(plot->canvas, cell_column(plot, best.epoch), dot_row(plot, best.value) / 4,
                       INK_TEXT | BOLD, U'★');
    }
}

static void draw_readings(const Plot *plot, const Chart *chart, bool high)
{
    double epoch = chart->lens.cursor;
    g_autoptr(Tabular) table = tabular_new("|>", false);
    tabular_add(table, INK_MUTED, "epoch");
    tabular_add(table, INK_TEXT, "%g", epoch);
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = chart_series(chart, i);
        g_autofree char *reading = series_reading(series, epoch);
        tabular_add(table, series->ink, "%s", series->name);
        tabular_add(table, INK_TEXT, "%s", reading);
    }
    int rows = tabular_rows(table) - 1, width = draw_table_width(table) + 2;
    bool named = 2 * width <= plot->canvas.width + 8 || plot->canvas.grid->plain;
    if (!named) /* the colours say which is which */
        width = draw_table_column_width(table, 1, G_MAXINT16) + 2;
    width = MIN(width, plot->canvas.width);
    Canvas box = canvas_part(plot->canvas, beside_rule(plot, epoch, width),
                             high ? 0 : MAX(plot->canvas.height - rows, 0), width, rows);
    for (int y = 0; y < rows; y++) {
        const TabularCell *name = tabular_cell(table, y + 1, 0), *value = name + 1;
        canvas_fill(box, 0, y, width, INK_TEXT, ' ');
        int x = canvas_right(box, width - 1, y, named ? BOLD : name->ink | BOLD, "%s", value->text);
        if (named)
            canvas_fit(box, 1, y, x - 2, name->ink, name->text);
    }
}

/* Whether the curves leave more room above than below at that epoch. */
static bool has_room_above(const Plot *plot, const Chart *chart, double epoch)
{
    Spread heights = {0};
    for (guint i = 0; i < chart->series->len; i++) {
        const Outline *curve = chart_series(chart, i)->curves->pdata[0];
        spread_add(
            &heights,
            axis_fraction(&plot->y, outline_height(curve, true, MIN(epoch, outline_end(curve)))));
    }
    return heights.mean < 0.5;
}

/* ---- Axes ---- */

static void draw_x_axis(Canvas canvas, const Plot *plot, const Chart *chart)
{
    Tick ticks[MOST_TICKS];
    plot_x_axis(canvas, plot->canvas, &plot->x, ticks, axis_ticks(&plot->x, ticks),
                chart->across ?: "epoch");
    for (guint i = 0; i < chart->marks->len; i++) {
        const Mark *mark = &g_array_index(chart->marks, Mark, i);
        if (in_sight(plot, mark->epoch))
            canvas_put(canvas, plot->canvas.x - canvas.x + cell_column(plot, mark->epoch),
                       plot->canvas.height, mark->ink, U'▲');
    }
}

static void draw_plot(Plot *plot, const Chart *chart)
{
    const Lens *lens = &chart->lens;
    for (guint i = 0; i < chart->marks->len; i++)
        draw_rule(plot, g_array_index(chart->marks, Mark, i).epoch, INK_FAINT, U'┊');
    if (lens->has_cursor)
        draw_rule(plot, lens->cursor, INK_MUTED, U'│');
    draw_curves(plot, chart);
    draw_marks(plot, chart, has_room_above(plot, chart, plot->x.most));
    draw_stars(plot, chart);
    if (lens->has_cursor && in_sight(plot, lens->cursor))
        draw_readings(plot, chart, has_room_above(plot, chart, lens->cursor));
}

Plotted draw_chart(Canvas canvas, const Chart *chart)
{
    int rows = canvas.height - PLOT_FOOT;
    if (rows < 3)
        return (Plotted){0};
    Plot plot = {.y = chart_y_axis(chart, rows)};
    plot.canvas = plot_y_axis(canvas, &plot.y);
    if (!plot.canvas.width)
        return (Plotted){0};
    plot.x = chart_x_axis(chart, MIN(plot.canvas.width / 4, MOST_TICKS - 1));
    draw_x_axis(canvas, &plot, chart);
    draw_plot(&plot, chart);
    return (Plotted){plot.canvas, plot.x};
}

void draw_legend(Canvas canvas, int start, int end, const Chart *chart)
{
    static const char *const keys[] = {" ━", " ┄", " ╌"};
    int x = end - 1;
    for (guint i = 0; i < chart->series->len; i++)
        x -= text_width(chart_series(chart, i)->name) + 3;
    bool keyed = x > start; /* short of room, the names alone carry the colours */
    x += keyed ? 0 : 2 * chart->series->len;
    for (guint i = 0; x > start && i < chart->series->len; i++) {
        const Series *series = chart_series(chart, i);
        if (keyed)
            x = canvas_text(canvas, x, 0, series->ink, keys[dash_of(canvas, chart, i)]);
        x = canvas_print(canvas, x, 0, keyed ? INK_MUTED : series->ink, " %s ", series->name) - 1;
    }
}
