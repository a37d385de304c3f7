/* A plate as SVG. Each word is centred on a ground of its own, so a font that is wider or narrower
 * than was guessed moves no colour away from its word. */
#include "sessions/export/formats.h"
#include "sessions/export/measure.h"

enum { MARGIN = 16, LINE = 24, ROW_GAP = 6, PANEL_GAP = 16, SWATCH = 16, KEY_GAP = 20 };

typedef struct {
    const Plate *plate;
    GString *out;
    int y;     /* the top of the next line */
    int right; /* the furthest that anything reaches */
} Sheet;

static void put_box(Sheet *sheet, int x, int y, int width, int height, Rgb colour)
{
    g_string_append_printf(sheet->out,
                           "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>\n",
                           x, y, width, height, colour);
    sheet->right = MAX(sheet->right, x + width);
}

static void put_text(Sheet *sheet, int x, int y, const char *anchor, const PlateCell *cell)
{
    GString *out = sheet->out;
    g_string_append_printf(out, "<text x=\"%d\" y=\"%d\" fill=\"#%06x\"%s%s%s", x,
                           y + (cell->style & STYLE_PATH ? 15 : 17),
                           plate_paint(sheet->plate, cell->ink).text, anchor,
                           cell->style & STYLE_BOLD ? " font-weight=\"bold\"" : "",
                           cell->style & STYLE_ITALIC ? " font-style=\"italic\"" : "");
    if (cell->style & STYLE_PATH)
        g_string_append_printf(out, " font-size=\"%d\"", PLATE_SMALL_TYPE);
    escape_xml(g_string_append_c(out, '>'), cell->text);
    if (cell->style & STYLE_NUMBER)
        g_string_append_printf(out,
                               "<tspan font-size=\"%d\" font-weight=\"normal\" dx=\"3\">%s</tspan>",
                               PLATE_SMALL_TYPE, cell->number.text);
    g_string_append(out, "</text>\n");
}

/* Returns where it ends. */
static int put_label(Sheet *sheet, int x, int y, const PlateCell *cell)
{
    if (!cell->text || !*cell->text)
        return x;
    put_text(sheet, x + PLATE_PADDING, y, "", cell);
    sheet->right = MAX(sheet->right, x + measure_cell(cell));
    return x + measure_cell(cell);
}

static void put_word(Sheet *sheet, int x, int y, int width, const PlateCell *cell)
{
    Paint paint = plate_paint(sheet->plate, cell->ink);
    if (cell->ink >= INK_HEAT)
        put_box(sheet, x + 1, y + 1, width - 2, LINE - 2, paint.ground);
    if (cell->style & STYLE_UNDERLINE)
        put_box(sheet, x + PLATE_PADDING, y + LINE - 4, width - 2 * PLATE_PADDING, 1, paint.text);
    if (cell->style & STYLE_PATH)
        put_box(sheet, x, y + 1, width, 2, paint.text);
    if (cell->text && *cell->text)
        put_text(sheet, x + width / 2, y, " text-anchor=\"middle\"", cell);
    sheet->right = MAX(sheet->right, x + width);
}

/* Puts the columns from `first` to before `end` at `x`, and returns where they end. */
static int put_columns(Sheet *sheet, const Panel *panel, int x, int first, int end)
{
    for (int column = first; column < end; column++) {
        int width = measure_column(sheet->plate, panel, column);
        for (int line = 0, y = sheet->y; line < panel->lines; line++, y += LINE) {
            const PlateCell *cell = panel_cell(panel, line, column);
            y += g_array_index(panel->opens, bool, line) * ROW_GAP;
            if (column >= PLATE_LABELS && column < PLATE_LABELS + panel->words)
                put_word(sheet, x, y, width, cell);
            else
                put_label(sheet, x, y, cell);
        }
        x += width;
    }
    return x;
}

static void put_panel(Sheet *sheet, const Panel *panel)
{
    int height = panel->lines * LINE;
    for (int line = 0; line < panel->lines; line++)
        height += g_array_index(panel->opens, bool, line) * ROW_GAP;
    int indent = MARGIN, first = 0;
    do {
        int end = measure_wrap(sheet->plate, panel, first);
        if (!first || panel->lines > 1)
            indent = put_columns(sheet, panel, MARGIN, 0, PLATE_LABELS);
        int x = put_columns(sheet, panel, indent, PLATE_LABELS + first, PLATE_LABELS + end);
        if (!first)
            put_columns(sheet, panel, x + MARGIN, PLATE_LABELS + panel->words,
                        panel_columns(panel));
        sheet->y += height + (end == panel->words || panel->lines > 1 ? PANEL_GAP : 0);
        first = end;
    } while (first < panel->words);
}

static void put_legend(Sheet *sheet)
{
    const Heat *heat = sheet->plate->heat;
    int x = MARGIN, room = sheet->right;
    for (const HeatKey *key = heat->keys; key < heat->keys + heat->key_count; key++) {
        PlateCell before = {key->before, .ink = INK_MUTED}, after = {key->after, .ink = INK_MUTED};
        if (x > MARGIN &&
            x + measure_cell(&before) + key->ink_count * SWATCH + measure_cell(&after) > room)
            x = MARGIN, sheet->y += LINE;
        x = put_label(sheet, x, sheet->y, &before);
        for (int i = 0; i < key->ink_count; i++, x += SWATCH)
            put_box(sheet, x, sheet->y + (LINE - SWATCH) / 2, SWATCH, SWATCH,
                    plate_paint(sheet->plate, key->inks[i]).ground);
        x = put_label(sheet, x, sheet->y, &after) + KEY_GAP;
    }
    sheet->y += LINE;
    for (guint i = 0; i < sheet->plate->notes->len; i++, sheet->y += LINE)
        put_label(sheet, MARGIN, sheet->y,
                  &(PlateCell){sheet->plate->notes->pdata[i], .ink = INK_MUTED});
}

void plate_write_svg(const Plate *plate, GString *out)
{
    g_autoptr(GString) body = g_string_new(NULL);
    Sheet sheet = {plate, body, .y = MARGIN + LINE + ROW_GAP};
    put_label(&sheet, MARGIN, MARGIN, &(PlateCell){plate->heat->title, .style = STYLE_BOLD});
    for (int i = 0; i < plate->panel_count; i++)
        put_panel(&sheet, &plate->panels[i]);
    put_legend(&sheet);
    svg_open(out, sheet.right + MARGIN, sheet.y + MARGIN, PLATE_TYPE,
             plate_paint(plate, INK_TEXT).ground);
    g_string_append(g_string_append_len(out, body->str, (gssize)body->len), "</svg>\n");
}
