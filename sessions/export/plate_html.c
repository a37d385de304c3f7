/* A plate as one HTML page, with no script and nothing to fetch. Each stretch of a panel is a
 * table, so the browser keeps its words in columns in any font. */
#include "sessions/export/formats.h"
#include "sessions/export/measure.h"

static const char style[] =
    "h1 { font-size: inherit; margin: 0 4px 10px }\n"
    "section { margin-bottom: 16px; overflow-x: auto }\n"
    "table { border-spacing: 2px; white-space: nowrap; break-inside: avoid }\n"
    "table.tall + table { margin-top: 14px }\n"
    "th, td { padding: 2px 3px; box-sizing: border-box; font-weight: normal; text-align: left }\n"
    "td { text-align: center; print-color-adjust: exact }\n"
    "tr.opens > * { border-top: 6px solid transparent; background-clip: padding-box }\n"
    "td ~ th { padding-left: 16px }\n"
    "small { font-weight: normal }\n"
    ".bold { font-weight: bold } .term { text-decoration: underline } .italic { font-style: italic "
    "}\n"
    ".path { border-top: 2px solid; padding-top: 0 }\n"
    "p { margin: 4px } p > span { display: inline-block; margin-right: 20px }\n"
    "i { display: inline-block; width: 16px; height: 16px; vertical-align: middle;\n"
    "    print-color-adjust: exact }\n";

static void put_head(const Plate *plate, GString *out)
{
    Paint page = plate_paint(plate, INK_TEXT);
    g_string_append(out, "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\"/>\n"
                         "<meta name=\"viewport\" content=\"width=device-width\"/>\n<title>");
    escape_xml(out, plate->heat->title);
    g_string_append_printf(out,
                           "</title>\n<style>\n"
                           "body { margin: 16px; font: %dpx " SVG_FONT
                           "; color: #%06x; background: #%06x }\n"
                           "small, .path { font-size: %dpx }\n%s",
                           PLATE_TYPE, page.text, page.ground, PLATE_SMALL_TYPE, style);
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        Paint paint = plate_paint(plate, ink);
        g_string_append_printf(out, ".ink%d { color: #%06x; background-color: #%06x }\n", ink,
                               paint.text, paint.ground);
    }
    g_string_append(out, "</style>\n</head>\n");
}

/* A word's exact weight shows when it is pointed at. */
static void put_cell(GString *out, const char *tag, const PlateCell *cell, int width)
{
    g_string_append_printf(
        out, "<%s class=\"ink%d%s%s%s%s\"", tag, cell->ink, cell->style & STYLE_BOLD ? " bold" : "",
        cell->style & STYLE_UNDERLINE ? " term" : "", cell->style & STYLE_ITALIC ? " italic" : "",
        cell->style & STYLE_PATH ? " path" : "");
    if (width)
        g_string_append_printf(out, " style=\"min-width: %dpx\"", width);
    if (*cell->number.text)
        g_string_append_printf(out, " title=\"%s\"", cell->number.text);
    escape_xml(g_string_append_c(out, '>'), cell->text ?: "");
    if (cell->style & STYLE_NUMBER)
        g_string_append_printf(out, " <small>%s</small>", cell->number.text);
    g_string_append_printf(out, "</%s>", tag);
}

static void put_stretch(const Plate *plate, const Panel *panel, int first, int end, GString *out)
{
    int widths[PLATE_LABELS];
    for (int column = 0; column < PLATE_LABELS; column++)
        widths[column] = measure_column(plate, panel, column);
    g_string_append(out, panel->lines > 1 ? "<table class=\"tall\">\n" : "<table>\n");
    for (int line = 0; line < panel->lines; line++) {
        const PlateCell *cells = panel_cell(panel, line, 0);
        g_string_append(out,
                        g_array_index(panel->opens, bool, line) ? "<tr class=\"opens\">" : "<tr>");
        for (int column = 0; column < PLATE_LABELS; column++)
            if (widths[column])
                put_cell(out, "th", !first || panel->lines > 1 ? &cells[column] : &(PlateCell){0},
                         widths[column]);
        for (int word = first; word < end; word++)
            put_cell(out, "td", &cells[PLATE_LABELS + word], 0);
        for (int column = PLATE_LABELS + panel->words; !first && column < panel_columns(panel);
             column++)
            if (cells[column].text)
                put_cell(out, "th", &cells[column], 0);
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table>\n");
}

static void put_legend(const Plate *plate, GString *out)
{
    const Heat *heat = plate->heat;
    g_string_append_printf(out, "<p class=\"ink%d\">\n", INK_MUTED);
    for (const HeatKey *key = heat->keys; key < heat->keys + heat->key_count; key++) {
        g_string_append_printf(out, "<span>%s ", key->before);
        for (int i = 0; i < key->ink_count; i++)
            g_string_append_printf(out, "<i class=\"ink%d\"></i>", key->inks[i]);
        g_string_append_printf(out, " %s</span>\n", key->after);
    }
    for (guint i = 0; i < plate->notes->len; i++)
        escape_xml(g_string_append(out, "<br/>"), plate->notes->pdata[i]);
    g_string_append(out, "</p>\n");
}

void plate_write_html(const Plate *plate, GString *out)
{
    put_head(plate, out);
    escape_xml(g_string_append(out, "<body>\n<h1>"), plate->heat->title);
    g_string_append(out, "</h1>\n");
    for (const Panel *panel = plate->panels; panel < plate->panels + plate->panel_count; panel++) {
        g_string_append(out, "<section>\n");
        int first = 0;
        do {
            int end = measure_wrap(plate, panel, first);
            put_stretch(plate, panel, first, end, out);
            first = end;
        } while (first < panel->words);
        g_string_append(out, "</section>\n");
    }
    put_legend(plate, out);
    g_string_append(out, "</body>\n</html>\n");
}
