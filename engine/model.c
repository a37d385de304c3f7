#include "engine/model.h"

#include "engine/lattice.h"
#include "engine/models/models.h"
#include "engine/sharing.h"
#include "engine/weights.h"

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

Model *model_new(Settings *settings, Vocabulary *vocabulary, Lexicon *lexicon, GStrv labels,
                 GStrv categories, int length_cap)
{
    Model *model = g_new(Model, 1);
    *model = (Model){.settings = settings,
                     .vocabulary = vocabulary,
                     .lexicon = lexicon,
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
    tape_loss(model->tape, architecture_at(settings->model)->record(&blueprint),
              settings->smoothing);
    if (settings->task == TASK_TERM)
        model->terms = terms_new();
    if (settings->task == TASK_CATEGORY)
        model->detector = detector_new(blueprint.words, MAX(blueprint.categories - 1, 1));
    return model;
}

static bool settle_settings(Settings *settings, const Dataset *dataset, const Vectors *vectors,
                            const Lexicon *lexicon, GError **error)
{
    settings->task = dataset->task;
    if (settings->model == MODEL_AUTO)
        settings->model = architecture_for(settings->encoder, dataset->task);
    const Architecture *architecture = architecture_at(settings->model);
    if (!architecture_can(architecture, settings->encoder, dataset->task))
        return FAIL_USAGE(
            error, "%s cannot do the %s task, as it needs %s; try %smodel=%s", architecture->name,
            task_names[dataset->task],
            architecture->tasks & 1 << TASK_CATEGORY ? "an aspect" : "a term in the text",
            architecture_can(architecture, ENCODER_BILSTM, dataset->task) ? "encoder=bilstm or "
                                                                          : "",
            architecture_at(architecture_for(settings->encoder, dataset->task))->name);
    if (vectors && settings->dim && settings->dim != vectors_dim(vectors))
        return FAIL_USAGE(error, "dim is %d, but the vectors have %d numbers; leave dim out",
                          settings->dim, vectors_dim(vectors));
    if (settings->rare && !settings->lexicons)
        return FAIL_USAGE(error, "rare needs a lexicon to score words; try lexicons=opinions");
    if (settings->rare && settings->freeze)
        return FAIL_USAGE(error, "rare has to learn its shared vectors; leave freeze out");
    if (!lexicon && architecture->uses_lexicon)
        settings->paths = PATHS_NONE;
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

static int length_at_percentile(const Corpus *corpus, double percentile)
{
    g_autoptr(GArray) lengths = corpus_lengths(corpus);
    return MAX(1, g_array_index(lengths, int, (int)(lengths->len * (100 - percentile) / 100)));
}

static int by_text(const void *a, const void *b)
{
    uint32_t left = ((const Sample *)a)->first;
    uint32_t right = ((const Sample *)b)->first;
    return (left > right) - (left < right);
}

/* Categories share their texts if there are fewer texts than this for each example. */
#define SHARED_TEXTS 0.95

static void learn_terms(Terms *terms, const GArray *examples)
{
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; i < examples->len; i++) {
        tokens_split(tokens, &g_array_index(examples, Example, i));
        terms_add(terms, tokens);
    }
}

/* Learns all that needs no gradient: the terms, the detector and the length cap. */
static void study(Model *model, const GArray *examples)
{
    if (model->terms)
        learn_terms(model->terms, examples);
    if (!model->detector && model->settings->length_cap == 100)
        return;
    g_autoptr(Corpus) corpus = corpus_new();
    g_autoptr(Tokens) tokens = tokens_new();
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL); /* equal texts are one pointer */
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        Sample *sample = model_encode(model, example, tokens, corpus);
        void *first;
        if (g_hash_table_lookup_extended(firsts, example->text, NULL, &first))
            sample->first = GPOINTER_TO_UINT(first);
        else
            g_hash_table_insert(firsts, (char *)example->text, GUINT_TO_POINTER(sample->first));
    }
    if (model->settings->length_cap < 100)
        model->length_cap = length_at_percentile(corpus, model->settings->length_cap);
    if (model->detector) {
        /* Where nearly every text has one category, as with stances, the whole text is about it. */
        model->settings->anchor &= g_hash_table_size(firsts) < SHARED_TEXTS * examples->len;
        g_array_sort(corpus->samples, by_text);
        detector_learn(model->detector, corpus);
    }
}

Model *model_fit(const Settings *settings, const Dataset *dataset, const GArray *examples,
                 Vectors *vectors, Lexicon *lexicon, GError **error)
{
    g_autoptr(Settings) settled = settings_copy(settings);
    if (!settle_settings(settled, dataset, vectors, lexicon, error)) {
        g_clear_pointer(&vectors, vectors_free);
        g_clear_pointer(&lexicon, lexicon_free);
        return NULL;
    }
    Model *model = model_new(g_steal_pointer(&settled),
                             vocabulary_build(examples, settings->own_words, settings->rare,
                                              vectors, settings->vector_words),
                             lexicon, g_strdupv(dataset->labels),
                             categories_of(examples, dataset->task), G_MAXINT32);
    study(model, examples);
    return model;
}

static void drop_findings(Model *model)
{
    g_clear_pointer(&model->terms, terms_free);
    g_clear_pointer(&model->detector, detector_free);
}

Model *model_vary(Model *fitted, const Settings *settings, const Dataset *dataset, GError **error)
{
    g_autoptr(Settings) settled = settings_copy(settings);
    if (!settle_settings(settled, dataset, vocabulary_vectors(fitted->vocabulary), fitted->lexicon,
                         error))
        return NULL;
    settled->anchor &= fitted->settings->anchor;
    Model *model =
        model_new(g_steal_pointer(&settled), vocabulary_ref(fitted->vocabulary), fitted->lexicon,
                  g_strdupv(fitted->labels), g_strdupv(fitted->categories), fitted->length_cap);
    drop_findings(model);
    model->terms = fitted->terms;
    model->detector = fitted->detector;
    model->lender = model_ref(fitted);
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
    if (model->lender) {
        model_unref(model->lender);
    } else {
        g_clear_pointer(&model->lexicon, lexicon_free);
        drop_findings(model);
    }
    g_free(model);
}

int64_t model_parameters(const Model *model)
{
    return model_members(model) * weights_trainable(model->tape);
}

/* ---- Encoding ---- */

bool model_has_paths(const Model *model)
{
    return model->lexicon && architecture_wants_paths(model->settings);
}

void model_words(const Model *model, const Tokens *tokens, int32_t *ids)
{
    for (guint i = 0; i < tokens->list->len; i++)
        ids[i] = vocabulary_find(model->vocabulary, tokens_word(tokens, (int)i));
    if (model->lexicon && vocabulary_shared(model->vocabulary))
        sharing_apply(model->vocabulary, model->lexicon, tokens, ids);
}

static void add_priors(const Model *model, const Tokens *tokens, const Sample *sample,
                       Corpus *corpus)
{
    g_array_set_size(corpus->priors, corpus->words->len);
    Priors *priors = corpus_priors(corpus, sample);
    lexicon_match(model->lexicon, tokens, priors);
    if (model_has_paths(model))
        lattice_choose_paths(priors, sample->length, model->settings);
}

/* Appends the text's ids, and returns a sample that spans them. */
static Sample encode_text(const Model *model, const Example *example, Tokens *tokens,
                          Corpus *corpus)
{
    tokens_split(tokens, example);
    Sample sample = {.first = corpus->words->len,
                     .length = (int32_t)tokens->list->len,
                     .label = model_label(model, example->label)};
    g_array_set_size(corpus->words, sample.first + sample.length);
    int32_t *ids = corpus_words(corpus, &sample);
    model_words(model, tokens, ids);
    if (sample.length > 0 && model->lexicon && architecture_wants_matches(model->settings))
        add_priors(model, tokens, &sample, corpus);
    return sample;
}

static Sample *add_sample(const Model *model, Sample sample, Found aspect, Corpus *corpus)
{
    sample.term = aspect.term;
    sample.term_length = aspect.term_length;
    sample.category = aspect.category;
    if (sample.category && sample.length > 0 && architecture_wants_anchors(model->settings)) {
        sample.term = detector_strongest(model->detector, corpus_words(corpus, &sample),
                                         sample.length, sample.category);
        sample.term_length = 1;
    }
    sample_cap(&sample, model->length_cap);
    g_array_append_val(corpus->samples, sample);
    return corpus_sample(corpus, corpus_size(corpus) - 1);
}

Sample *model_encode(const Model *model, const Example *example, Tokens *tokens, Corpus *corpus)
{
    Sample text = encode_text(model, example, tokens, corpus);
    int category = model->detector ? model_category(model, example->aspect) : CATEGORY_UNKNOWN;
    return add_sample(model, text, (Found){tokens->term, tokens->term_length, category}, corpus);
}

int model_encode_found(const Model *model, const char *text, Tokens *tokens, Corpus *corpus,
                       GArray *examples, GStringChunk *store)
{
    Sample whole = encode_text(model, &(Example){.text = text}, tokens, corpus);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Found));
    if (model->terms)
        terms_find(model->terms, tokens, all);
    if (model->detector)
        detector_find(model->detector, corpus_words(corpus, &whole), whole.length, all);
    for (guint i = 0; i < all->len; i++) {
        Found found = g_array_index(all, Found, i);
        Example example = {.text = text};
        if (found.term_length > 0) {
            example.begin = g_array_index(tokens->list, Token, found.term).begin;
            example.end =
                g_array_index(tokens->list, Token, found.term + found.term_length - 1).end;
            example.aspect =
                g_string_chunk_insert_len(store, text + example.begin, example.end - example.begin);
        } else {
            example.aspect = model->categories[found.category - 1];
        }
        g_array_append_val(examples, example);
        add_sample(model, whole, found, corpus);
    }
    return (int)all->len;
}
