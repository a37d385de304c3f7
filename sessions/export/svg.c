/* Figures as SVG. Sizes are in pixels, and a text's width is guessed from its length. */
#include "sessions/export/formats.h"

#include <math.h>

enum { FONT = 13, LETTER = 8, LINE = 20, MARGIN = 16 };
enum { PLOT_LEFT = 64, PLOT_TOP = 40, PLOT_WIDTH = 480, PLOT_HEIGHT = 240, CHART_HEIGHT = 330 };
enum { COLUMNS = 2 * PLOT_WIDTH + 1, GRID = 0xe6e8eb, WHITE = 0xffffff };

static Rgb colour_of(Ink ink)
{
    Rgb colour = palette_paint(ink, THEME_LIGHT).text;
    return colour == RGB_DEFAULT ? 0x1c1f24 : colour;
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += LETTER * (1 + g_unichar_iswide(g_utf8_get_char(text)));
    return width;
}

void svg_open(GString *out, int width, int height, int type, Rgb ground)
{
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                           "viewBox=\"0 0 %d %d\" font-family=\"" SVG_FONT "\" font-size=\"%d\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n",
                           width, height, width, height, type, ground);
}

#define START ""
#define MIDDLE " text-anchor=\"middle\""
#define END " text-anchor=\"end\""
#define STRONG " font-weight=\"bold\""

/* `y` is the middle of the letters. */
static void put_text(GString *out, double x, double y, Ink ink, const char *style, const char *text)
{
    g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.1f\" fill=\"#%06x\"%s>", x, y + FONT * 0.35,
                           colour_of(ink), style);
    escape_xml(out, text);
    g_string_append(out, "</text>\n");
}

static void put_rule(GString *out, double x, double y, double right, double down, Rgb colour,
                     const char *style)
{
    g_string_append_printf(out, "<path d=\"M%.1f %.1fl%g %g\" stroke=\"#%06x\"%s/>\n", x, y, right,
                           down, colour, style);
}

/* ---- Charts, each with its origin at the top left of its plot ---- */

typedef struct {
    GString *out;
    Axis x, y;
} Plot;

static double x_of(const Plot *plot, double epoch)
{
    return PLOT_WIDTH * axis_fraction(&plot->x, epoch);
}

static double y_of(const Plot *plot, double value)
{
    return PLOT_HEIGHT * (1 - axis_fraction(&plot->y, value));
}

static void put_axes(const Plot *plot)
{
    Tick ticks[MOST_TICKS];
    for (int i = axis_ticks(&plot->y, ticks); i--;) {
        put_rule(plot->out, 0, y_of(plot, ticks[i].value), PLOT_WIDTH, 0, GRID, "");
        put_text(plot->out, -8, y_of(plot, ticks[i].value), INK_MUTED, END, ticks[i].label);
    }
    for (int i = axis_ticks(&plot->x, ticks); i--;) {
        put_rule(plot->out, x_of(plot, ticks[i].value), PLOT_HEIGHT, 0, 4, colour_of(INK_MUTED),
                 "");
        put_text(plot->out, x_of(plot, ticks[i].value), PLOT_HEIGHT + 15, INK_MUTED, MIDDLE,
                 ticks[i].label);
    }
    put_rule(plot->out, 0, PLOT_HEIGHT, PLOT_WIDTH, 0, colour_of(INK_MUTED), "");
    put_text(plot->out, PLOT_WIDTH / 2.0, PLOT_HEIGHT + 34, INK_MUTED, MIDDLE, "epoch");
}

static void put_point(const Plot *plot, int column, double value)
{
    g_string_append_printf(plot->out, "%g,%.1f ", column * (double)PLOT_WIDTH / (COLUMNS - 1),
                           y_of(plot, value));
}

static void put_line(const Plot *plot, const Span *spans, Ink ink, double thickness)
{
    g_string_append_printf(plot->out,
                           "<polyline fill=\"none\" stroke=\"#%06x\" stroke-width=\"%g\" "
                           "stroke-linejoin=\"round\" points=\"",
                           colour_of(ink), thickness);
    for (int i = 0; i < COLUMNS; i++) {
        const double values[] = {spans[i].first, spans[i].least, spans[i].most, spans[i].last};
        for (size_t v = 0; spans[i].used && v < G_N_ELEMENTS(values); v++)
            if (!v || values[v] != values[v - 1])
                put_point(plot, i, values[v]);
    }
    g_string_append(plot->out, "\"/>\n");
}

static void put_band(const Plot *plot, const Span *spans, Ink ink)
{
    g_string_append_printf(plot->out, "<polygon fill=\"#%06x\" fill-opacity=\"0.18\" points=\"",
                           colour_of(ink));
    for (int i = 0; i < 2 * COLUMNS; i++) {
        int column = i < COLUMNS ? i : 2 * COLUMNS - 1 - i;
        if (spans[column].used)
            put_point(plot, column, i < COLUMNS ? spans[column].most : spans[column].least);
    }
    g_string_append(plot->out, "\"/>\n");
}

static void put_curves(const Plot *plot, const Chart *chart)
{
    g_autofree Span *spans = g_new(Span, COLUMNS);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        for (guint i = 0; i < chart->series->len; i++) {
            const Series *series = chart_series(chart, i);
            if (!series_trace(series, layer, &plot->x, spans, COLUMNS))
                continue;
            if (layer == LAYER_BAND)
                put_band(plot, spans, series->ink);
            else
                put_line(plot, spans, layer == LAYER_RAW ? palette_pale(series->ink) : series->ink,
                         layer == LAYER_RAW ? 1 : 2);
        }
}

static void put_marks(const Plot *plot, const Chart *chart)
{
    for (guint i = 0; i < chart->marks->len; i++) {
        const Mark *mark = &g_array_index(chart->marks, Mark, i);
        double x = x_of(plot, mark->epoch);
        bool fits = x + width_of(mark->text) < PLOT_WIDTH;
        if (mark->epoch < plot->x.least || mark->epoch > plot->x.most)
            continue;
        put_rule(plot->out, x, 0, 0, PLOT_HEIGHT, colour_of(mark->ink), " stroke-dasharray=\"3\"");
        put_text(plot->out, x + (fits ? 5 : -5), 10 + i % 4 * LINE, mark->ink, fits ? START : END,
                 mark->text);
    }
}

static void put_chart(GString *out, const Chart *chart)
{
    Plot plot = {out, chart_x_axis(chart, 8), chart_y_axis(chart, 21)};
    put_text(out, 0, -LINE, INK_TEXT, STRONG, chart->title);
    put_axes(&plot);
    put_curves(&plot, chart);
    put_marks(&plot, chart);
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *series = chart_series(chart, i);
        CurvePoint best;
        if (series_best(series, &plot.x, &best))
            g_string_append_printf(
                out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\" fill=\"#%06x\" stroke=\"#fff\"/>\n",
                x_of(&plot, best.epoch), y_of(&plot, best.value), colour_of(series->ink));
        put_rule(out, PLOT_WIDTH + MARGIN, 6 + i * LINE, 16, 0, colour_of(series->ink),
                 " stroke-width=\"3\"");
        put_text(out, PLOT_WIDTH + MARGIN + 22, 6 + i * LINE, INK_TEXT, START, series->name);
    }
}

void svg_write_charts(Chart *const *charts, int count, GString *out)
{
    int legend = 0, height = CHART_HEIGHT;
    for (int c = 0; c < count; c++) {
        height = MAX(height, PLOT_TOP + LINE * (int)charts[c]->series->len);
        for (guint i = 0; i < charts[c]->series->len; i++)
            legend = MAX(legend, width_of(chart_series(charts[c], i)->name));
    }
    svg_open(out, PLOT_LEFT + PLOT_WIDTH + 2 * MARGIN + 22 + legend, count * height, FONT, WHITE);
    for (int c = 0; c < count; c++) {
        g_string_append_printf(out, "<g transform=\"translate(%d %d)\">\n", PLOT_LEFT,
                               PLOT_TOP + c * height);
        put_chart(out, charts[c]);
        g_string_append(out, "</g>\n");
    }
    g_string_append(out, "</svg>\n");
}

/* ---- A confusion matrix ---- */

enum { CELL_HEIGHT = 48, MATRIX_TOP = 84, F1_WIDTH = 56 };

static void put_cell(GString *out, const Matrix *matrix, int row, int column, int x, int width)
{
    Rgb ground = palette_paint(matrix_ink(matrix, row, column), THEME_LIGHT).ground;
    int y = MATRIX_TOP + row * CELL_HEIGHT;
    g_string_append_printf(
        out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"#%06x\"/>\n",
        x + 1, y + 1, width - 2, CELL_HEIGHT - 2, ground == RGB_DEFAULT ? 0xf6f7f8 : ground);
    g_autofree char *count = g_strdup_printf("%ld", matrix->counts[row * matrix->size + column]);
    put_text(out, x + width / 2.0, y + CELL_HEIGHT / 2.0, INK_TEXT,
             row == column ? MIDDLE STRONG : MIDDLE, count);
}

void svg_write_matrix(const Matrix *matrix, const char *title, GString *out)
{
    int names = width_of("gold");
    for (int i = 0; i < matrix->size; i++)
        names = MAX(names, width_of(matrix->labels[i]));
    int left = 2 * MARGIN + names, cell = MAX(names + LETTER, 72),
        right = left + matrix->size * cell;
    svg_open(out, MAX(right + F1_WIDTH, MARGIN + width_of(title)) + MARGIN,
             MATRIX_TOP + matrix->size * CELL_HEIGHT + MARGIN, FONT, WHITE);
    put_text(out, MARGIN, LINE, INK_TEXT, STRONG, title);
    put_text(out, (left + right) / 2.0, MATRIX_TOP - 12 - LINE, INK_MUTED, MIDDLE, "predicted");
    put_text(out, left - 10, MATRIX_TOP - 12, INK_MUTED, END, "gold");
    put_text(out, right + F1_WIDTH, MATRIX_TOP - 12, INK_MUTED, END, "F1");
    for (int row = 0; row < matrix->size; row++) {
        double y = MATRIX_TOP + (row + 0.5) * CELL_HEIGHT;
        g_autofree char *f1 = g_strdup_printf("%.1f", matrix->f1[row]);
        put_text(out, left + (row + 0.5) * cell, MATRIX_TOP - 12, INK_TEXT, MIDDLE,
                 matrix->labels[row]);
        put_text(out, left - 10, y, INK_TEXT, END, matrix->labels[row]);
        put_text(out, right + F1_WIDTH, y, INK_TEXT, END, f1);
        for (int column = 0; column < matrix->size; column++)
            put_cell(out, matrix, row, column, left + column * cell, cell);
    }
    g_string_append(out, "</svg>\n");
}
