#include "tui/draw/banner.h"

enum { DOTS_HIGH = 5 };

/* A letter's rows, from the top, with spaces between. */
static const char *const font[128] = {
    ['A'] = ".#. #.# ### #.# #.#",
    ['B'] = "##. #.# ##. #.# ##.",
    ['C'] = ".## #.. #.. #.. .##",
    ['D'] = "##. #.# #.# #.# ##.",
    ['E'] = "### #.. ##. #.. ###",
    ['F'] = "### #.. ##. #.. #..",
    ['G'] = ".### #... #.## #..# .###",
    ['H'] = "#.# #.# ### #.# #.#",
    ['I'] = "### .#. .#. .#. ###",
    ['J'] = "..# ..# ..# #.# .#.",
    ['K'] = "#..# #.#. ##.. #.#. #..#",
    ['L'] = "#.. #.. #.. #.. ###",
    ['M'] = "#...# ##.## #.#.# #...# #...#",
    ['N'] = "#..# ##.# #.## #..# #..#",
    ['O'] = ".##. #..# #..# #..# .##.",
    ['P'] = "##. #.# ##. #.. #..",
    ['Q'] = ".##. #..# #..# #.#. .#.#",
    ['R'] = "##. #.# ##. #.# #.#",
    ['S'] = ".## #.. .#. ..# ##.",
    ['T'] = "### .#. .#. .#. .#.",
    ['U'] = "#..# #..# #..# #..# .##.",
    ['V'] = "#...# #...# .#.#. .#.#. ..#..",
    ['W'] = "#...# #...# #.#.# ##.## #...#",
    ['X'] = "#.# #.# .#. #.# #.#",
    ['Y'] = "#.# #.# .#. .#. .#.",
    ['Z'] = "### ..# .#. #.. ###",
    ['0'] = "### #.# #.# #.# ###",
    ['1'] = ".#. ##. .#. .#. ###",
    ['2'] = "##. ..# .#. #.. ###",
    ['3'] = "##. ..# .#. ..# ##.",
    ['4'] = "#.# #.# ### ..# ..#",
    ['5'] = "### #.. ##. ..# ##.",
    ['6'] = ".## #.. ### #.# ###",
    ['7'] = "### ..# .#. .#. .#.",
    ['8'] = "### #.# ### #.# ###",
    ['9'] = "### #.# ### ..# ##.",
    [' '] = ".. .. .. .. ..",
    ['.'] = ". . . . #",
    [','] = ".. .. .. .# #.",
    [':'] = ". # . # .",
    [';'] = ".. .# .. .# #.",
    ['!'] = "# # # . #",
    ['?'] = "##. ..# .#. ... .#.",
    ['\''] = "# # . . .",
    ['"'] = "#.# #.# ... ... ...",
    ['-'] = ".. .. ## .. ..",
    ['+'] = "... .#. ### .#. ...",
    ['/'] = "..# ..# .#. #.. #..",
    ['('] = ".# #. #. #. .#",
    [')'] = "#. .# .# .# #.",
    ['&'] = ".#.. #.#. .#.. #.#. .#.#",
    ['%'] = "#..# ...# .##. #... #..#",
};

static const char *letter_of(char character)
{
    return (unsigned char)character < G_N_ELEMENTS(font) ? font[(int)g_ascii_toupper(character)]
                                                         : NULL;
}

static int letter_width(const char *letter)
{
    return strcspn(letter, " ");
}

/* In dots. */
static int line_width(const char *text, const char *end)
{
    int width = 0;
    for (; text < end; text++)
        width += letter_width(letter_of(*text)) + 1;
    return width - 1;
}

/* The end of the most words that fit in `dots`; NULL if not even one does. */
static const char *line_end(const char *text, int dots)
{
    const char *end = NULL;
    for (const char *next = text; !end || *end == ' '; end = next++) {
        next += strcspn(next, " \n");
        if (line_width(text, next) > dots)
            break;
    }
    return end;
}

/* A dot is square: `scale` columns by as many half rows. */
static bool is_lit(const char *letter, int scale, int column, int half_row)
{
    int row = half_row / scale;
    return row < DOTS_HIGH && letter[row * (letter_width(letter) + 1) + column / scale] == '#';
}

static int line_rows(int scale)
{
    return (DOTS_HIGH * scale + 1) / 2;
}

/* A full cell is a reversed space, which leaves no seam whatever the font and its spacing. */
static void draw_letter(Canvas canvas, Pen pen, const char *letter, int scale)
{
    for (int y = 0; y < line_rows(scale); y++)
        for (int x = 0; x < letter_width(letter) * scale; x++) {
            bool upper = is_lit(letter, scale, x, 2 * y),
                 lower = is_lit(letter, scale, x, 2 * y + 1);
            if (upper && lower)
                canvas_put(canvas, x, y, pen | REVERSE, ' ');
            else if (upper || lower)
                canvas_put(canvas, x, y, pen, upper ? U'▀' : U'▄');
        }
}

static int draw_lines(Canvas canvas, Pen pen, const char *text, int scale, bool centred)
{
    for (int y = 0;; y += line_rows(scale) + (scale + 1) / 2, text++) {
        const char *end = line_end(text, canvas.width / scale);
        if (!end)
            return 0;
        int x = centred ? (canvas.width - line_width(text, end) * scale) / 2 : 0;
        for (; text < end; text++) {
            draw_letter(canvas_from(canvas, x, y), pen, letter_of(*text), scale);
            x += (letter_width(letter_of(*text)) + 1) * scale;
        }
        if (!*text)
            return y + line_rows(scale);
    }
}

int draw_banner(Canvas canvas, Pen pen, const char *text, int scale, bool centred)
{
    if (scale % 2 && !g_get_charset(NULL)) /* there are no half blocks outside UTF-8 */
        return 0;
    for (const char *at = text; *at; at++)
        if (*at != '\n' && !letter_of(*at))
            return 0;
    return *text && draw_lines(canvas_hidden(canvas), pen, text, scale, centred)
               ? draw_lines(canvas, pen, text, scale, centred)
               : 0;
}
