/* JSON. Records a line each are streamed; anything else is a document, held whole. Keys become
 * columns as they are met. */
#include "datasets/bounds.h"
#include "datasets/formats/shapes.h"

enum { SAMPLE_BYTES = 1 << 16 };

typedef struct {
    GHashTable *keys; /* the set of the table's names */
    json_t *records;  /* of a document; NULL for lines */
    size_t given;
} Json;

static void learn_key(Table *table, const char *key)
{
    Json *json = table->state;
    if (table->names->len > MAX_COLUMNS || g_hash_table_contains(json->keys, key))
        return;
    char *name = g_strdup(key);
    g_ptr_array_add(table->names, name);
    g_hash_table_add(json->keys, name);
}

/* A bare string is a record with only a text. */
static void learn_keys(Table *table, json_t *record)
{
    const char *key;
    const json_t *value;
    if (json_is_string(record))
        learn_key(table, "text");
    json_object_foreach (record, key, value)
        learn_key(table, key);
}

static int append_json(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, size);
    return 0;
}

/* With 17 digits 0.1 would be 0.10000000000000001, so they are for the numbers that need them. */
static int digits_for(const json_t *value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!json_is_real(value))
        return 15;
    g_ascii_formatd(text, sizeof text, "%.15g", json_real_value(value));
    return g_ascii_strtod(text, NULL) == json_real_value(value) ? 15 : 17;
}

static void add_value(Table *table, const json_t *value)
{
    if (!value || json_is_null(value) || json_is_string(value)) {
        table_add(table, span_of(json_string_value(value) ?: ""));
        return;
    }
    table_begin_cell(table);
    g_array_index(table->cells, CellPlace, table->cells->len - 1).is_json = true;
    json_dump_callback(value, append_json, table->bytes,
                       JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(digits_for(value)));
    table_end_cell(table);
}

static void add_record(Table *table, json_t *record)
{
    learn_keys(table, record);
    if (!json_is_object(record) && !json_is_string(record))
        table->problem = "not a JSON object";
    for (guint i = 0; i < table->names->len; i++) {
        const char *name = table->names->pdata[i];
        bool bare = json_is_string(record) && g_str_equal(name, "text");
        add_value(table, bare ? record : json_object_get(record, name));
    }
}

static bool fail_syntax(Table *table, int64_t line, const json_error_t *fault, GError **error)
{
    g_autofree char *cause = unicode_excerpt(fault->text);
    if (json_error_code(fault) == json_error_invalid_utf8)
        return FAIL_AT(table->input, line, error, NOT_UTF8);
    return FAIL_AT(table->input, line, error, "not valid JSON: %s", cause);
}

static json_t *parse(Span text, size_t flags, json_error_t *fault)
{
    return json_loadb(text.begin, span_length(text), flags | JSON_REJECT_DUPLICATES, fault);
}

static bool open_document(Table *table, Json *json, GError **error)
{
    Span rest;
    if (!input_rest(table->input, &rest, error))
        return false;
    json->records = json_array();
    json_error_t fault;
    for (const char *at = rest.begin; (at += strspn(at, " \t\r\n")) < rest.end;
         at += fault.position) {
        json_auto_t *value = parse((Span){at, rest.end}, JSON_DISABLE_EOF_CHECK, &fault);
        if (!value) {
            int64_t line = input_line_number(table->input) + fault.line;
            while (at > rest.begin)
                line += *--at == '\n';
            return fail_syntax(table, line, &fault, error);
        }
        if (!shapes_collect(table, json->records, value, error))
            return false;
    }
    for (size_t i = 0; i < json_array_size(json->records); i++)
        learn_keys(table, json_array_get(json->records, i));
    if (!json_array_size(json->records))
        table_name(table, (const char *[]){"text", "label", NULL});
    return true;
}

/* Learns the keys of the first lines, so that one that the first record lacks is a column too. */
static bool scan_lines(Table *table, GError **error)
{
    Span line;
    for (size_t bytes = 0; bytes < SAMPLE_BYTES; bytes += span_length(line) + 1) {
        if (table_must_answer(table))
            break;
        if (!input_raw_line(table->input, &line, error))
            return false;
        if (!line.begin)
            break;
        json_auto_t *record = parse(line, 0, NULL);
        learn_keys(table, record);
    }
    return true;
}

static bool json_open(Table *table, GError **error)
{
    Json *json = table->state = g_new0(Json, 1);
    json->keys = g_hash_table_new(g_str_hash, g_str_equal);
    Span line;
    if (!table_glance(table, &line, error))
        return false;
    json_error_t fault;
    json_auto_t *first = parse(line, 0, &fault);
    /* A short line that no sequel could mend is refused now: the rest of a pipe may never come. */
    if (!first && span_length(line) < SAMPLE_BYTES &&
        json_error_code(&fault) == json_error_invalid_syntax)
        return fail_syntax(table, input_line_number(table->input), &fault, error);
    bool lines = table->open_ended = shapes_is_record(table, first);
    if (lines)
        learn_keys(table, first);
    if (lines && !scan_lines(table, error))
        return false;
    input_rewind(table->input);
    return lines || open_document(table, json, error);
}

static bool next_line(Table *table, GError **error)
{
    Span line;
    json_error_t fault;
    if (!table_start_row(table, &line, error))
        return false;
    if (table->ended)
        return true;
    json_auto_t *record = parse(line, 0, &fault);
    if (record)
        add_record(table, record);
    else
        table->problem = "not valid JSON";
    return record || table->options->unlabelled || fail_syntax(table, table->line, &fault, error);
}

static bool json_next(Table *table, GError **error)
{
    Json *json = table->state;
    if (!json->records)
        return next_line(table, error);
    size_t count = json_array_size(json->records);
    if ((table->ended = json->given == count))
        return true;
    add_record(table, json_array_get(json->records, json->given++));
    table->fraction = (double)json->given / count;
    return true;
}

static bool json_ready(Table *table)
{
    return ((Json *)table->state)->records || table_line_is_ready(table);
}

static void json_close(void *state)
{
    Json *json = state;
    g_hash_table_unref(json->keys);
    json_decref(json->records);
    g_free(json);
}

/* "[Pizza] was good" and "{sigh}" are texts. */
static bool json_recognise(Span line)
{
    return table_line_matches(line, "^\\s*(\\{\\s*(\"|'|\\}|$)|\\[\\s*(\\{|\"|$|\\]\\s*$))");
}

const Format json_format = {
    .recognise = json_recognise,
    .open = json_open,
    .next = json_next,
    .ready = json_ready,
    .close = json_close,
};
