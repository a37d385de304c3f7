/* CSV and TSV. The header gives the separator. Spreadsheets quote both alike, but most published
 * TSV has no quoting, and its quotation marks are ordinary characters: so a row of TSV is taken as
 * quoted only where that reading is sound. */
#include "datasets/formats/header.h"

enum { NO_SEPARATOR = '\n' }; /* a table of one column, whose commas are text */

typedef enum {
    QUOTES_NONE,
    QUOTES_IN_LINE, /* a quoted cell ends on its line, and holds no tab */
    QUOTES_TABBED, /* it may hold line ends or tabs, but not both, as two rows run together would */
    QUOTES_LINES,  /* it may hold line ends, but no tab */
    QUOTES_FULL,
} Quoting;

typedef struct {
    Table *table;
    char separator;
    Quoting quoting;
    Span line;   /* what is left of it */
    bool broken; /* a quote ran on past its line, and did not close soundly */
} Splitter;

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* Appends up to the closing quote or the line's end, and says whether the quote closed. */
static bool take_to_quote(GString *cell, Span *line)
{
    for (;;) {
        const char *quote = memchr(line->begin, '"', span_length(*line));
        bool doubled = quote && quote + 1 < line->end && quote[1] == '"';
        g_string_append_len(cell, line->begin, (quote ?: line->end) + doubled - line->begin);
        line->begin = quote ? quote + 1 + doubled : line->end;
        if (!doubled)
            return quote;
    }
}

/* Reads the cell whose opening quote has been passed, and sets `*sound` if it really was quoted. */
static bool take_quoted(Splitter *splitter, bool *sound, GError **error)
{
    GString *cell = splitter->table->bytes;
    Span *line = &splitter->line;
    Quoting quoting = splitter->quoting;
    bool has_tab = false;
    for (*sound = false;; g_string_append_c(cell, '\n')) {
        size_t start = cell->len;
        bool closed = take_to_quote(cell, line);
        has_tab |= quoting != QUOTES_FULL && memchr(cell->str + start, '\t', cell->len - start);
        if (has_tab && (quoting != QUOTES_TABBED || !closed || splitter->broken))
            return true;
        if (closed)
            break;
        if (quoting == QUOTES_IN_LINE)
            return true;
        splitter->broken = true;
        if (!input_line(splitter->table->input, line, error))
            return false;
        if (!line->begin)
            return true;
    }
    line->begin = skip_spaces(line->begin, line->end);
    *sound = line->begin == line->end || *line->begin == splitter->separator;
    splitter->broken &= !*sound;
    return true;
}

static bool take_cell(Splitter *splitter, GError **error)
{
    Table *table = splitter->table;
    Span whole = splitter->line;
    const char *first = skip_spaces(whole.begin, whole.end);
    table_begin_cell(table);
    if (splitter->quoting != QUOTES_NONE && first < whole.end && *first == '"') {
        size_t start = table->bytes->len;
        bool sound;
        splitter->line.begin = first + 1;
        if (!take_quoted(splitter, &sound, error))
            return false;
        if (sound || splitter->broken)
            return true;
        g_string_truncate(table->bytes, start); /* as in: "Fresh" fish, they said */
    }
    splitter->line.begin =
        memchr(whole.begin, splitter->separator, span_length(whole)) ?: whole.end;
    g_string_append_len(table->bytes, whole.begin, splitter->line.begin - whole.begin);
    return true;
}

static bool split(Splitter *splitter, GError **error)
{
    table_clear_row(splitter->table);
    for (;; splitter->line.begin++) {
        if (!take_cell(splitter, error))
            return false;
        table_end_cell(splitter->table);
        if (splitter->broken || splitter->line.begin == splitter->line.end)
            return true;
    }
}

static Quoting quoting_for(const Table *table, char separator, Span line)
{
    if (separator != '\t')
        return QUOTES_FULL;
    if (!memchr(line.begin, '"', span_length(line)))
        return QUOTES_NONE;
    guint cells = 1;
    for (; line.begin < line.end; line.begin++)
        cells += *line.begin == '\t';
    return cells > table->names->len ? QUOTES_TABBED : QUOTES_LINES;
}

static bool read_row(Table *table, char separator, GError **error)
{
    Splitter splitter = {.table = table, .separator = separator};
    input_mark(table->input);
    if (!input_line(table->input, &splitter.line, error))
        return false;
    if ((table->ended = !splitter.line.begin))
        return true;
    table->line = input_line_number(table->input);
    splitter.quoting = quoting_for(table, separator, splitter.line);
    if (!split(&splitter, error))
        return false;
    if (!splitter.broken)
        return true;
    if (separator != '\t')
        return FAIL_AT(
            table->input, table->line, error,
            "a quote in this row is never closed; a quote within a text is written \"\"");
    input_rewind(table->input);
    splitter = (Splitter){.table = table, .separator = separator, .quoting = QUOTES_IN_LINE};
    return input_line(table->input, &splitter.line, error) && split(&splitter, error);
}

/* In a table of one column, a blank line is the only way to write an empty text. */
static bool blank_is_row(const Table *table)
{
    return table->options->unlabelled && table->names->len == 1;
}

static bool delimited_next(Table *table, GError **error)
{
    const char *separator = table->state;
    do
        if (!read_row(table, *separator, error))
            return false;
    while (!table->ended && !blank_is_row(table) && table_row_is_blank(table));
    for (guint i = table->names->len; i < table->cells->len; i++)
        if (span_length(unicode_trim(span_of(table_cell(table, i)))))
            table->problem =
                "more cells than the header has; quote any text with the separator in it";
    if (header_is_repeated(table))
        table->excuse = PROBLEM_HEADER;
    return true;
}

static bool delimited_ready(Table *table)
{
    return input_ready(table->input, 1, blank_is_row(table), '"');
}

/* Tries the first lines with each separator, but waits for no line that it can do without. */
static bool find_header(Table *table, Header *header, char *separator, GError **error)
{
    enum { MOST_BYTES = 1 << 20 };
    Span line;
    for (size_t bytes = 0; bytes < MOST_BYTES; bytes += span_length(line) + 1) {
        if (!input_line(table->input, &line, error))
            return false;
        if (!line.begin)
            break;
        table->line = input_line_number(table->input);
        for (const char *tried = "\t,;|"; *tried; tried++) {
            Splitter splitter = {table, *tried, QUOTES_IN_LINE, line, false};
            if (split(&splitter, NULL) && header_consider(header, table))
                *separator = header->width > 1 ? *tried : NO_SEPARATOR;
        }
        if (header_is_settled(header, table) || table_must_answer(table))
            break;
    }
    input_rewind(table->input);
    return true;
}

static bool delimited_open(Table *table, GError **error)
{
    const ReadOptions *options = table->options;
    Header header = {0};
    char separator = NO_SEPARATOR;
    if (!find_header(table, &header, &separator, error))
        return false;
    bool column_named = options->text_column && *options->text_column;
    if (options->unlabelled && !header.has_text && !header.has_more && !column_named) {
        Span line;
        if (!table_glance(table, &line, error))
            return false;
        if (line.begin && table_line_matches(line, "^[^\\t,;|.!?]{0,40}(\\t|[,;|][^\\s\\d])"))
            table->doubt = "no column has a usual name for texts, so each line was taken as one; "
                           "if it is a table, give text_column=";
        input_rewind(table->input);
        g_ptr_array_set_size(table->names, 0);
        table->format = &plain_format;
        return plain_format.open(table, error);
    }
    table->state = g_memdup2(&separator, sizeof separator);
    for (Span line; input_line_number(table->input) < header.line;)
        if (!input_raw_line(table->input, &line, error))
            return false;
    return true;
}

const Format delimited_format = {
    .open = delimited_open,
    .next = delimited_next,
    .ready = delimited_ready,
    .close = g_free,
};
