#include "datasets/reader.h"

#include "datasets/bounds.h"
#include "datasets/columns.h"
#include "datasets/formats/table.h"
#include "datasets/labels.h"
#include "datasets/marks.h"

struct Reader {
    Table *table;
    Columns columns;
    guint known_names;   /* how many the table had when `columns` was worked out */
    GArray *carried;     /* of int: the other columns */
    GArray *other_names; /* theirs */
    GArray *cells;       /* of Cell */
    GString *label, *term;
    Record record;
};

static bool learn_columns(Reader *reader, GError **error)
{
    const Table *table = reader->table;
    const int *at = reader->columns.at;
    if (table->names->len > MAX_COLUMNS)
        return FAIL(error, "%s: more than the limit of %d columns", reader_name(reader),
                    MAX_COLUMNS);
    bool changed = !reader->known_names;
    for (guint i = reader->known_names; i < table->names->len && !changed; i++)
        changed = columns_roles(table->names->pdata[i], table->options);
    if (changed && !columns_assign(&reader->columns, table->names, table->options, error)) {
        g_prefix_error(error, "%s: ", reader_name(reader));
        return false;
    }
    for (int i = reader->known_names; i < (int)table->names->len; i++)
        if (i != at[ROLE_TEXT] && i != at[ROLE_ASPECT] &&
            !(table->format->made_up_offsets && (i == at[ROLE_FROM] || i == at[ROLE_TO]))) {
            g_array_append_val(reader->carried, i);
            g_array_append_val(reader->other_names, table->names->pdata[i]);
        }
    reader->known_names = table->names->len;
    g_array_set_size(reader->cells, reader->carried->len);
    return true;
}

static char *cell_for(const Reader *reader, Role role)
{
    return table_cell(reader->table, reader->columns.at[role]);
}

static const char *trim_in_place(char *cell)
{
    Span span = unicode_trim(span_of(cell));
    cell[span.end - cell] = '\0';
    return span.begin;
}

static bool parse_digits(const char *cell, long *count)
{
    char *end;
    *count = strtol(cell, &end, 10);
    return end > cell && !*end && *count >= 0;
}

/* A whole number, which spreadsheets and data frames may write as 7.0, just as they do a label. */
static bool parse_count(const char *cell, long *count)
{
    if (parse_digits(cell, count))
        return true;
    g_autoptr(GString) plain = g_string_new(NULL);
    label_normalise(plain, cell);
    return parse_digits(plain->str, count);
}

/* The code points from `from` up to `to`; empty if the text has no such. */
static Span slice(const char *text, long from, long to)
{
    Span span = {text, text};
    for (long i = 0; i < to; i++) {
        if (!*span.end)
            return (Span){text, text};
        span.end = g_utf8_next_char(span.end);
        if (i < from)
            span.begin = span.end;
    }
    return unicode_trim(span);
}

static bool spells(Span span, const char *term)
{
    if (!span_length(span) || !term)
        return span_length(span);
    if (strlen(term) == span_length(span) && !memcmp(span.begin, term, span_length(span)))
        return true;
    g_autoptr(GString) left = g_string_new(NULL), right = g_string_new(NULL);
    unicode_fold(left, span);
    unicode_fold(right, span_of(term));
    return g_string_equal(left, right);
}

/* Offsets count from the start of the cell; or of the text, if a stray space has come since. */
static const char *place_by_offsets(Reader *reader, Example *example)
{
    long from, to;
    if (!parse_count(cell_for(reader, ROLE_FROM), &from) ||
        !parse_count(cell_for(reader, ROLE_TO), &to))
        return PROBLEM_OFFSETS;
    Span term = slice(cell_for(reader, ROLE_TEXT), from, to);
    if (!spells(term, example->aspect))
        term = slice(example->text, from, to);
    if (!spells(term, example->aspect))
        return PROBLEM_OFFSETS;
    example->begin = term.begin - example->text;
    example->end = term.end - example->text;
    if (!example->aspect)
        example->aspect =
            g_string_append_len(g_string_truncate(reader->term, 0), term.begin, span_length(term))
                ->str;
    return NULL;
}

static bool is_given(const char *cell)
{
    return cell[strspn(cell, " \t")];
}

/* Cells named from and to may also hold addresses or dates. Tables made from SemEval's files give
 * an implicit target as NULL, from 0 to 0. */
static bool has_offsets(const Reader *reader)
{
    long from, to;
    const char *end = cell_for(reader, ROLE_TO);
    return is_given(end) &&
           (parse_count(end, &to) ? to > 0 : parse_count(cell_for(reader, ROLE_FROM), &from));
}

/* Finds the term in the text, or says why not. */
static const char *place_term(Reader *reader, Example *example)
{
    const char *nth = cell_for(reader, ROLE_ORDINAL);
    long ordinal = 0;
    if (has_offsets(reader))
        return place_by_offsets(reader, example);
    if (!example->aspect)
        return NULL;
    if (is_given(nth) && (!parse_count(nth, &ordinal) || ordinal > MAX_TEXT_BYTES))
        return PROBLEM_OFFSETS;
    if (marks_find(example->text, example->aspect, ordinal, &example->begin, &example->end))
        return NULL;
    if (g_str_equal(example->aspect, "NULL"))
        example->aspect = NULL;
    return example->aspect && reader->columns.task == TASK_TERM ? PROBLEM_ABSENT : NULL;
}

static const char *check_example(Reader *reader, Example *example)
{
    const Table *table = reader->table;
    Task task = reader->columns.task;
    if (table->problem)
        return table->problem;
    if (table->excuse && !table->options->unlabelled)
        return table->excuse;
    if (!*example->text)
        return PROBLEM_EMPTY;
    if (!table->options->unlabelled && label_is_total(example->text) &&
        (!example->label || label_is_number(example->label)))
        return PROBLEM_TOTAL;
    if (strlen(example->text) > MAX_TEXT_BYTES ||
        (example->aspect && strlen(example->aspect) > MAX_TEXT_BYTES))
        return PROBLEM_LONG;
    const char *problem =
        task == TASK_TERM || task == TASK_AUTO ? place_term(reader, example) : NULL;
    if (problem || example->aspect || task == TASK_MESSAGE || table->options->unlabelled)
        return problem;
    return PROBLEM_NO_TARGET;
}

static void fill_record(Reader *reader)
{
    const Table *table = reader->table;
    Record *record = &reader->record;
    const char *aspect = trim_in_place(cell_for(reader, ROLE_ASPECT));
    label_normalise(reader->label, cell_for(reader, ROLE_LABEL));
    record->example = (Example){
        .text = trim_in_place(cell_for(reader, ROLE_TEXT)),
        .aspect = *aspect ? aspect : NULL,
        .label = reader->label->len ? reader->label->str : NULL,
    };
    record->row += !table->continues;
    record->line = table->line;
    record->problem = check_example(reader, &record->example);

    Cell *cells = (Cell *)reader->cells->data;
    for (guint i = 0; i < reader->carried->len; i++) {
        guint column = g_array_index(reader->carried, int, i);
        cells[i] = (Cell){
            table_cell(table, column),
            column < table->cells->len && g_array_index(table->cells, CellPlace, column).is_json,
        };
    }
    record->cells = cells;
    record->cell_count = reader->cells->len;
}

static bool read_record(Reader *reader, const Record **record, GError **error)
{
    Table *table = reader->table;
    *record = NULL;
    if (!table_next(table, error))
        return false;
    if (table->ended)
        return true;
    if (table->names->len != reader->known_names && !learn_columns(reader, error))
        return false;
    fill_record(reader);
    /* A malformed row costs prediction one answer, but casts doubt on a whole training file. */
    if (table->problem && !table->options->unlabelled) {
        (void)FAIL(error, "%s", table->problem);
        reader_blame(reader, error);
        return false;
    }
    *record = &reader->record;
    return true;
}

bool reader_next(Reader *reader, const Record **record, GError **error)
{
    if (read_record(reader, record, error))
        return true;
    source_explain(reader->table->source, error);
    return false;
}

void reader_blame(Reader *reader, GError **error)
{
    const Record *record = &reader->record;
    g_prefix_error(error, "%s:%s%" G_GINT64_FORMAT ": ", reader_name(reader),
                   record->line ? "" : " record ", record->line ?: record->row);
    source_explain(reader->table->source, error);
}

Reader *reader_open(const char *path, const ReadOptions *options, GError **error)
{
    g_autoptr(Reader) reader = g_new(Reader, 1);
    *reader = (Reader){
        .table = table_open(path, options, error),
        .carried = g_array_new(false, false, sizeof(int)),
        .other_names = g_array_new(true, false, sizeof(char *)),
        .cells = g_array_new(false, false, sizeof(Cell)),
        .label = g_string_new(NULL),
        .term = g_string_new(NULL),
    };
    if (!reader->table)
        return NULL;
    if (learn_columns(reader, error))
        return g_steal_pointer(&reader);
    source_explain(reader->table->source, error);
    return NULL;
}

void reader_free(Reader *reader)
{
    if (!reader)
        return;
    table_free(reader->table);
    g_array_unref(reader->carried);
    g_array_unref(reader->other_names);
    g_array_unref(reader->cells);
    g_string_free(reader->label, true);
    g_string_free(reader->term, true);
    g_free(reader);
}

bool reader_ready(Reader *reader)
{
    Table *table = reader->table;
    return table->ended || !table->format->ready || table->format->ready(table);
}

const char *const *reader_columns(const Reader *reader)
{
    return (const char *const *)reader->other_names->data;
}

json_t *reader_roles(const Reader *reader)
{
    char **names = (char **)reader->table->names->pdata;
    json_t *roles = json_object(), *unused = json_array();
    for (int i = 0; i < (int)reader->known_names; i++) {
        Role role = 0;
        while (role < ROLES && reader->columns.at[role] != i)
            role++;
        if (role <= ROLE_LABEL)
            json_object_set_new(roles, role_names[role], json_string(names[i]));
        else if (role == ROLES && *names[i])
            json_array_append_new(unused, json_string(names[i]));
    }
    json_object_set_new(roles, "unused", unused);
    return roles;
}

bool reader_is_open_ended(const Reader *reader)
{
    return reader->table->open_ended;
}

const char *reader_doubt(const Reader *reader)
{
    return reader->table->doubt;
}

Task reader_task(const Reader *reader)
{
    return reader->columns.task;
}

Dialect reader_dialect(const Reader *reader)
{
    const Table *table = reader->table;
    return reader->columns.stance ? DIALECT_STANCE : table->dialect ?: table->format->dialect;
}

double reader_fraction(const Reader *reader)
{
    const Table *table = reader->table;
    return table->fraction >= 0 ? table->fraction : source_fraction(table->source);
}

const char *reader_name(const Reader *reader)
{
    return source_name(reader->table->source);
}

char *reader_checksum(const Reader *reader)
{
    return input_checksum(reader->table->input);
}
