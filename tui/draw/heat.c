/* A heat figure is set like a score. A word has the same columns throughout its block; the rows of
 * one aspect wrap together, in staves, so that models and hops stay one above the other. */
#include "tui/draw/heat_columns.h"
#include "tui/draw/lattice.h"

enum { VERDICTS_MOST = 5 };

typedef struct {
    const Heat *heat;
    HeatStyle style;
    Columns columns;
    const HeatBlock *block;
    const Stretch *places; /* of the block's words, each in its stave */
    bool answered;         /* by any row of the block */
} Score;

Pen word_pen(const HeatRow *row, const HeatLine *line, int index)
{
    const HeatWord *word = &row->words[index];
    Pen pen = line->inks[index] ?: word->unknown || line->part ? INK_MUTED : INK_TEXT;
    return pen | (word->unknown ? ITALIC : 0) | (word->term && !line->part ? UNDERLINE | BOLD : 0);
}

/* Returns the rows used. */
static int draw_words(Canvas canvas, const Score *score, const HeatRow *row, const HeatLine *line,
                      Stretch words)
{
    bool numbers = has_numbers_below(canvas, score->heat) && !row->objection;
    bool in_sight = canvas.y + numbers >= canvas.top && canvas.y < canvas.bottom;
    for (int i = words.from; i < words.to && in_sight; i++) {
        Stretch at = score->places[i];
        g_autofree char *text = word_text(canvas, score->heat, row, line, i);
        Pen pen = word_pen(row, line, i);
        int end = canvas_fit(canvas, at.from, 0, at.to - at.from, pen, text);
        if (pen & UNDERLINE && i + 1 < words.to && row->words[i + 1].term)
            canvas_fill(canvas, end, 0, score->places[i + 1].from - end, UNDERLINE, ' ');
        if (numbers)
            canvas_text(canvas, at.from, 1, line->inks[i] ? INK_TEXT : INK_MUTED,
                        heat_number(line, i).text);
        if (score->style.on_word && canvas.y >= canvas.top)
            score->style.on_word(canvas_part(canvas, at.from, 0, at.to - at.from + 1, 1), row, i,
                                 score->style.data);
    }
    return 1 + numbers;
}

static void draw_verdict(Canvas canvas, const Columns *columns, const Verdict *verdict, bool chosen)
{
    Ink ink = chosen ? palette_label(verdict->label) : INK_MUTED;
    g_autofree char *label = columns->tight ? verdict_short(verdict) : g_strdup(verdict->label);
    int x = gutter_of(columns);
    canvas_fit(canvas, x, 0, columns->verdict - x - 1, chosen ? ink | BOLD : ink, label);
    canvas_bar(canvas, columns->verdict, 0, columns->bar, ink, verdict->probability);
    g_autofree char *number = g_strdup_printf("%.2f", verdict->probability);
    const char *shown = !columns->tight ? number : *number == '0' ? number + 1 : "1.0";
    canvas_text(canvas, columns->verdict + columns->bar + !!columns->bar, 0,
                chosen ? INK_TEXT : INK_MUTED, shown);
}

static void draw_others(Canvas canvas, const Columns *columns, const HeatRow *row)
{
    int width = columns->others / OTHERS_MOST,
        x = columns->verdict + columns->bar + strlen(" 0.00");
    for (int i = 1; i < MIN(row->verdict_count, 1 + OTHERS_MOST); i++) {
        g_autofree char *label = verdict_short(&row->verdicts[i]);
        canvas_right(canvas, x + i * width, 0, INK_MUTED, "%s %.2f", label,
                     row->verdicts[i].probability);
    }
}

/* Returns the rows that they need, beside a row of the figure that has `rows`. */
static int draw_verdicts(Canvas canvas, const Score *score, const HeatRow *row, int rows)
{
    int most = score->style.verdicts == VERDICTS_ALL      ? VERDICTS_MOST
               : score->style.verdicts == VERDICTS_BESIDE ? MIN(rows, VERDICTS_MOST)
                                                          : 1;
    int count = MIN(row->verdict_count, score->columns.others ? 1 : most);
    if (score->columns.others)
        draw_others(canvas, &score->columns, row);
    for (int i = 0; i < count; i++)
        draw_verdict(canvas_from(canvas, 0, i), &score->columns, &row->verdicts[i], !i);
    return count;
}

/* While no model has an answer, the words are shown once, and so is an objection that all make. */
static bool is_unanimous(const Score *score)
{
    const HeatRow *rows = score->block->rows;
    for (int i = 0; i < score->block->row_count; i++)
        if (!rows[i].objection || !g_str_equal(rows[i].objection, rows->objection))
            return false;
    return true;
}

/* One stave of a row, to the right of its aspect. Returns the rows used. */
static int draw_row(Canvas canvas, const Score *score, const HeatRow *row, Stretch words)
{
    const Columns *columns = &score->columns;
    Canvas text = canvas_from(canvas, columns->run + columns->label, 0);
    bool first = row == score->block->rows, unanimous = is_unanimous(score);
    int y = 0;
    for (int i = 0; i < row->line_count && (!row->objection || (first && !score->answered)); i++) {
        const HeatLine *line = &row->lines[i];
        canvas_fit(canvas, columns->run + line->part, y, columns->label - GUTTER - line->part,
                   INK_MUTED | (line->part ? ITALIC : 0), line->label);
        y += draw_words(canvas_from(text, 0, y), score, row, line, words);
    }
    y += draw_lattice(canvas_part(text, 0, y, columns->words, text.height), row, score->places,
                      words, score->style.paths);
    bool due = score->answered ? !words.from : words.to == row->word_count;
    int named = row->objection ? y : 0;
    if (row->objection && due && (first || !unanimous))
        y += canvas_paragraph(canvas_from(text, 0, y), INK_MUTED | ITALIC, row->objection);
    if (y > named && !unanimous)
        canvas_fit(canvas, 0, named, columns->run - gutter_of(columns),
                   words.from ? INK_MUTED : INK_TEXT, row->run);
    return y;
}

static int stave_end(const Score *score, int first)
{
    int end = MIN(first + 1, score->block->word_count);
    while (end < score->block->word_count && score->places[end].from > 0)
        end++;
    return end;
}

/* Whether a blank row parts the staves of an aspect's rows. */
static bool is_parted(Canvas canvas, const Score *score, const HeatRow *rows, int count)
{
    bool stacked = count > 1 || rows->line_count > 1 || has_numbers_below(canvas, score->heat);
    return stacked && score->answered && !score->heat->options.terse &&
           stave_end(score, 0) < score->block->word_count;
}

/* The rows of one aspect, to the right of its name. */
static int draw_staves(Canvas canvas, const Score *score, const HeatRow *rows, int count)
{
    const Columns *columns = &score->columns;
    Canvas verdicts = canvas_from(canvas, columns->run + columns->label + columns->words, 0);
    bool parted = is_parted(canvas, score, rows, count);
    int y = 0;
    Stretch words = {0};
    do {
        y += words.to && parted;
        words = (Stretch){words.to, stave_end(score, words.to)};
        for (const HeatRow *row = rows; row < rows + count; row++) {
            int used = draw_row(canvas_from(canvas, 0, y), score, row, words);
            int beside = count > 1 && !words.from
                             ? draw_verdicts(canvas_from(verdicts, 0, y), score, row, used)
                             : 0;
            y += MAX(used, beside);
        }
    } while (words.to < score->block->word_count);
    return count > 1 ? y : MAX(y, draw_verdicts(verdicts, score, rows, y));
}

static int draw_aspect(Canvas canvas, const Score *score, const HeatRow *rows, int count)
{
    const Columns *columns = &score->columns;
    int answering = 0;
    while (rows[answering].objection && answering + 1 < count)
        answering++;
    g_autofree char *name = aspect_text(columns, &rows[answering]);
    if (rows->pinned)
        canvas_put(canvas, 0, 0, INK_WARNING, U'•');
    int y = columns->headings && *name;
    canvas_fit(canvas, columns->pin, 0, y ? canvas.width - columns->pin : columns->aspect - GUTTER,
               INK_ACCENT | (y ? BOLD : 0), name);
    return y +
           draw_staves(canvas_from(canvas, columns->pin + columns->aspect, y), score, rows, count);
}

static int draw_block(Canvas canvas, Score score)
{
    const HeatRow *rows = score.block->rows, *end = rows + score.block->row_count;
    g_autofree Stretch *places = place_words(canvas, score.heat, score.block, score.columns.words);
    score.places = places;
    for (const HeatRow *row = rows; row < end; row++)
        score.answered |= !row->objection;
    int y = 0;
    for (int count; rows < end; rows += count) {
        for (count = 1; rows + count < end && rows[count].same_aspect;)
            count++;
        y += y ? MAX(score.style.gap, is_parted(canvas, &score, rows, count)) : 0;
        y += draw_aspect(canvas_from(canvas, 0, y), &score, rows, count);
    }
    return y;
}

int draw_heat(Canvas canvas, const Heat *heat, HeatStyle style)
{
    Score score = {heat, style, columns_measure(canvas, heat, style), .block = heat->blocks};
    int y = 0;
    for (; score.block < heat->blocks + heat->block_count; score.block++) {
        y += y ? style.gap : 0;
        y += draw_block(canvas_from(canvas, 0, y), score);
    }
    return y;
}

int draw_heat_key(Canvas canvas, const HeatKey *key)
{
    if (key->ink_count && canvas.grid->plain)
        return 0;
    int x = canvas_print(canvas, 0, 0, INK_MUTED, " %s ", key->before);
    for (int i = 0; i < key->ink_count; i++)
        x = canvas_text(canvas, x, 0, key->inks[i], key->ink_count > SHADES ? " " : "  ");
    return *key->after ? canvas_print(canvas, x, 0, INK_MUTED, " %s ", key->after) : x;
}
