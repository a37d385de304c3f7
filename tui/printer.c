#include "tui/printer.h"

#include "tui/draw/draw.h"

#include <stdlib.h>

/* A pipe has no edge, and what reads it does not want lines broken. */
enum { PIPE_WIDTH = 500 };

/* `base` is 30 for the text and 40 for the ground. */
static void add_colour(GString *out, const Look *look, int base, int colour)
{
    if (colour < 0)
        return;
    if (look->colours < COLOURS_256)
        g_string_append_printf(out, ";%d", colour < 8 ? base + colour : base + 60 + colour - 8);
    else if (look->colours == COLOURS_256)
        g_string_append_printf(out, ";%d;5;%d", base + 8, colour);
    else
        g_string_append_printf(out, ";%d;2;%d;%d;%d", base + 8, colour >> 16, colour >> 8 & 0xff,
                               colour & 0xff);
}

static void change_pen(GString *out, const Look *look, Pen *now, Pen pen)
{
    if (pen == *now || look->colours == COLOURS_NONE)
        return;
    Tone tone = look_tone(look, pen);
    g_string_append_printf(out, "\033[0%s%s%s%s", tone.bold ? ";1" : "", tone.dim ? ";2" : "",
                           pen & ITALIC ? ";3" : "", pen & UNDERLINE ? ";4" : "");
    add_colour(out, look, 30, tone.text);
    add_colour(out, look, 40, tone.ground);
    g_string_append_c(out, 'm');
    *now = pen;
}

void print_row(GString *out, const Look *look, const Grid *grid, int y)
{
    const GridCell *cell = grid_row(grid, y), *end = cell + grid->width;
    while (end > cell && end[-1].glyphs[0] == ' ' && (end[-1].pen & PEN_INK) < INK_HEAT)
        end--;
    bool painted = look_paints_page(look);
    Pen pen = painted ? INK_COUNT : INK_TEXT;
    change_pen(out, look, &pen, INK_TEXT);
    g_string_append(out, painted ? "\033[K" : ""); /* which fills the line with the page */
    for (; cell < end; cell++) {
        change_pen(out, look, &pen, cell->pen);
        for (int i = 0; i < CELL_GLYPHS && cell->glyphs[i]; i++)
            g_string_append_unichar(out, look_glyph(look, cell->glyphs[i]));
    }
    if (look->colours && (painted || pen != INK_TEXT))
        g_string_append(out, "\033[0m");
}

void print_figures(FILE *stream, ThemeChoice theme, const Figures *figures)
{
    Look look = look_of_stream(fileno(stream), theme);
    int width = PIPE_WIDTH, height;
    look_size(fileno(stream), &width, &height);
    g_autoptr(Grid) ruler = look_grid(&look, width, 0);
    int rows = draw_figures(canvas_of(ruler), figures);
    g_autoptr(Grid) grid = look_grid(&look, MAX(ruler->reach, 1), rows);
    Canvas canvas = canvas_of(grid);
    canvas.width = width; /* laid out as before, without storing the empty margin */
    draw_figures(canvas, figures);
    g_autoptr(GString) out = g_string_new(NULL);
    for (int y = 0; y < grid->height; y++) {
        print_row(out, &look, grid, y);
        g_string_append_c(out, '\n');
    }
    fputs(out->str, stream);
}

void print_json(FILE *stream, const json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    /* Jansson leaves the C1 controls raw, and some terminals obey them. */
    const char *rest = text ?: "null";
    for (const char *at = rest; (at = strchr(at, '\xc2')); at += 2)
        if ((unsigned char)at[1] < 0xa0) {
            fprintf(stream, "%.*s\\u%04x", (int)(at - rest), rest, (unsigned char)at[1]);
            rest = at + 2;
        }
    fprintf(stream, "%s\n", rest);
    free(text);
}

void print_note(const char *prefix, const char *message)
{
    g_autofree char *clean = text_clean(message);
    fprintf(stderr, "%s%s\n", prefix, clean);
}
