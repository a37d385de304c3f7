/* A text on each line, with its terms in square brackets. Every line is a row, even a blank one, so
 * that answers line up with the input. */
#include "datasets/formats/table.h"
#include "datasets/marks.h"

typedef struct {
    Marked *marked; /* the last line, if it had brackets */
    guint given;    /* of its examples */
} Plain;

static bool has_more_aspects(const Plain *plain)
{
    return plain->marked && plain->given < plain->marked->examples->len;
}

static bool read_line(Table *table, Plain *plain, GError **error)
{
    Span line;
    input_mark(table->input);
    if (!input_line(table->input, &line, error))
        return false;
    if ((table->ended = !line.begin))
        return true;
    table->line = input_line_number(table->input);
    table_add(table, line);
    g_clear_pointer(&plain->marked, marked_free);
    plain->given = 0;
    /* A text too long to parse stays as it is, for the reader to report. */
    if (table->options->task != TASK_MESSAGE && memchr(line.begin, '[', span_length(line)))
        plain->marked = marked_parse(table_cell(table, 0), NULL, table->options->task, NULL);
    return true;
}

static bool plain_next(Table *table, GError **error)
{
    Plain *plain = table->state;
    if (!has_more_aspects(plain) && !read_line(table, plain, error))
        return false;
    if (!has_more_aspects(plain))
        return true;
    const Example *example = &g_array_index(plain->marked->examples, Example, plain->given);
    table_clear_row(table);
    table->continues = plain->given++ > 0;
    table_add(table, span_of(example->text));
    table_add(table, span_of(example->aspect));
    table_add_offsets(table, example->text, example->begin, example->end);
    return true;
}

static bool plain_ready(Table *table)
{
    return has_more_aspects(table->state) || input_ready(table->input, 1, true, 0);
}

static bool plain_open(Table *table, GError **error G_GNUC_UNUSED)
{
    static const char *const names[][5] = {
        [TASK_TERM] = {"text", "term", "from", "to"},
        [TASK_CATEGORY] = {"text", "category"},
        [TASK_MESSAGE] = {"text"},
    };
    table->state = g_new0(Plain, 1);
    table_name(table, names[table->options->task ?: TASK_TERM]);
    return true;
}

static void plain_close(void *state)
{
    marked_free(((Plain *)state)->marked);
    g_free(state);
}

const Format plain_format = {
    .open = plain_open,
    .next = plain_next,
    .ready = plain_ready,
    .close = plain_close,
    .made_up_offsets = true,
};
