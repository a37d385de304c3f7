#include "datasets/dataset.h"

#include "datasets/bounds.h"
#include "datasets/labels.h"

void count_skipped(json_t *skipped, const char *reason)
{
    json_int_t count = json_integer_value(json_object_get(skipped, reason));
    json_object_set_new(skipped, reason, json_integer(count + 1));
}

static const char *intern(Dataset *dataset, const char *text)
{
    return g_string_chunk_insert_const(dataset->store, text);
}

/* Adds the record, or counts why not. The message of an error does not say where it is. */
static bool take(Dataset *dataset, GHashTable *labels, const Record *record,
                 const ReadOptions *options, GError **error)
{
    Example example = record->example;
    if (!g_strcmp0(record->problem, PROBLEM_LONG))
        return FAIL(error, "the text is longer than the limit of %d bytes", MAX_TEXT_BYTES);
    if (record->problem) {
        count_skipped(dataset->skipped, record->problem);
        return true;
    }
    bool listed = options->labels && *options->labels;
    if (!example.label && !listed)
        return FAIL(error,
                    "the row has no label; to skip such rows, list the labels to keep in labels=");
    if (!example.label) {
        count_skipped(dataset->skipped, "no label");
        return true;
    }
    if (!listed && label_is_missing(example.label))
        return FAIL(error,
                    "the row has \"%s\" for a label; to skip or keep such rows, list the labels to "
                    "keep in labels=",
                    example.label);
    if (strlen(example.label) > MAX_LABEL_BYTES)
        return FAIL(error,
                    "the label is longer than the limit of %d bytes; is label_column= right?",
                    MAX_LABEL_BYTES);
    example.text = intern(dataset, example.text);
    example.aspect = example.aspect ? intern(dataset, example.aspect) : NULL;
    example.label = intern(dataset, example.label);
    g_array_append_val(dataset->examples, example);
    g_hash_table_add(labels, (char *)example.label);
    return g_hash_table_size(labels) <= MAX_LABELS ||
           FAIL(error, "more than the limit of %d labels; is label_column= right?", MAX_LABELS);
}

/* Rows with an empty aspect are kept as messages, until some row names one. */
static bool may_be_message(Dataset *dataset, const Record *record)
{
    if (dataset->task != TASK_MESSAGE)
        return false;
    if (record->example.aspect || !record->problem) {
        while (dataset->examples->len > 0) {
            g_array_set_size(dataset->examples, dataset->examples->len - 1);
            count_skipped(dataset->skipped, PROBLEM_NO_TARGET);
        }
        dataset->task = TASK_AUTO;
        return false;
    }
    const char *label = record->example.label;
    return g_str_equal(record->problem, PROBLEM_NO_TARGET) && label && !label_is_missing(label);
}

static bool take_all(Dataset *dataset, Reader *reader, const ReadOptions *options, GError **error)
{
    enum { RECORDS_PER_REPORT = 4096 };
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    const Record *record;
    for (int64_t count = 0;; count++) {
        if (count % RECORDS_PER_REPORT == 0 &&
            !progress_report(options->progress, "reading data", reader_fraction(reader), error))
            return false;
        if (!reader_next(reader, &record, error))
            return false;
        if (!record)
            return true;
        Record taken = *record;
        if (may_be_message(dataset, record))
            taken.problem = NULL;
        if (!take(dataset, labels, &taken, options, error)) {
            reader_blame(reader, error);
            return false;
        }
    }
}

/* A term is in its text, bar slips; a category such as "food" only now and then. */
Task dataset_task_of_aspects(const GArray *examples)
{
    size_t placed = 0;
    for (guint i = 0; i < examples->len; i++)
        placed += g_array_index(examples, Example, i).end > 0;
    return placed * 3 >= (size_t)examples->len * 2 ? TASK_TERM : TASK_CATEGORY;
}

/* The three-line files write the polarities as -1, 0 and 1. Any other scale is left alone. */
static void name_polarities(Dataset *dataset)
{
    static const char *const numbers[] = {"-1", "0", "1", NULL};
    static const char *const names[] = {"negative", "neutral", "positive"};
    Example *examples = (Example *)dataset->examples->data;
    for (guint i = 0; i < dataset->examples->len; i++)
        if (!g_strv_contains(numbers, examples[i].label))
            return;
    for (guint i = 0; i < dataset->examples->len; i++)
        examples[i].label = intern(dataset, names[strtol(examples[i].label, NULL, 10) + 1]);
}

/* The set of labels in a list with commas, interned; NULL if there is no list. */
static GHashTable *parse_wanted(Dataset *dataset, const char *list)
{
    if (!list || !*list)
        return NULL;
    GHashTable *wanted = g_hash_table_new(NULL, NULL);
    g_autofree char *valid = g_utf8_make_valid(list, -1);
    g_auto(GStrv) names = g_strsplit(valid, ",", -1);
    g_autoptr(GString) label = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        label_normalise(label, *name);
        g_hash_table_add(wanted, (char *)intern(dataset, label->str));
    }
    return wanted;
}

static int compare_labels(const void *a, const void *b)
{
    return label_compare(*(char *const *)a, *(char *const *)b);
}

/* Keeps the examples that suit the task and have a wanted label, and lists their labels. */
static void sift(Dataset *dataset, const ReadOptions *options)
{
    g_autoptr(GHashTable) wanted = parse_wanted(dataset, options->labels);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Example *examples = (Example *)dataset->examples->data;
    guint kept = 0, count;
    for (guint i = 0; i < dataset->examples->len; i++) {
        Example example = examples[i];
        if (dataset->task != TASK_TERM)
            example.begin = example.end = 0;
        if (wanted ? !g_hash_table_contains(wanted, example.label)
                   : g_str_equal(example.label, "conflict")) {
            count_skipped(dataset->skipped, example.label);
        } else if (dataset->task == TASK_TERM && !example.end) {
            count_skipped(dataset->skipped, PROBLEM_ABSENT);
        } else {
            g_hash_table_add(labels, (char *)example.label);
            examples[kept++] = example;
        }
    }
    g_array_set_size(dataset->examples, kept);
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(labels, &count);
    qsort(names, count, sizeof *names, compare_labels);
    dataset->labels = g_strdupv(names);
}

/* SemEval scores its tweets, and its stances, without the middle label. */
static GStrv scored_labels(const Dataset *dataset, Dialect dialect)
{
    static const char *const scales[][4] = {
        [DIALECT_TWEETS] = {"negative", "neutral", "positive"},
        [DIALECT_STANCE] = {"against", "none", "favor"},
    };
    const char *const *scale = scales[dialect];
    if (!g_strv_equal(scale, (const char *const *)dataset->labels))
        return NULL;
    return g_strdupv((char **)(const char *[]){scale[0], scale[2], NULL});
}

static bool fail_empty(const Dataset *dataset, const char *name, GError **error)
{
    g_autoptr(GString) reasons = g_string_new(NULL);
    const char *reason;
    json_t *count;
    json_object_foreach (dataset->skipped, reason, count)
        g_string_append_printf(reasons, "%s%s: %" JSON_INTEGER_FORMAT,
                               reasons->len ? ", " : "; skipped were ", reason,
                               json_integer_value(count));
    g_autofree char *shown = unicode_excerpt(reasons->str);
    return FAIL(error, "%s: it holds no examples%s", name, shown);
}

static bool fill(Dataset *dataset, const char *path, const ReadOptions *options, GError **error)
{
    g_autoptr(Reader) reader = reader_open(path, options, error);
    dataset->task = options->task || options->aspect_column ? TASK_AUTO : TASK_MESSAGE;
    if (!reader || !take_all(dataset, reader, options, error))
        return false;
    if (!dataset->task)
        dataset->task = reader_task(reader) ?: dataset_task_of_aspects(dataset->examples);
    if (reader_dialect(reader) == DIALECT_SEGMENTED)
        name_polarities(dataset);
    sift(dataset, options);
    if (!dataset->examples->len)
        return fail_empty(dataset, reader_name(reader), error);
    dataset->scored = scored_labels(dataset, reader_dialect(reader));
    dataset->columns = reader_roles(reader);
    dataset->checksum = reader_checksum(reader);
    return true;
}

Dataset *dataset_new(void)
{
    Dataset *dataset = g_new0(Dataset, 1);
    dataset->examples = g_array_new(false, false, sizeof(Example));
    dataset->skipped = json_object();
    dataset->store = g_string_chunk_new(1 << 16);
    return dataset;
}

Dataset *dataset_read(const char *path, const ReadOptions *options, Progress *progress,
                      GError **error)
{
    ReadOptions labelled = options ? *options : (ReadOptions){0};
    labelled.unlabelled = false;
    labelled.progress = progress;
    g_autoptr(Dataset) dataset = dataset_new();
    return fill(dataset, path, &labelled, error) ? g_steal_pointer(&dataset) : NULL;
}

void dataset_free(Dataset *dataset)
{
    if (!dataset)
        return;
    g_array_unref(dataset->examples);
    g_strfreev(dataset->labels);
    g_strfreev(dataset->scored);
    json_decref(dataset->skipped);
    json_decref(dataset->columns);
    g_free(dataset->checksum);
    g_string_chunk_free(dataset->store);
    g_free(dataset);
}
