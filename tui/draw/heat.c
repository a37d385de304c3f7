#include "tui/draw/lattice.h"

enum { ASPECT_MOST = 16, LABEL_MOST = 12, HOP_WIDTH = 7, NUMBER_WIDTH = 5, VERDICTS_MOST = 5 };
enum { PATH_LABEL_MOST = 14 };

/* The widths of the columns, gaps included. */
typedef struct {
    int pin, aspect, hop, words, label, bar;
} Columns;

/* Without colour the term is bracketed, and a word that would be shaded carries its weight. */
static char *word_text(Canvas canvas, const HeatRow *row, const HeatLine *line, int index)
{
    const HeatWord *word = &row->words[index];
    bool plain = canvas.grid->plain, bracketed = plain && word->term;
    GString *text = g_string_new(bracketed && (!index || !word[-1].term) ? "[" : "");
    g_string_append(text, word->text);
    if (word->unknown)
        g_string_append(text, "°");
    if (bracketed && (index + 1 == row->word_count || !word[1].term))
        g_string_append(text, "]");
    if (plain && line->inks[index] != INK_TEXT)
        g_string_append_printf(text, "(%s)", heat_number(line, index).text);
    return g_string_free(text, false);
}

static Pen word_pen(const HeatRow *row, const HeatLine *line, int index)
{
    const HeatWord *word = &row->words[index];
    Pen pen = line->inks[index];
    if (word->unknown)
        pen = (pen ?: INK_MUTED) | ITALIC;
    return word->term ? pen | UNDERLINE | BOLD : pen;
}

/* Draws words from `first` on until the line is full, notes their places, and returns the next. */
static int draw_line(Canvas canvas, const HeatRow *row, const HeatLine *line, int first,
                     Stretch *places)
{
    int i = first;
    for (int x = 0; i < row->word_count; i++) {
        g_autofree char *text = word_text(canvas, row, line, i);
        if (x && x + 1 + text_width(text) > canvas.width)
            break;
        if (x)
            x = canvas_text(canvas, x, 0,
                            row->words[i].term && row->words[i - 1].term ? UNDERLINE : 0, " ");
        places[i].from = x;
        places[i].to = x = canvas_fit(canvas, x, 0, canvas.width, word_pen(row, line, i), text);
    }
    return i;
}

/* Returns the number of rows, and in `widest` the columns used. */
static int draw_words(Canvas canvas, const HeatRow *row, const HeatLine *line, PathDetail paths,
                      int *widest)
{
    g_autofree Stretch *places = g_new0(Stretch, row->word_count + 1);
    int y = 0;
    for (Stretch words = {0}; words.to < row->word_count; words.from = words.to) {
        words.to = draw_line(canvas_from(canvas, 0, y++), row, line, words.from, places);
        y += draw_lattice(canvas_from(canvas, 0, y), row, places, words, paths);
        *widest = MAX(*widest, places[words.to - 1].to + (row->path_count ? PATH_LABEL_MOST : 0));
    }
    return MAX(y, 1);
}

static Columns measure(Canvas canvas, const Heat *heat)
{
    Columns columns = {.hop = heat->options.hop == EVERY_HOP && heat->hop_count > 1 ? HOP_WIDTH : 0,
                       .bar = canvas.width >= 100  ? 12
                              : canvas.width >= 60 ? 6
                                                   : 0};
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        columns.pin = MAX(columns.pin, 2 * row->pinned);
        if (*row->aspect)
            columns.aspect = MAX(columns.aspect, text_width(row->aspect) + 2);
        for (int i = 0; i < row->verdict_count; i++)
            columns.label = MAX(columns.label, MIN(text_width(row->verdicts[i].label), LABEL_MOST));
        for (const HeatLine *line = row->lines; line < row->lines + row->line_count; line++)
            draw_words(canvas_hidden(canvas), row, line, DETAIL_POLAR, &columns.words);
    }
    columns.aspect = MIN(columns.aspect, MIN(ASPECT_MOST, canvas.width / 5));
    columns.label += 3;
    int room = canvas.width - columns.pin - columns.aspect - columns.hop - columns.label -
               columns.bar - NUMBER_WIDTH;
    /* Verdicts line up at the right edge, unless that is too far from the words to follow. */
    columns.words = MAX(room > columns.words + 80 ? columns.words + 2 : room, 4);
    return columns;
}

static void draw_verdict(Canvas canvas, const Columns *columns, const Verdict *verdict, bool chosen)
{
    Ink ink = chosen ? palette_label(verdict->label) : INK_MUTED;
    canvas_fit(canvas, 2, 0, columns->label - 3, chosen ? ink | BOLD : ink, verdict->label);
    canvas_bar(canvas, columns->label, 0, columns->bar, ink, verdict->probability);
    canvas_print(canvas, columns->label + columns->bar, 0, chosen ? INK_TEXT : INK_MUTED, " %.2f",
                 verdict->probability);
}

static int draw_row(Canvas canvas, const Columns *columns, const HeatRow *row, HeatStyle style,
                    int hop)
{
    int x = columns->pin + columns->aspect + columns->hop, y = 0, widest = 0;
    if (row->pinned)
        canvas_put(canvas, 0, 0, INK_WARNING, U'•');
    canvas_fit(canvas, columns->pin, 0, columns->aspect - 2, INK_ACCENT, row->aspect);
    for (const HeatLine *line = row->lines; line < row->lines + row->line_count; line++) {
        if (columns->hop)
            canvas_text(canvas, x - columns->hop, y, INK_MUTED, line->label);
        Canvas words = canvas_part(canvas, x, y, columns->words, canvas.height);
        y += draw_words(words, row, line, style.paths, &widest);
    }
    int verdicts = MIN(row->verdict_count, hop == EVERY_HOP ? VERDICTS_MOST : 1);
    for (int i = 0; i < verdicts; i++)
        draw_verdict(canvas_from(canvas, x + columns->words, i), columns, &row->verdicts[i], !i);
    return MAX(y, verdicts);
}

int draw_heat(Canvas canvas, const Heat *heat, HeatStyle style)
{
    Columns columns = measure(canvas, heat);
    int y = 0;
    for (int i = 0; i < heat->row_count; i++) {
        y += i ? style.gap : 0;
        y +=
            draw_row(canvas_from(canvas, 0, y), &columns, &heat->rows[i], style, heat->options.hop);
    }
    return y;
}
