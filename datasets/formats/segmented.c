/* Three lines an example: the sentence with $T$ in place of its term, the term, and the label. The
 * published files were tokenised in the Penn Treebank's way, which spells out brackets. */
#include "datasets/bounds.h"
#include "datasets/formats/table.h"

#define PLACEHOLDER "$T$"

static void restore_brackets(GString *text)
{
    static const char *const brackets[][2] = {{"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["},
                                              {"-RSB-", "]"}, {"-LCB-", "{"}, {"-RCB-", "}"}};
    for (size_t i = 0; i < G_N_ELEMENTS(brackets); i++)
        g_string_replace(text, brackets[i][0], brackets[i][1], 0);
}

static bool segmented_recognise(Span line)
{
    return memmem(line.begin, span_length(line), PLACEHOLDER, strlen(PLACEHOLDER));
}

static bool read_part(Table *table, const char *part, GString *out, GError **error)
{
    Span line;
    if (!input_filled_line(table->input, &line, error))
        return false;
    if (!line.begin || segmented_recognise(line))
        return FAIL_AT(table->input, table->line, error,
                       "the example has no %s; each has three lines: text, term and label", part);
    line = unicode_trim(line);
    g_string_append_len(out, line.begin, span_length(line));
    return true;
}

/* Where the term stands more than once, the first is the one asked about. */
static void add_example(Table *table, GString *text, GString *term, const GString *label)
{
    size_t begin = 0;
    if (text->len <= MAX_TEXT_BYTES && term->len <= MAX_TEXT_BYTES) {
        restore_brackets(text);
        restore_brackets(term);
        begin = strstr(text->str, PLACEHOLDER) - text->str;
        /* One more than fit is enough for the reader to find the text too long. */
        g_string_replace(text, PLACEHOLDER, term->str, MAX_TEXT_BYTES / term->len + 1);
    }
    table_add(table, span_of(text->str));
    table_add(table, span_of(term->str));
    table_add_offsets(table, text->str, begin, begin + term->len);
    table_add(table, span_of(label->str));
}

static bool segmented_next(Table *table, GError **error)
{
    Span line;
    if (!table_start_row(table, &line, error))
        return false;
    if (table->ended)
        return true;
    if (!segmented_recognise(line))
        return FAIL_AT(table->input, table->line, error,
                       "expected a text with " PLACEHOLDER " in place of its term");
    g_autoptr(GString) text = g_string_new_len(line.begin, span_length(line));
    g_autoptr(GString) term = g_string_new(NULL), label = g_string_new(NULL);
    if (!read_part(table, "term", term, error) || !read_part(table, "label", label, error))
        return false;
    add_example(table, text, term, label);
    return true;
}

static bool segmented_ready(Table *table)
{
    return input_ready(table->input, 3, false, 0);
}

static bool segmented_open(Table *table, GError **error G_GNUC_UNUSED)
{
    table_name(table, (const char *[]){"text", "term", "from", "to", "polarity", NULL});
    return true;
}

const Format segmented_format = {
    .recognise = segmented_recognise,
    .open = segmented_open,
    .next = segmented_next,
    .ready = segmented_ready,
    .dialect = DIALECT_SEGMENTED,
    .made_up_offsets = true,
};
