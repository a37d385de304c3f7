#include "sessions/export/plate.h"

enum { LONGEST_TEXT = 32, MOST_OTHERS = 2 };

static const char *keep(const Plate *plate, const char *before, const char *text, const char *after)
{
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    bool cut = g_utf8_strlen(composed, -1) > LONGEST_TEXT;
    if (cut)
        *g_utf8_offset_to_pointer(composed, LONGEST_TEXT - 1) = '\0';
    g_autofree char *whole = g_strconcat(before, composed, cut ? "…" : "", after, NULL);
    return *whole ? g_string_chunk_insert_const(plate->strings, whole) : NULL;
}

/* Returns its cells, which last until the next is added. */
static PlateCell *add_line(Panel *panel, bool opens)
{
    g_array_append_val(panel->opens, opens);
    g_array_set_size(panel->cells, ++panel->lines * panel_columns(panel));
    return panel_cell(panel, panel->lines - 1, 0);
}

static void put_words(const Plate *plate, PlateCell *cells, const HeatRow *row,
                      const HeatLine *line)
{
    for (int i = 0; i < row->word_count; i++) {
        const HeatWord *word = &row->words[i];
        HeatNumber number = heat_number(line, i);
        cells[i] = (PlateCell){
            keep(plate, "", word->text, word->unknown ? HEAT_UNKNOWN_MARK : ""), number,
            line->inks[i],
            (word->term ? STYLE_BOLD | STYLE_UNDERLINE : 0) | (word->unknown ? STYLE_ITALIC : 0) |
                (plate->heat->options.numbers && *number.text ? STYLE_NUMBER : 0)};
    }
}

static const char *verdict_text(const Plate *plate, const char *before, const Verdict *verdict)
{
    char number[16];
    g_snprintf(number, sizeof number, " %.2f", verdict->probability);
    return keep(plate, before, verdict->label, number);
}

/* The likeliest label is beside a row's first line, and the next ones beside its other lines.
 * Effects have one line, and are read against the probabilities, so theirs go on across. */
static void put_verdicts(const Plate *plate, PlateCell *cells, const HeatRow *row, int line)
{
    if (line < row->verdict_count)
        cells[PLATE_VERDICT] =
            (PlateCell){verdict_text(plate, "", &row->verdicts[line]),
                        .ink = line ? INK_MUTED : palette_label(row->verdicts->label),
                        .style = line ? 0 : STYLE_BOLD};
    if (row->objection)
        cells[PLATE_VERDICT] = (PlateCell){"no answer", .ink = INK_MUTED};
    for (int i = 1; row->lines->is_signed && i < MIN(row->verdict_count, 1 + MOST_OTHERS); i++) {
        g_autofree char *before = i > 1 ? g_strconcat(cells[PLATE_OTHERS].text, ", ", NULL) : NULL;
        cells[PLATE_OTHERS] =
            (PlateCell){verdict_text(plate, before ?: "", &row->verdicts[i]), .ink = INK_MUTED};
    }
}

/* With a word to spare at each end, so that two paths never read as one. */
static bool has_room(const Panel *panel, int line, const HeatPath *path)
{
    for (int i = MAX(path->first - 1, 0); i < MIN(path->end + 1, panel->words); i++)
        if (panel_cell(panel, line, PLATE_LABELS + i)->style)
            return false;
    return true;
}

/* Each path that leans one way takes the first line with room for it. */
static void add_paths(const Plate *plate, Panel *panel, const HeatRow *row)
{
    int first_line = panel->lines;
    for (const HeatPath *path = row->paths; path < row->paths + row->path_count; path++) {
        if (path->rank == PATH_NEUTRAL)
            continue;
        int line = first_line;
        while (line < panel->lines && !has_room(panel, line, path))
            line++;
        if (line == panel->lines)
            add_line(panel, false);
        g_autofree char *label = g_strstrip(g_strdup(path->label));
        for (int i = path->first; i < path->end; i++)
            *panel_cell(panel, line, PLATE_LABELS + i) =
                (PlateCell){i == path->end - 1 ? keep(plate, "", label, "") : "", .ink = path->ink,
                            .style = STYLE_PATH | (path->rank == PATH_LEADING ? STYLE_BOLD : 0)};
    }
}

static void add_row(const Plate *plate, Panel *panel, const HeatRow *row)
{
    for (int i = 0; i < row->line_count; i++) {
        const HeatLine *line = &row->lines[i];
        bool named = !i && !row->same_aspect;
        PlateCell *cells = add_line(panel, panel->lines && !i && (named || row->line_count > 1));
        cells[PLATE_ASPECT] =
            (PlateCell){keep(plate, "", named ? row->aspect : "", ""), .ink = INK_ACCENT};
        cells[PLATE_RUN] = (PlateCell){keep(plate, "", i ? "" : row->run, ""), .ink = INK_TEXT};
        cells[PLATE_LINE] = (PlateCell){keep(plate, "", line->label, ""), .ink = INK_MUTED,
                                        .style = line->part ? STYLE_ITALIC : 0};
        put_words(plate, cells + PLATE_LABELS, row, line);
        put_verdicts(plate, cells + PLATE_LABELS + panel->words, row, i);
    }
    add_paths(plate, panel, row);
    if (row->objection)
        g_ptr_array_add(plate->notes,
                        g_strconcat(row->run, *row->run ? ": " : "", row->objection, NULL));
}

Plate *plate_new(const Heat *heat, Theme theme)
{
    Plate *plate = g_new(Plate, 1);
    *plate = (Plate){.heat = heat,
                     .theme = theme,
                     .panel_count = heat->block_count,
                     .panels = g_new(Panel, heat->block_count),
                     .notes = g_ptr_array_new_with_free_func(g_free),
                     .strings = g_string_chunk_new(1024)};
    for (int b = 0; b < heat->block_count; b++) {
        const HeatBlock *block = &heat->blocks[b];
        plate->panels[b] = (Panel){.words = block->word_count,
                                   .cells = g_array_new(false, true, sizeof(PlateCell)),
                                   .opens = g_array_new(false, false, sizeof(bool))};
        for (int r = 0; r < block->row_count; r++)
            add_row(plate, &plate->panels[b], &block->rows[r]);
    }
    return plate;
}

void plate_free(Plate *plate)
{
    for (int i = 0; i < plate->panel_count; i++) {
        g_array_unref(plate->panels[i].cells);
        g_array_unref(plate->panels[i].opens);
    }
    g_free(plate->panels);
    g_ptr_array_unref(plate->notes);
    g_string_chunk_free(plate->strings);
    g_free(plate);
}

Paint plate_paint(const Plate *plate, Ink ink)
{
    Paint paint = palette_paint(ink, plate->theme), page = palette_page(plate->theme);
    return (Paint){paint.text == RGB_DEFAULT ? page.text : paint.text,
                   paint.ground == RGB_DEFAULT ? page.ground : paint.ground};
}
