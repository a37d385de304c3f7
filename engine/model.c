#include "engine/model.h"

#include "engine/models/models.h"

/* ---- Names in any letter case ---- */

/* Maps each name, as written and folded, to its index plus one. */
static GHashTable *index_names(GStrv names)
{
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; names[i]; i++) {
        g_hash_table_insert(ids, g_utf8_casefold(names[i], -1), GINT_TO_POINTER(i + 1));
        g_hash_table_insert(ids, g_strdup(names[i]), GINT_TO_POINTER(i + 1));
    }
    return ids;
}

static int find_name(GHashTable *ids, const char *name)
{
    int id = name ? GPOINTER_TO_INT(g_hash_table_lookup(ids, name)) : 0;
    if (id || !name)
        return id;
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return GPOINTER_TO_INT(g_hash_table_lookup(ids, folded));
}

int model_label(const Model *model, const char *name)
{
    return find_name(model->label_ids, name) - 1;
}

int model_category(const Model *model, const char *name)
{
    return find_name(model->category_ids, name);
}

/* ---- Making one ---- */

Model *model_new(Settings *settings, Vocabulary *vocabulary, GStrv labels, GStrv categories,
                 int length_cap)
{
    Model *model = g_new(Model, 1);
    *model = (Model){.settings = settings,
                     .vocabulary = vocabulary,
                     .labels = labels,
                     .categories = categories,
                     .label_count = (int)g_strv_length(labels),
                     .length_cap = length_cap,
                     .tape = tape_new(),
                     .label_ids = index_names(labels),
                     .category_ids = index_names(categories),
                     .references = 1};
    Blueprint blueprint = {.tape = model->tape,
                           .settings = settings,
                           .words = vocabulary_own(vocabulary),
                           .categories = 1 + (int)g_strv_length(categories),
                           .labels = model->label_count};
    tape_loss(model->tape, architecture_at(settings->model)->record(&blueprint));
    return model;
}

static bool settle_settings(Settings *settings, const Dataset *dataset, const Vectors *vectors,
                            GError **error)
{
    settings->task = dataset->task;
    if (settings->model == MODEL_AUTO)
        settings->model = architecture_for(dataset->task);
    const Architecture *architecture = architecture_at(settings->model);
    if (!(architecture->tasks & 1 << dataset->task))
        return FAIL_USAGE(error, "%s cannot do the %s task; try model=%s", architecture->name,
                          task_names[dataset->task],
                          architecture_at(architecture_for(dataset->task))->name);
    if (vectors && settings->dim && settings->dim != vectors_dim(vectors))
        return FAIL_USAGE(error, "dim is %d, but the vectors have %d numbers; leave dim out",
                          settings->dim, vectors_dim(vectors));
    if (!settings->dim)
        settings->dim = vectors ? vectors_dim(vectors) : 300;
    if (g_strv_length(dataset->labels) < 2)
        return FAIL(error, "every training example is labelled \"%s\"; a model needs two labels",
                    dataset->labels[0]);
    return true;
}

/* In the order of their first use, each in its first spelling. */
static GStrv categories_of(const GArray *examples, Task task)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; task == TASK_CATEGORY && i < examples->len; i++) {
        const char *name = g_array_index(examples, Example, i).aspect;
        if (g_hash_table_add(seen, g_utf8_casefold(name, -1)))
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static int length_at_percentile(const Model *model, const GArray *examples, double percentile)
{
    g_autoptr(Corpus) corpus = corpus_new();
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; i < examples->len; i++)
        model_encode(model, &g_array_index(examples, Example, i), tokens, corpus);
    g_autoptr(GArray) lengths = corpus_lengths(corpus);
    return MAX(1, g_array_index(lengths, int, (int)(lengths->len * (100 - percentile) / 100)));
}

Model *model_fit(const Settings *settings, const Dataset *dataset, const GArray *examples,
                 Vectors *vectors, GError **error)
{
    g_autoptr(Settings) settled = settings_copy(settings);
    if (!settle_settings(settled, dataset, vectors, error)) {
        g_clear_pointer(&vectors, vectors_free);
        return NULL;
    }
    Model *model = model_new(
        g_steal_pointer(&settled), vocabulary_build(examples, vectors, settings->vector_words),
        g_strdupv(dataset->labels), categories_of(examples, dataset->task), G_MAXINT32);
    if (settings->length_cap < 100)
        model->length_cap = length_at_percentile(model, examples, settings->length_cap);
    return model;
}

Model *model_ref(Model *model)
{
    model->references++;
    return model;
}

void model_unref(Model *model)
{
    if (--model->references > 0)
        return;
    settings_free(model->settings);
    vocabulary_unref(model->vocabulary);
    g_strfreev(model->labels);
    g_strfreev(model->categories);
    g_hash_table_unref(model->label_ids);
    g_hash_table_unref(model->category_ids);
    tape_free(model->tape);
    g_free(model);
}

Sample *model_encode(const Model *model, const Example *example, Tokens *tokens, Corpus *corpus)
{
    tokens_split(tokens, example);
    bool category = model->settings->task == TASK_CATEGORY;
    Sample sample = {.first = corpus->words->len,
                     .length = (int32_t)tokens->list->len,
                     .term = tokens->term,
                     .term_length = tokens->term_length,
                     .category = model_category(model, category ? example->aspect : NULL),
                     .label = model_label(model, example->label)};
    g_array_set_size(corpus->words, sample.first + sample.length);
    int32_t *ids = corpus_words(corpus, &sample);
    for (int i = 0; i < sample.length; i++)
        ids[i] = vocabulary_find(model->vocabulary, tokens_word(tokens, i));
    sample_cap(&sample, model->length_cap);
    g_array_append_val(corpus->samples, sample);
    return corpus_sample(corpus, corpus_size(corpus) - 1);
}
