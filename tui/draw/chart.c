/* A braille character is 2 dots wide and 4 high. */
#include "tui/draw/draw.h"

#include <math.h>

enum { BRAILLE = 0x2800, NAMED_AXIS = 24 };

typedef struct {
    Canvas canvas;
    Axis x, y;
    uint8_t *dots, *inks; /* for each cell */
} Plot;

/* The axis runs from the middle of the last row to the middle of the first, where its labels are.
 */
static int dot_row(const Plot *plot, double value)
{
    int count = (plot->canvas.height - 1) * 4 + 1;
    return count - axis_place(&plot->y, value, count);
}

static void plot_column(Plot *plot, int x, int from, int to, Ink ink)
{
    static const uint8_t bits[4][2] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    for (int y = MIN(from, to); y <= MAX(from, to); y++) {
        int cell = y / 4 * plot->canvas.width + x / 2;
        if (plot->inks[cell] == INK_FAINT && ink != INK_FAINT)
            plot->dots[cell] = 0; /* a cell has one colour, and the raw curve must not take it on */
        plot->dots[cell] |= bits[y % 4][x % 2];
        plot->inks[cell] = ink;
    }
}

static void plot_series(Plot *plot, const Series *series, bool smooth, Ink ink, bool dashed)
{
    int count = plot->canvas.width * 2, before = -1, row = 0;
    g_autofree Span *spans = g_new(Span, count);
    series_trace(series, smooth, &plot->x, spans, count);
    for (int x = 0; x < count; x++) {
        if (!spans[x].used)
            continue;
        for (int between = before + 1; before >= 0 && between <= x; between++) {
            double part = (double)(between - before) / (x - before);
            int next = dot_row(plot, spans[before].last * (1 - part) + spans[x].first * part);
            if (!dashed || between / 2 % 2)
                plot_column(plot, between, row + (next > row) - (next < row), next, ink);
            row = next;
        }
        if (!dashed || x / 2 % 2 || spans[x].least < spans[x].most)
            plot_column(plot, x, dot_row(plot, spans[x].least), dot_row(plot, spans[x].most), ink);
        row = dot_row(plot, spans[x].last);
        before = x;
    }
}

/* Without colour, only the last curve is solid. */
static bool is_dashed(Canvas canvas, const Chart *chart, guint index)
{
    return canvas.grid->plain && index + 1 < chart->series->len;
}

static void draw_curves(Plot *plot, const Chart *chart)
{
    Canvas canvas = plot->canvas;
    int cells = canvas.width * canvas.height;
    g_autofree uint8_t *memory = g_new0(uint8_t, 2 * cells);
    plot->dots = memory;
    plot->inks = memory + cells;
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = &g_array_index(chart->series, Series, i);
        bool dashed = is_dashed(canvas, chart, i);
        if (series->half_life > 0)
            plot_series(plot, series, false, INK_FAINT, dashed);
        plot_series(plot, series, true, series->ink, dashed);
    }
    for (int cell = 0; cell < cells; cell++)
        if (plot->dots[cell])
            canvas_put(canvas, cell % canvas.width, cell / canvas.width, plot->inks[cell],
                       BRAILLE + plot->dots[cell]);
    CurvePoint best;
    if (chart_best(chart, &best))
        canvas_put(canvas, axis_place(&plot->x, best.epoch, canvas.width * 2) / 2,
                   dot_row(plot, best.value) / 4, INK_TEXT | BOLD, U'★');
}

static void draw_y_axis(Canvas canvas, const Plot *plot, int x)
{
    for (int y = 0; y < plot->canvas.height; y++)
        canvas_put(canvas, x, y, INK_FAINT, U'│');
    long last = floor(plot->y.most / plot->y.step + 1e-6);
    for (long i = ceil(plot->y.least / plot->y.step - 1e-6); i <= last; i++) {
        double tick = i * plot->y.step;
        int y = dot_row(plot, tick) / 4;
        char label[LABEL_BYTES];
        canvas_text(canvas, x - axis_label(&plot->y, tick, label), y, INK_MUTED, label);
        canvas_put(canvas, x, y, INK_FAINT, U'┤');
    }
}

/* `canvas` starts at the corner of the axes. */
static void draw_x_axis(Canvas canvas, const Plot *plot)
{
    canvas_put(canvas, 0, 0, INK_FAINT, U'╰');
    canvas_fill(canvas, 1, 0, plot->canvas.width, INK_FAINT, U'─');
    int room = canvas.width;
    if (room >= NAMED_AXIS) /* on a shorter one, the numbers matter more */
        room = canvas_right(canvas, room, 1, INK_MUTED, " epoch");
    for (int i = 0; i * plot->x.step <= plot->x.most; i++) {
        char label[LABEL_BYTES];
        int length = axis_label(&plot->x, i * plot->x.step, label);
        int x = 1 + axis_place(&plot->x, i * plot->x.step, plot->canvas.width * 2) / 2;
        if (x - (length - 1) / 2 + length > room)
            break;
        canvas_put(canvas, x, 0, INK_FAINT, U'┬');
        canvas_text(canvas, x - (length - 1) / 2, 1, INK_MUTED, label);
    }
}

void draw_chart(Canvas canvas, const Chart *chart)
{
    int rows = canvas.height - 2;
    if (rows < 3)
        return;
    Plot plot = {.y = chart_y_axis(chart, rows)};
    char label[LABEL_BYTES];
    int margin =
        MAX(axis_label(&plot.y, plot.y.most, label), axis_label(&plot.y, plot.y.least, label));
    plot.canvas = canvas_part(canvas, margin + 1, 0, canvas.width - margin - 1, rows);
    if (plot.canvas.width < 2)
        return;
    plot.x = chart_x_axis(chart, plot.canvas.width / 4);
    draw_y_axis(canvas, &plot, margin);
    draw_x_axis(canvas_part(canvas, margin, rows, canvas.width - margin, 2), &plot);
    draw_curves(&plot, chart);
}

void draw_legend(Canvas canvas, int start, int end, const Chart *chart)
{
    int x = end - 1;
    for (guint i = 0; i < chart->series->len; i++)
        x -= text_width(g_array_index(chart->series, Series, i).name) + 3;
    bool keyed = x > start; /* short of room, the names alone carry the colours */
    x += keyed ? 0 : 2 * chart->series->len;
    for (guint i = 0; x > start && i < chart->series->len; i++) {
        const Series *series = &g_array_index(chart->series, Series, i);
        if (keyed)
            x = canvas_text(canvas, x, 0, series->ink, is_dashed(canvas, chart, i) ? " ╌" : " ━");
        x = canvas_print(canvas, x, 0, keyed ? INK_MUTED : series->ink, " %s ", series->name) - 1;
    }
}
