#include "tui/draw/canvas.h"

#include <math.h>
#include <wchar.h>

enum { ENDLESS = 1 << 28, REPLACEMENT = 0xfffd };

/* The next character, or a visible stand-in for it. */
static gunichar take_glyph(const char **text)
{
    unsigned char byte = **text;
    if (byte < 0x80) {
        ++*text;
        return byte == '\t' ? ' ' : byte < ' ' ? 0x2400u + byte : byte == 0x7f ? U'␡' : byte;
    }
    gunichar glyph = g_utf8_get_char_validated(*text, -1);
    bool valid = g_unichar_validate(glyph);
    *text = valid ? g_utf8_next_char(*text) : *text + 1;
    bool reorders = (glyph >= 0x2028 && glyph <= 0x202e) || (glyph >= 0x2066 && glyph <= 0x2069);
    return !valid || g_unichar_iscntrl(glyph) || reorders ? REPLACEMENT : glyph;
}

/* The C library has the last word, as ncurses asks it; outside UTF-8 it does not know. */
static int glyph_width(gunichar glyph)
{
    int width = glyph < 0x80 ? 1 : wcwidth(glyph);
    return width >= 0 ? width : g_unichar_iszerowidth(glyph) ? 0 : 1 + g_unichar_iswide(glyph);
}

int text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += glyph_width(take_glyph(&text));
    return width;
}

int text_prefix(const char *text, int width)
{
    const char *end = text;
    for (const char *next = text; *next; end = next) {
        int columns = glyph_width(take_glyph(&next));
        width -= columns;
        if (width < 0 && columns && end > text)
            break;
    }
    return end - text;
}

char *text_clean(const char *text)
{
    GString *clean = g_string_new(NULL);
    while (*text)
        g_string_append_unichar(clean, take_glyph(&text));
    return g_string_free(clean, false);
}

Grid *grid_new(int width, int height, bool plain)
{
    size_t count = (size_t)width * height;
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){width, height, plain, plain, g_new(GridCell, count), 0};
    for (size_t i = 0; i < count; i++)
        grid->cells[i] = (GridCell){{' '}, INK_TEXT};
    return grid;
}

void grid_free(Grid *grid)
{
    g_free(grid->cells);
    g_free(grid);
}

Canvas canvas_of(Grid *grid)
{
    return (Canvas){grid, 0, 0, grid->width, grid->height, 0, grid->height, grid->width};
}

Canvas canvas_part(Canvas canvas, int x, int y, int width, int height)
{
    canvas.x += x;
    canvas.y += y;
    canvas.width = MAX(width, 0);
    canvas.height = MAX(height, 0);
    canvas.top = MAX(canvas.top, canvas.y);
    canvas.bottom = MIN(canvas.bottom, canvas.y + canvas.height);
    canvas.right = MIN(canvas.right, canvas.x + canvas.width);
    return canvas;
}

Canvas canvas_from(Canvas canvas, int x, int y)
{
    return canvas_part(canvas, x, y, canvas.width - x, ENDLESS);
}

Canvas canvas_cut_bottom(Canvas *canvas, int rows)
{
    rows = CLAMP(rows, 0, canvas->height);
    Canvas part = canvas_part(*canvas, 0, canvas->height - rows, canvas->width, rows);
    *canvas = canvas_part(*canvas, 0, 0, canvas->width, canvas->height - rows);
    return part;
}

Canvas canvas_hidden(Canvas canvas)
{
    canvas.bottom = canvas.top;
    return canvas;
}

static bool shows_row(Canvas canvas, int y)
{
    return canvas.y + y >= canvas.top && canvas.y + y < canvas.bottom;
}

/* Returns the cell, or NULL if it is out of sight. */
static GridCell *put(Canvas canvas, int x, int y, Pen pen, gunichar glyph, int width)
{
    int column = canvas.x + x;
    if (x < 0 || column < 0 || column + width > canvas.right)
        return NULL;
    canvas.grid->reach = MAX(canvas.grid->reach, column + width);
    if (!shows_row(canvas, y))
        return NULL;
    GridCell *cell = grid_row(canvas.grid, canvas.y + y) + column;
    /* Half of a wide character cannot stay. */
    if (!cell->glyphs[0])
        cell[-1] = (GridCell){{' '}, cell->pen};
    if (column + width < canvas.grid->width && !cell[width].glyphs[0])
        cell[width].glyphs[0] = ' ';
    *cell = (GridCell){{glyph}, pen};
    if (width == 2)
        cell[1] = (GridCell){{0}, pen};
    return cell;
}

void canvas_put(Canvas canvas, int x, int y, Pen pen, gunichar glyph)
{
    put(canvas, x, y, pen, glyph, 1);
}

void canvas_fill(Canvas canvas, int x, int y, int count, Pen pen, gunichar glyph)
{
    for (int i = 0; i < count; i++)
        canvas_put(canvas, x + i, y, pen, glyph);
}

/* Joiners and variation selectors are dropped: terminals disagree on the widths they lead to. */
static void add_accent(GridCell *cell, gunichar accent)
{
    if (cell && g_unichar_ismark(accent) && (accent < 0xfe00 || accent > 0xfe0f))
        cell->glyphs[cell->glyphs[1] ? 2 : 1] = accent;
}

static int put_text(Canvas canvas, int x, int y, Pen pen, const char *text, const char *end)
{
    for (GridCell *cell = NULL; text < end;) {
        gunichar glyph = take_glyph(&text);
        int width = glyph_width(glyph);
        if (width)
            cell = put(canvas, x, y, pen, glyph, width);
        else
            add_accent(cell, glyph);
        x += width;
    }
    return x;
}

int canvas_text(Canvas canvas, int x, int y, Pen pen, const char *text)
{
    return put_text(canvas, x, y, pen, text, strchr(text, '\0'));
}

int canvas_fit(Canvas canvas, int x, int y, int width, Pen pen, const char *text)
{
    if (text_width(text) <= width)
        return canvas_text(canvas, x, y, pen, text);
    if (width > 2)
        x = put_text(canvas, x, y, pen, text, text + text_prefix(text, width - 1));
    return width > 0 ? canvas_text(canvas, x, y, pen, "…") : x;
}

int canvas_print(Canvas canvas, int x, int y, Pen pen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    return canvas_text(canvas, x, y, pen, text);
}

int canvas_right(Canvas canvas, int end, int y, Pen pen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    int x = end - text_width(text);
    canvas_text(canvas, x, y, pen, text);
    return x;
}

int canvas_paragraph(Canvas canvas, Pen pen, const char *text)
{
    for (int y = 0;; y++) {
        const char *end = text + text_prefix(text, canvas.width);
        const char *newline = memchr(text, '\n', end - text + 1);
        const char *space = *end && !newline ? memrchr(text, ' ', end - text + 1) : NULL;
        end = newline ?: space && space > text ? space : end;
        put_text(canvas, 0, y, pen, text, end);
        if (!*end)
            return y + 1;
        text = end + (*end == '\n' || *end == ' ');
    }
}

void canvas_bar(Canvas canvas, int x, int y, int width, Pen pen, double fraction)
{
    int halves = lround(fmin(fmax(fraction, 0), 1) * width * 2);
    canvas_fill(canvas, x, y, width, INK_FAINT, canvas.grid->plain ? U'─' : U'━');
    canvas_fill(canvas, x, y, halves / 2, pen, U'━');
    if (halves % 2)
        canvas_put(canvas, x + halves / 2, y, pen, U'╸');
}

void canvas_emphasise(Canvas canvas, bool chosen)
{
    for (int x = canvas.x; shows_row(canvas, 0) && x < canvas.right; x++) {
        Pen *pen = &grid_row(canvas.grid, canvas.y)[x].pen;
        *pen = (chosen && *pen == INK_TEXT ? INK_ACCENT : *pen) | BOLD;
    }
}

Canvas canvas_frame(Canvas canvas, const char *title)
{
    int right = canvas.width - 1, bottom = canvas.height - 1;
    for (int y = 0; y <= bottom; y++) {
        canvas_put(canvas, 0, y, INK_FAINT, y == 0 ? U'╭' : y == bottom ? U'╰' : U'│');
        canvas_put(canvas, right, y, INK_FAINT, y == 0 ? U'╮' : y == bottom ? U'╯' : U'│');
    }
    canvas_fill(canvas, 1, 0, right - 1, INK_FAINT, U'─');
    canvas_fill(canvas, 1, bottom, right - 1, INK_FAINT, U'─');
    canvas_put(canvas, 1, 0, INK_TEXT, ' ');
    canvas_put(canvas, canvas_fit(canvas, 2, 0, right - 3, BOLD, title), 0, INK_TEXT, ' ');
    return canvas_part(canvas, 2, 1, right - 3, bottom - 1);
}
