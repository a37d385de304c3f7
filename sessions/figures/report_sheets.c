/* The sheets that `reproduce` makes; share/lua/reproduce/sheet.lua gives their shape. */
#include "sessions/figures/report_sheets.h"

#include "sessions/figures/report.h"

static void add_table(json_t *sheet, Figures *figures)
{
    g_autoptr(GString) headings = g_string_new(NULL);
    size_t i, j;
    json_t *row, *cell;
    json_array_foreach (json_object_get(sheet, "headings"), i, cell)
        g_string_append_printf(headings, "%s%s", i ? "|" : "", json_string_value(cell));
    Tabular *table = figures_table(figures, headings->str, false);
    json_array_foreach (json_object_get(sheet, "rows"), i, row)
        json_array_foreach (row, j, cell) {
            bool quoted = g_str_equal(tabular_cell(table, 0, j)->text, "paper");
            tabular_add(table, quoted ? INK_MUTED : INK_TEXT, "%s", json_string_value(cell));
        }
}

static void add_chart(json_t *given, Figures *figures)
{
    Chart *chart = chart_new("F1");
    chart->across = g_intern_string(text_at(given, "across"));
    size_t i, j;
    json_t *series, *pair;
    json_array_foreach (json_object_get(given, "series"), i, series) {
        g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
        json_array_foreach (json_object_get(series, "points"), j, pair) {
            CurvePoint point = {json_number_value(json_array_get(pair, 0)),
                                json_number_value(json_array_get(pair, 1))};
            g_array_append_val(points, point);
        }
        chart_add(chart, text_at(series, "name"), INK_SERIES + i % HUES,
                  outline_of(NULL, points, 0));
    }
    figures_add(figures, (Figure){FIGURE_CHART, .chart = chart});
}

void report_sheets(json_t *value, Figures *figures)
{
    figures_say(figures, INK_TEXT, "%s", text_at(value, "summary"));
    size_t i, j;
    json_t *sheet, *note;
    json_array_foreach (json_object_get(value, "tables"), i, sheet) {
        figures_say(figures, INK_TEXT, "%s", "");
        figures_say(figures, INK_ACCENT, "%s", text_at(sheet, "title"));
        if (json_array_size(json_object_get(sheet, "rows"))) {
            add_table(sheet, figures);
            if (json_object_get(sheet, "chart"))
                add_chart(json_object_get(sheet, "chart"), figures);
        }
        json_array_foreach (json_object_get(sheet, "notes"), j, note)
            figures_say(figures, INK_MUTED, "%s", json_string_value(note));
    }
}
