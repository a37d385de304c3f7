#include "datasets/formats/header.h"

#include "datasets/bounds.h"
#include "datasets/columns.h"

enum { MOST_LINES = 30, SCORE_OF_TEXT = ROLES };

static void take_names(Table *table)
{
    g_ptr_array_set_size(table->names, 0);
    for (guint i = 0; i < table->cells->len; i++) {
        Span name = unicode_trim(span_of(table_cell(table, i)));
        g_ptr_array_add(table->names, g_strndup(name.begin, span_length(name)));
    }
}

bool header_consider(Header *header, Table *table)
{
    if (table_row_is_blank(table))
        return false;
    guint width = table->cells->len;
    unsigned roles = 0;
    for (guint i = 0; i < MIN(width, MAX_COLUMNS); i++)
        roles |= columns_roles(table_cell(table, i), table->options);
    int known = __builtin_popcount(roles);
    bool has_text = roles & 1U << ROLE_TEXT;

    /* One usual name may be chance, as in the line "Honest, review". Below the top it is believed
     * only in a row of several cells, straight after a title or a gap. */
    header->first_line = header->first_line ?: table->line;
    if (table->line != header->last_line)
        header->previous_line = header->last_line;
    header->last_line = table->line;
    bool set_off =
        header->previous_line == header->first_line || table->line > header->previous_line + 1;
    bool credible =
        table->line == header->first_line || known > 1 || (has_text && width > 1 && set_off);
    int score = 1 + known + has_text * SCORE_OF_TEXT;
    bool wider = table->line == header->line && width > header->width;
    if (!credible || score < header->score + !wider)
        return false;

    header->line = table->line;
    header->score = score;
    header->width = width;
    header->has_text = has_text;
    header->has_more = width > 1 && (roles & (1U << ROLE_ASPECT | 1U << ROLE_LABEL) ||
                                     !g_ascii_strcasecmp(table_cell(table, 0), "id"));
    take_names(table);
    return true;
}

bool header_is_settled(const Header *header, const Table *table)
{
    return (header->has_text && header->has_more) ||
           (header->first_line && table->line - header->first_line >= MOST_LINES);
}

bool header_is_repeated(const Table *table)
{
    for (guint i = 0; i < table->names->len; i++)
        if (!g_str_equal(table_cell(table, i), table->names->pdata[i]))
            return false;
    return table->names->len > 1;
}
