#include "sessions/errors/cases.h"

char *cases_fold(const char *text, Tokens *tokens)
{
    tokens_split(tokens, &(Example){.text = text});
    char *folded = g_malloc(tokens->words->len + 2), *out = folded;
    *out++ = '\n';
    for (size_t i = 0; i < tokens->words->len; i++)
        *out++ = tokens->words->str[i] ?: '\n';
    *out = '\0';
    return folded;
}

static void index_texts(Cases *cases)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL); /* equal texts are one pointer */
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; i < cases->part.examples->len; i++) {
        const char *text = cases_example(cases, i)->text;
        int id = GPOINTER_TO_INT(g_hash_table_lookup(ids, text)); /* from 1 */
        if (!id) {
            g_autofree char *words = cases_fold(text, tokens);
            CaseText known = {g_string_chunk_insert(cases->file->store, words),
                              .length = tokens->list->len,
                              .opposite = corpus_sample(cases->part.corpus, i)->opposite};
            id = g_array_append_val(cases->texts, known)->len;
            g_hash_table_insert(ids, (char *)text, GINT_TO_POINTER(id));
        }
        cases->text_of[i] = id - 1;
    }
}

Cases *cases_new(Dataset *file, bool dev, const Model *model, GError **error)
{
    g_autoptr(Cases) cases = g_atomic_rc_box_new0(Cases);
    cases->file = file;
    cases->dev = dev;
    cases->skipped = json_deep_copy(file->skipped);
    cases->part = part_encode(model, file, file->examples, cases->skipped);
    cases->texts = g_array_new(false, false, sizeof(CaseText));
    guint count = cases->part.examples->len;
    if (!count) {
        g_autofree char *labels = g_strjoinv(", ", model->labels);
        return (void)FAIL(error, "the file has none of the model's labels: %s", labels), NULL;
    }
    cases->text_of = g_new(int, count);
    index_texts(cases);
    return g_steal_pointer(&cases);
}

Cases *cases_ref(Cases *cases)
{
    return g_atomic_rc_box_acquire(cases);
}

static void cases_clear(void *data)
{
    Cases *cases = data;
    part_clear(&cases->part);
    dataset_free(cases->file);
    json_decref(cases->skipped);
    g_array_unref(cases->texts);
    g_free(cases->text_of);
}

void cases_unref(Cases *cases)
{
    g_atomic_rc_box_release_full(cases, cases_clear);
}
