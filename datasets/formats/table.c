#include "datasets/formats/table.h"

#include "datasets/bounds.h"
#include "datasets/formats/examples.h"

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

bool table_line_is_ready(Table *table)
{
    return input_ready(table->input, 1, false, 0);
}

static bool is_blank(Span line)
{
    return line.begin + strspn(line.begin, " \t") >= line.end;
}

bool table_must_answer(Table *table)
{
    return table->options->unlabelled && !input_ready(table->input, 1, true, 0);
}

bool table_start_row(Table *table, Span *line, GError **error)
{
    if (!input_filled_line(table->input, line, error))
        return false;
    table->line = input_line_number(table->input);
    table->ended = !line->begin;
    return true;
}

bool table_glance(Table *table, Span *line, GError **error)
{
    do
        if (!input_glance(table->input, MAX_ROW_BYTES / 2, line, error))
            return false;
    while (line->begin && is_blank(*line) && !table_must_answer(table));
    return true;
}

/* The first line that is not blank decides, since a pipe may have no more to give. */
static bool choose_format(Table *table, GError **error)
{
    static const Format *const announced[] = {&examples_format, &semeval_format,
                                              &json_format,     &tweets_format,
                                              &emotions_format, &segmented_format};
    Span line;
    if (!table_glance(table, &line, error))
        return false;
    input_rewind(table->input);
    if (!line.begin && !table->options->unlabelled)
        return FAIL(error, "%s: it is empty", source_name(table->source));
    table->format = line.begin ? &delimited_format : &plain_format;
    for (size_t i = 0; line.begin && i < G_N_ELEMENTS(announced); i++)
        if (announced[i]->recognise(line)) {
            table->format = announced[i];
            break;
        }
    return true;
}

static bool open_file(Table *table, const char *path, GError **error)
{
    if (!(table->source = source_open(path, table->options->progress, error)))
        return false;
    bool workbook = source_is_workbook(table->source);
    bool always_utf8 = workbook || g_str_has_suffix(path, EXAMPLES_SUFFIX);
    table->input = input_new(table->source, always_utf8 ? NULL : table->options->encoding, error);
    table->format = &workbook_format;
    return table->input && (workbook || choose_format(table, error)) &&
           table->format->open(table, error);
}

Table *table_open(const char *path, const ReadOptions *options, GError **error)
{
    g_autoptr(Table) table = g_new(Table, 1);
    *table = (Table){
        .options = options,
        .names = g_ptr_array_new_with_free_func(g_free),
        .fraction = -1,
        .cells = g_array_new(false, false, sizeof(CellPlace)),
        .bytes = g_string_new(NULL),
    };
    if (open_file(table, path, error))
        return g_steal_pointer(&table);
    if (table->source)
        source_explain(table->source, error);
    return NULL;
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
