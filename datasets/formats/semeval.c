/* SemEval's XML. In 2014 a sentence has <aspectTerm term polarity from to> and <aspectCategory
 * category polarity>; in 2015 and 2016, <Opinion target category polarity from to>, where the
 * target may be "NULL" or absent. */
#include "datasets/formats/table.h"
#include "datasets/formats/xml.h"

enum { ID, TEXT, ASPECT, FROM, TO, POLARITY, FIELDS };

typedef struct {
    const char *fields[FIELDS];
    int64_t line;
    bool continues;
    const char *excuse;
} Row;

/* Only the whole file tells whether it has terms, so the rows of every task are gathered. */
typedef struct {
    GStringChunk *store;
    GArray *rows[TASK_MESSAGE + 1];
    bool has_terms, has_categories;
    Task task;
    guint given;
} Semeval;

static const char *keep(Semeval *semeval, const xmlNode *element, const char *attribute)
{
    return g_string_chunk_insert_const(semeval->store, xml_attribute(element, attribute));
}

/* Adds a row for each `element` of the sentence, and says whether any had an aspect. */
static bool gather(Semeval *semeval, Task task, const xmlNode *sentence, Row *row,
                   const char *element, const char *attribute)
{
    bool found = false;
    for (const xmlNode *node = sentence; (node = xml_find(sentence, node, element));) {
        row->line = xmlGetLineNo(node);
        row->fields[ASPECT] = keep(semeval, node, attribute);
        row->fields[POLARITY] = keep(semeval, node, "polarity");
        bool implicit = g_str_equal(row->fields[ASPECT], "NULL");
        if (implicit)
            row->fields[ASPECT] = "";
        if (task == TASK_TERM) {
            row->fields[FROM] = implicit ? "" : keep(semeval, node, "from");
            row->fields[TO] = implicit ? "" : keep(semeval, node, "to");
        }
        g_array_append_vals(semeval->rows[task], row, 1);
        row->continues = true;
        found |= *row->fields[ASPECT] != '\0';
    }
    return found;
}

static void add_sentence(Semeval *semeval, const xmlNode *sentence)
{
    g_autoptr(GString) text = g_string_new(NULL);
    xml_append_text(text, xml_find(sentence, sentence, "text"));
    Row bare = {
        .fields = {keep(semeval, sentence, "id"), g_string_chunk_insert(semeval->store, text->str),
                   "", "", "", ""},
        .line = xmlGetLineNo(sentence),
    };
    Row term = bare, category = bare;
    semeval->has_terms |= gather(semeval, TASK_TERM, sentence, &term, "aspectTerm", "term");
    semeval->has_terms |= gather(semeval, TASK_TERM, sentence, &term, "Opinion", "target");
    gather(semeval, TASK_CATEGORY, sentence, &category, "aspectCategory", "category");
    gather(semeval, TASK_CATEGORY, sentence, &category, "Opinion", "category");
    semeval->has_categories |= category.continues;

    bare.excuse = PROBLEM_NO_OPINION;
    g_array_append_val(semeval->rows[TASK_MESSAGE], bare);
    if (!term.continues)
        g_array_append_val(semeval->rows[TASK_TERM], bare);
    if (!category.continues)
        g_array_append_val(semeval->rows[TASK_CATEGORY], bare);
}

static bool choose_task(Table *table, Semeval *semeval, GError **error)
{
    const char *name = source_name(table->source);
    Task best = semeval->has_terms || !semeval->has_categories ? TASK_TERM : TASK_CATEGORY;
    Task task = semeval->task = table->options->task ?: best;
    if (!semeval->rows[TASK_MESSAGE]->len)
        return FAIL(error, "%s: this XML has no <sentence>, so it is not SemEval's", name);
    if (table->options->unlabelled || (task == TASK_TERM && semeval->has_terms) ||
        (task == TASK_CATEGORY && semeval->has_categories))
        return true;
    if (!semeval->has_terms && !semeval->has_categories)
        return FAIL(error, "%s: no sentence has an aspect or a label", name);
    return FAIL(error, "%s: it has no labels for task=%s; it has for task=%s", name,
                task_names[task], task_names[best]);
}

static bool semeval_open(Table *table, GError **error)
{
    Semeval *semeval = table->state = g_new0(Semeval, 1);
    semeval->store = g_string_chunk_new(1 << 16);
    for (Task task = TASK_TERM; task <= TASK_MESSAGE; task++)
        semeval->rows[task] = g_array_new(false, false, sizeof(Row));

    Span document;
    if (!input_rest(table->input, &document, error))
        return false;
    document.begin += strspn(document.begin, " \t\r\n"); /* XML allows none before <?xml */
    g_autoptr(Xml) xml = xml_new(document, source_name(table->source), table->options->encoding);
    for (const xmlNode *sentence;; add_sentence(semeval, sentence)) {
        if (!xml_next(xml, "sentence", &sentence, error))
            return false;
        if (!sentence)
            break;
    }
    if (!choose_task(table, semeval, error))
        return false;
    table_name(table, (const char *[]){"id", "text", NULL});
    if (semeval->task == TASK_TERM)
        table_name(table, (const char *[]){"term", "from", "to", "polarity", NULL});
    if (semeval->task == TASK_CATEGORY)
        table_name(table, (const char *[]){"category", "polarity", NULL});
    return true;
}

static bool semeval_next(Table *table, GError **error G_GNUC_UNUSED)
{
    Semeval *semeval = table->state;
    const GArray *rows = semeval->rows[semeval->task];
    if ((table->ended = semeval->given == rows->len))
        return true;
    const Row *row = &g_array_index(rows, Row, semeval->given++);
    for (int field = 0; field < FIELDS; field++)
        if (semeval->task == TASK_TERM || (field != FROM && field != TO))
            table_add(table, span_of(row->fields[field]));
    table->line = row->line;
    table->continues = row->continues;
    table->excuse = row->excuse;
    table->fraction = (double)semeval->given / rows->len;
    return true;
}

static void semeval_close(void *state)
{
    Semeval *semeval = state;
    for (Task task = TASK_TERM; task <= TASK_MESSAGE; task++)
        g_array_unref(semeval->rows[task]);
    g_string_chunk_free(semeval->store);
    g_free(semeval);
}

static bool semeval_recognise(Span line)
{
    return table_line_matches(line, "(?i)^\\s*<(\\?xml|!--|!doctype|sentences|reviews)");
}

const Format semeval_format = {
    .recognise = semeval_recognise,
    .open = semeval_open,
    .next = semeval_next,
    .close = semeval_close,
    .made_up_offsets = true,
};
