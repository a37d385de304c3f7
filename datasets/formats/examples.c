#include "datasets/formats/examples.h"

#include "datasets/formats/table.h"
#include "datasets/names.h"

#define MAGIC "#dymem-examples "

enum { VERSION = 1 };

static const char *const measures[] = {[DIALECT_NONE] = "macro",
                                       [DIALECT_SEGMENTED] = "",
                                       [DIALECT_TWEETS] = "polarity",
                                       [DIALECT_STANCE] = "stance",
                                       NULL};

static const char special[] = "\\\t\n\r", escapes[] = "\\tnr";

static void write_cell(GString *out, const char *text, char end)
{
    for (size_t plain; text && *text; text += plain) {
        plain = strcspn(text, special);
        g_string_append_len(out, text, plain);
        if (text[plain])
            g_string_append_printf(out, "\\%c", escapes[strchr(special, text[plain++]) - special]);
    }
    g_string_append_c(out, end);
}

GString *examples_write(const Dataset *dataset)
{
    Dialect dialect = !dataset->scored                              ? DIALECT_NONE
                      : g_strcmp0(*dataset->scored, "against") == 0 ? DIALECT_STANCE
                                                                    : DIALECT_TWEETS;
    GString *out = g_string_new(NULL);
    g_string_printf(out, MAGIC "%d %s %s\n", VERSION, task_names[dataset->task], measures[dialect]);
    for (guint i = 0; i < dataset->examples->len; i++) {
        const Example *example = &g_array_index(dataset->examples, Example, i);
        write_cell(out, example->text, '\t');
        write_cell(out, example->label, '\t');
        write_cell(out, example->aspect, example->end ? '\t' : '\n');
        if (example->end)
            g_string_append_printf(out, "%ld\t%ld\n", g_utf8_strlen(example->text, example->begin),
                                   g_utf8_strlen(example->text, example->end));
    }
    return out;
}

static void read_cell(Table *table, Span cell)
{
    table_begin_cell(table);
    for (const char *slash; (slash = memchr(cell.begin, '\\', span_length(cell)));) {
        const char *escape = slash + 1 < cell.end && slash[1] ? strchr(escapes, slash[1]) : NULL;
        g_string_append_len(table->bytes, cell.begin, slash - cell.begin);
        g_string_append_c(table->bytes, escape ? special[escape - escapes] : '\\');
        cell.begin = slash + (escape ? 2 : 1);
    }
    g_string_append_len(table->bytes, cell.begin, span_length(cell));
    table_end_cell(table);
}

/* A line of tabs alone is an example with no text, which keeps its place among the rows. */
static bool examples_next(Table *table, GError **error)
{
    Span line;
    do {
        input_mark(table->input);
        if (!input_line(table->input, &line, error))
            return false;
    } while (line.begin && !span_length(line));
    table->line = input_line_number(table->input);
    if ((table->ended = !line.begin))
        return true;
    for (const char *tab; table->cells->len < table->names->len; line.begin = tab + 1) {
        tab = memchr(line.begin, '\t', span_length(line));
        read_cell(table, (Span){line.begin, tab ?: line.end});
        if (!tab)
            break;
    }
    return true;
}

static bool examples_open(Table *table, GError **error)
{
    static const char *const names[][6] = {
        [TASK_TERM] = {"text", "label", "term", "from", "to"},
        [TASK_CATEGORY] = {"text", "label", "category"},
        [TASK_MESSAGE] = {"text", "label"},
    };
    Span line;
    if (!input_filled_line(table->input, &line, error))
        return false;
    g_autofree char *header = g_strndup(line.begin, span_length(line));
    g_auto(GStrv) words = g_strsplit(header, " ", 0);
    if (g_strv_length(words) > 1 && g_ascii_strtoll(words[1], NULL, 10) > VERSION)
        return FAIL_AT(table->input, 1, error, "a newer release of dymem wrote it");
    if (g_strv_length(words) == 4 && g_str_equal(words[2], "typed")) {
        table->format = &plain_format;
        return plain_format.open(table, error);
    }
    int task = g_strv_length(words) == 4 ? names_index(task_names, words[2]) : -1;
    int dialect = task > TASK_AUTO && *words[3] ? names_index(measures, words[3]) : -1;
    if (dialect < 0)
        return FAIL_AT(table->input, 1, error, "its first line is damaged");
    table->dialect = dialect;
    /* A script may only have guessed which kind its aspects are. Whoever asks for a kind knows. */
    Task asked = table->options->task;
    bool either = task != TASK_MESSAGE && (asked == TASK_TERM || asked == TASK_CATEGORY);
    table_name(table, names[either ? (int)asked : task]);
    /* Settings that name columns are meant for a run's other files. */
    table->options = table->state = g_memdup2(
        &(ReadOptions){.task = table->options->task, .unlabelled = table->options->unlabelled},
        sizeof(ReadOptions));
    return true;
}

static bool examples_recognise(Span line)
{
    return span_length(line) >= strlen(MAGIC) && !memcmp(line.begin, MAGIC, strlen(MAGIC));
}

const Format examples_format = {
    .recognise = examples_recognise,
    .open = examples_open,
    .next = examples_next,
    .ready = table_line_is_ready,
    .close = g_free,
    .made_up_offsets = true,
};
