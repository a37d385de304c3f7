#include "tui/draw/heat_columns.h"

enum { NAME_MOST = 20, VERDICT_MOST = 12, SHORT_VERDICT = 3, NUMBER_WIDTH = 5 };
enum { PATH_LABEL_MOST = 14, OTHERS_FROM = 90 };

/* The room that a short sentence needs, and with its weights; and how far from the words a verdict
 * can be followed. */
enum { WORDS_LEAST = 40, PLAIN_WORDS_LEAST = 56, VERDICT_REACH = 80 };

/* Of those that would be shaded; a terse figure leaves out the lighter shades. */
static bool is_numbered(const Heat *heat, Ink ink)
{
    return heat->options.numbers ||
           (ink != INK_TEXT && (!heat->options.terse || (ink - INK_HEAT) % SHADES >= SHADES / 2));
}

char *word_text(Canvas canvas, const Heat *heat, const HeatRow *row, const HeatLine *line,
                int index)
{
    const HeatWord *word = &row->words[index];
    bool plain = canvas.grid->plain, bracketed = plain && word->term;
    GString *text = g_string_new(bracketed && (!index || !word[-1].term) ? "[" : "");
    g_string_append(text, word->text);
    if (word->unknown)
        g_string_append(text, HEAT_UNKNOWN_MARK);
    if (bracketed && (index + 1 == row->word_count || !word[1].term))
        g_string_append(text, "]");
    if (plain && !row->objection && is_numbered(heat, line->inks[index]))
        g_string_append_printf(text, "(%s)", heat_number(line, index).text);
    return g_string_free(text, false);
}

static bool has_term(const HeatRow *row)
{
    return json_is_array(json_object_get(row->source, "term"));
}

char *aspect_text(const Columns *columns, const HeatRow *row)
{
    if (row->objection || has_term(row))
        return g_strdup(row->aspect);
    return *row->aspect ? g_strconcat(row->aspect, columns->terms ? " (category)" : "", NULL)
                        : g_strdup(columns->aspects ? "(all text)" : "");
}

char *verdict_short(const Verdict *verdict)
{
    return g_strndup(verdict->label, text_prefix(verdict->label, SHORT_VERDICT));
}

/* The rows of a block have the same words, so in colour only their marks and numbers differ. */
static int word_width(Canvas canvas, const Heat *heat, const HeatBlock *block, int index)
{
    int own = text_width(block->rows->words[index].text), width = MAX(own, 1);
    bool plain = canvas.grid->plain;
    for (const HeatRow *row = block->rows; row < block->rows + block->row_count; row++) {
        width = MAX(width, own + row->words[index].unknown);
        for (int i = 0; (plain || heat->options.numbers) && i < row->line_count; i++) {
            g_autofree char *text =
                plain ? word_text(canvas, heat, row, &row->lines[i], index) : NULL;
            width = MAX(width, text_width(text ?: heat_number(&row->lines[i], index).text));
        }
    }
    return width;
}

Stretch *place_words(Canvas canvas, const Heat *heat, const HeatBlock *block, int width)
{
    Stretch *places = g_new0(Stretch, block->word_count + 1);
    for (int i = 0, x = 0; i < block->word_count; x = places[i++].to + 1) {
        int own = MIN(word_width(canvas, heat, block, i), width);
        x = x + own > width ? 0 : x;
        places[i] = (Stretch){x, x + own};
    }
    return places;
}

static int widest_words(Canvas canvas, const Heat *heat)
{
    int widest = 0;
    for (const HeatBlock *block = heat->blocks; block < heat->blocks + heat->block_count; block++) {
        g_autofree Stretch *places = place_words(canvas, heat, block, canvas.width);
        for (int i = 0; i < block->word_count; i++)
            widest = MAX(widest, places[i].to);
    }
    return widest + (heat->has_paths ? PATH_LABEL_MOST : 0);
}

static void widen(int *column, const char *text, int indent, int most)
{
    if (*text)
        *column = MAX(*column, MIN(indent + text_width(text), most) + GUTTER);
}

static bool can_shorten(const Heat *heat)
{
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++)
        for (int i = 0; i < row->verdict_count; i++)
            for (int j = 0; j < i; j++)
                if (!strncmp(row->verdicts[i].label, row->verdicts[j].label,
                             text_prefix(row->verdicts[i].label, SHORT_VERDICT)))
                    return false;
    return true;
}

static int room_for_words(Canvas canvas, const Columns *columns)
{
    return canvas.width - columns->pin - columns->aspect - columns->run - columns->label -
           columns->verdict - columns->bar - NUMBER_WIDTH + !columns->bar + columns->tight -
           columns->others;
}

/* Gives the words more room, at the cost of what matters least. */
static void economise(Canvas canvas, const Heat *heat, Columns *columns)
{
    int least = canvas.grid->plain ? PLAIN_WORDS_LEAST : WORDS_LEAST;
    if (room_for_words(canvas, columns) + columns->bar < least && columns->run + columns->label) {
        columns->headings = true;
        columns->aspect = 0;
    }
    if (room_for_words(canvas, columns) < least)
        columns->bar = 0;
    if (room_for_words(canvas, columns) < least && can_shorten(heat)) {
        columns->tight = true;
        columns->run -= columns->run > 0;
        columns->verdict = MIN(columns->verdict, 1 + SHORT_VERDICT + 1);
    }
}

/* Rows that are set one above another all wrap if one does, so what stands to their right goes if
 * that keeps them whole. */
static void avoid_wrapping(Canvas canvas, Columns *columns, int widest)
{
    Columns spare = *columns;
    spare.others = 0;
    if (room_for_words(canvas, &spare) < widest)
        spare.bar = 0;
    if (columns->run + columns->label && room_for_words(canvas, columns) < widest &&
        room_for_words(canvas, &spare) >= widest)
        *columns = spare;
}

Columns columns_measure(Canvas canvas, const Heat *heat, HeatStyle style)
{
    Columns columns = {.bar = canvas.width >= 110 ? 12 : 6};
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        columns.terms |= has_term(row);
        columns.aspects |= *row->aspect != '\0';
    }
    int name_most = CLAMP(canvas.width / 5, 10, NAME_MOST);
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        g_autofree char *aspect = aspect_text(&columns, row);
        columns.pin = MAX(columns.pin, 2 * row->pinned);
        widen(&columns.aspect, aspect, 0, name_most);
        if (style.steady && (*aspect || row->objection))
            columns.aspect = MAX(columns.aspect, name_most / 2 + 2 * GUTTER);
        widen(&columns.run, row->run, 0, NAME_MOST);
        for (const HeatLine *line = row->lines; line < row->lines + row->line_count; line++)
            widen(&columns.label, line->label, line->part, NAME_MOST);
        for (int i = 0; i < row->verdict_count; i++)
            widen(&columns.verdict, row->verdicts[i].label, 1, VERDICT_MOST + 1);
    }
    if (style.verdicts == VERDICTS_ALL && columns.run && canvas.width >= OTHERS_FROM &&
        can_shorten(heat))
        columns.others = OTHERS_MOST * (GUTTER + SHORT_VERDICT + NUMBER_WIDTH);
    economise(canvas, heat, &columns);
    int widest = widest_words(canvas, heat);
    avoid_wrapping(canvas, &columns, widest);
    int room = room_for_words(canvas, &columns);
    columns.words = MAX(room > widest + VERDICT_REACH ? widest + GUTTER : room, 4);
    return columns;
}
