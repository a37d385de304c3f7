#include "datasets/formats/table.h"

void table_clear_row(Table *table)
{
    g_array_set_size(table->cells, 0);
    g_string_truncate(table->bytes, 0);
    table->problem = table->excuse = NULL;
    table->continues = false;
}

void table_begin_cell(Table *table)
{
    g_array_append_vals(table->cells, &(CellPlace){.start = table->bytes->len}, 1);
}

void table_end_cell(Table *table)
{
    g_string_append_c(table->bytes, '\0');
}

void table_add(Table *table, Span text)
{
    table_begin_cell(table);
    g_string_append_len(table->bytes, text.begin, span_length(text));
    table_end_cell(table);
}

static void add_number(Table *table, long number)
{
    char digits[24];
    table_add(table, (Span){digits, digits + g_snprintf(digits, sizeof digits, "%ld", number)});
}

void table_add_offsets(Table *table, const char *text, size_t begin, size_t end)
{
    long from = g_utf8_strlen(text, begin), to = from + g_utf8_strlen(text + begin, end - begin);
    add_number(table, from);
    add_number(table, to);
}

char *table_cell(const Table *table, int column)
{
    bool present = column >= 0 && (guint)column < table->cells->len;
    return table->bytes->str +
           (present ? g_array_index(table->cells, CellPlace, column).start : table->bytes->len);
}

bool table_row_is_blank(const Table *table)
{
    for (guint i = 0; i < table->cells->len; i++)
        if (span_length(unicode_trim(span_of(table_cell(table, i)))))
            return false;
    return true;
}

void table_name(Table *table, const char *const *names)
{
    for (; *names; names++)
        g_ptr_array_add(table->names, g_strdup(*names));
}

void table_name_from_row(Table *table)
{
    g_ptr_array_set_size(table->names, 0);
    for (guint i = 0; i < table->cells->len; i++) {
        Span name = unicode_trim(span_of(table_cell(table, i)));
        g_ptr_array_add(table->names, g_strndup(name.begin, span_length(name)));
    }
}

bool table_line_matches(Span line, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(regex, line.begin, span_length(line), 0, 0, NULL, NULL);
}

bool table_next(Table *table, GError **error)
{
    table_clear_row(table);
    return table->ended || table->format->next(table, error);
}

static bool choose_format(Table *table, GError **error)
{
    static const Format *const announced[] = {&semeval_format};
    Span line;
    do
        if (!input_raw_line(table->input, &line, error))
            return false;
    while (line.begin && table_line_matches(line, "^\\s*$"));
    for (size_t i = 0; line.begin && !table->format && i < G_N_ELEMENTS(announced); i++)
        if (announced[i]->recognise(line))
            table->format = announced[i];
    input_rewind(table->input);
    return table->format || FAIL(error, "%s: not SemEval XML", source_name(table->source));
}

Table *table_open(const char *path, const ReadOptions *options, GError **error)
{
    g_autoptr(Table) table = g_new(Table, 1);
    *table = (Table){
        .options = options,
        .names = g_ptr_array_new_null_terminated(1, g_free, true),
        .fraction = -1,
        .cells = g_array_new(false, false, sizeof(CellPlace)),
        .bytes = g_string_new(NULL),
    };
    if (!(table->source = source_open(path, error)) ||
        !(table->input = input_new(table->source, options->encoding, error)) ||
        !choose_format(table, error) || !table->format->open(table, error))
        return NULL;
    return g_steal_pointer(&table);
}

void table_free(Table *table)
{
    if (!table)
        return;
    if (table->state)
        table->format->close(table->state);
    input_free(table->input);
    source_free(table->source);
    g_ptr_array_unref(table->names);
    g_array_unref(table->cells);
    g_string_free(table->bytes, true);
    g_free(table);
}
