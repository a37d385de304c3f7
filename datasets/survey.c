#include "datasets/survey.h"

#include "datasets/tokens.h"

static double percent(double part, double whole)
{
    return whole ? 100 * part / whole : 0;
}

static GHashTable *string_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static json_t *count_labels(const Dataset *dataset)
{
    json_t *counts = json_object();
    for (char **label = dataset->labels; *label; label++)
        json_object_set_new(counts, *label, json_integer(0));
    for (guint i = 0; i < dataset->examples->len; i++) {
        json_t *count = json_object_get(counts, g_array_index(dataset->examples, Example, i).label);
        json_integer_set(count, json_integer_value(count) + 1);
    }
    return counts;
}

static double count_of(const json_t *counts, const char *label)
{
    return json_number_value(json_object_get(counts, label));
}

static void add_balance(json_t *survey, const Dataset *dataset, const json_t *counts)
{
    double total = dataset->examples->len;
    json_t *balance = json_object();
    for (char **label = dataset->labels; *label; label++)
        json_object_set_new(balance, *label, json_real(percent(count_of(counts, *label), total)));
    json_object_set_new(survey, "balance", balance);

    GStrv scored = dataset->scored ?: dataset->labels;
    const char *commonest = *scored;
    for (char **label = scored; *label; label++)
        if (count_of(counts, *label) > count_of(counts, commonest))
            commonest = *label;
    /* That label's recall is whole, and every other label's F1 is 0. */
    double right = count_of(counts, commonest);
    double f1 = percent(2 * right, right + total) / g_strv_length(scored);
    json_object_set_new(survey, "majority",
                        json_pack("{s:s, s:f, s:f}", "label", commonest, "accuracy",
                                  percent(right, total), "f1", f1));
}

static int compare_lengths(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static json_t *describe_lengths(GArray *lengths, double tokens)
{
    g_array_sort(lengths, compare_lengths);
    const int *sorted = (int *)lengths->data;
    size_t count = lengths->len;
    return json_pack("{s:i, s:i, s:f, s:i, s:i}", "min", sorted[0], "median", sorted[count / 2],
                     "mean", tokens / count, "p95", sorted[(count * 95 - 1) / 100], "max",
                     sorted[count - 1]);
}

static void add_words(json_t *survey, const Dataset *dataset, const Vectors *vectors)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL), words = string_set();
    g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(int));
    g_autoptr(Tokens) tokens = tokens_new();
    int64_t token_count = 0, tokens_covered = 0, words_covered = 0;
    for (guint i = 0; i < dataset->examples->len; i++) {
        const char *text = g_array_index(dataset->examples, Example, i).text;
        if (!g_hash_table_add(texts, (char *)text))
            continue;
        tokens_split(tokens, &(Example){.text = text});
        int length = tokens->list->len;
        g_array_append_val(lengths, length);
        token_count += length;
        for (int t = 0; t < length; t++) {
            const char *word = tokens_word(tokens, t);
            bool covered = vectors && vectors_find(vectors, word) >= 0;
            tokens_covered += covered;
            if (!g_hash_table_contains(words, word)) {
                g_hash_table_add(words, g_strdup(word));
                words_covered += covered;
            }
        }
    }
    json_object_set_new(survey, "texts", json_integer(lengths->len));
    json_object_set_new(survey, "words", json_integer(g_hash_table_size(words)));
    json_object_set_new(survey, "lengths", describe_lengths(lengths, token_count));
    if (vectors)
        json_object_set_new(survey, "coverage",
                            json_pack("{s:f, s:f}", "words",
                                      percent(words_covered, g_hash_table_size(words)), "tokens",
                                      percent(tokens_covered, token_count)));
}

json_t *survey_dataset(const Dataset *dataset, const Vectors *vectors)
{
    json_t *counts = count_labels(dataset);
    json_t *survey = json_pack("{s:i, s:s, s:o, s:o}", "examples", dataset->examples->len, "task",
                               task_names[dataset->task], "labels", counts, "skipped",
                               json_deep_copy(dataset->skipped));
    add_words(survey, dataset, vectors);
    add_balance(survey, dataset, counts);
    return survey;
}

/* The text as a model sees it. It lasts until `tokens` is used again. */
static const char *reading_of(Tokens *tokens, const GArray *examples, guint index)
{
    tokens_split(tokens, &(Example){.text = g_array_index(examples, Example, index).text});
    for (size_t i = 0; i < tokens->words->len; i++)
        tokens->words->str[i] = tokens->words->str[i] ?: ' ';
    return tokens->words->str;
}

int survey_shared(const GArray *examples, const GArray *others)
{
    g_autoptr(GHashTable) unmatched = string_set();
    g_autoptr(Tokens) tokens = tokens_new();
    int shared = 0;
    for (guint i = 0; i < others->len; i++)
        g_hash_table_add(unmatched, g_strdup(reading_of(tokens, others, i)));
    for (guint i = 0; i < examples->len; i++)
        shared += g_hash_table_remove(unmatched, reading_of(tokens, examples, i));
    return shared;
}

json_t *survey_row(const Example *example)
{
    json_t *from = example->end ? json_integer(g_utf8_strlen(example->text, example->begin)) : NULL;
    json_t *to = example->end ? json_integer(g_utf8_strlen(example->text, example->end)) : NULL;
    return json_pack("{s:s, s:s?, s:o?, s:o?, s:s?}", "text", example->text, "aspect",
                     example->aspect, "from", from, "to", to, "label", example->label);
}
