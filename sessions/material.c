#include "sessions/material.h"

#include "datasets/labels.h"
#include "datasets/split.h"
#include "engine/models/models.h"
#include "sessions/opposites.h"
#include "sessions/tally.h"

#include <string.h>

enum { PAPER_DEV_EXAMPLES = 500 };
#define DEV_SHARE 0.15

ReadOptions material_reading(const Settings *given, const Model *model, Progress *progress)
{
    ReadOptions options = settings_reading(given);
    options.task = model->settings->task;
    options.labels = options.labels ?: model->settings->labels;
    options.known_columns[0] = model->settings->text_column;
    options.known_columns[1] = model->settings->aspect_column;
    options.known_columns[2] = model->settings->label_column;
    options.progress = progress;
    return options;
}

Dataset *material_read_for(const Settings *given, const Model *model, Progress *progress,
                           GError **error)
{
    ReadOptions options = material_reading(given, model, progress);
    return dataset_read(given->train, &options, progress, error);
}

Part part_encode(const Model *model, const Dataset *file, const GArray *examples, json_t *skipped)
{
    Part part = {g_array_new(false, false, sizeof(Example)), corpus_new(), file->scored};
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; examples && i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        if (model_label(model, example->label) == NO_LABEL) {
            tally_add(skipped, "label not in training", 1);
            continue;
        }
        g_array_append_vals(part.examples, example, 1);
        model_encode(model, example, tokens, part.corpus);
    }
    opposites_mark(&part, model);
    return part;
}

void part_clear(Part *part)
{
    g_clear_pointer(&part->examples, g_array_unref);
    g_clear_pointer(&part->corpus, corpus_free);
}

bool material_read(const Settings *settings, Dataset *files[PART_COUNT], Progress *progress,
                   GError **error)
{
    ReadOptions options = settings_reading(settings);
    for (PartName part = 0; part < PART_COUNT; part++) {
        if (!*material_path(settings, part))
            continue;
        files[part] = dataset_read(*material_path(settings, part), &options, progress, error);
        if (!files[part])
            return false;
        options.task = files[part]->task;
    }
    return true;
}

/* Reads "2/5". */
static bool read_fold(const char *text, guint64 *fold, guint64 *folds)
{
    g_auto(GStrv) parts = g_strsplit(text ?: "", "/", 2);
    return g_strv_length(parts) == 2 &&
           g_ascii_string_to_unsigned(parts[1], 10, 2, MOST_FOLDS, folds, NULL) &&
           g_ascii_string_to_unsigned(parts[0], 10, 1, *folds, fold, NULL);
}

static bool check_fold(const Settings *settings, GError **error)
{
    if (settings->fold && settings->dev)
        return FAIL_USAGE(error, "fold holds out a part of train, so it cannot go with a dev file");
    return !settings->fold || read_fold(settings->fold, &(guint64){0}, &(guint64){0}) ||
           FAIL_USAGE(error, "fold must be one of 2 to %d parts, such as 2/5, not \"%s\"",
                      MOST_FOLDS, settings->fold);
}

void material_hold_out(const Dataset *all, const Settings *settings, GArray *train, GArray *dev)
{
    int seed = material_split_seed(settings);
    guint64 fold, folds;
    if (read_fold(settings->fold, &fold, &folds)) {
        g_autofree guint *fold_of = split_into_folds(all, folds, seed);
        for (guint i = 0; i < all->examples->len; i++)
            g_array_append_vals(fold_of[i] + 1 == fold ? dev : train,
                                &g_array_index(all->examples, Example, i), 1);
    } else if (settings->split == SPLIT_RANDOM) {
        split_at_random(all, MIN(PAPER_DEV_EXAMPLES, all->examples->len / 3), seed, train, dev);
    } else {
        split_by_text(all, DEV_SHARE, seed, train, dev);
    }
}

static void divide(const Material *material, const Settings *settings, GArray *train, GArray *dev)
{
    const Dataset *all = material->files[PART_TRAIN];
    const Dataset *given = material->files[PART_DEV];
    if (given) {
        g_array_append_vals(train, all->examples->data, all->examples->len);
        g_array_append_vals(dev, given->examples->data, given->examples->len);
    } else {
        material_hold_out(all, settings, train, dev);
    }
}

/* A run that goes on can do without its vector file, as the workspace has the store. */
static Vectors *open_vectors(const char *path, json_t *checksums, const Workspace *workspace,
                             Progress *progress, GError **error)
{
    const char *id = json_string_value(json_object_get(checksums, "vectors"));
    return (id ? vectors_open(id, workspace->vectors, NULL) : NULL)
               ?: vectors_import(path, workspace->vectors, progress, error);
}

static Model *fit(const Settings *settings, const Dataset *file, const GArray *train,
                  json_t *checksums, const Workspace *workspace, Progress *progress, GError **error)
{
    g_autoptr(Lexicon) lexicon = NULL;
    if (settings->lexicons && (settings->rare || architecture_wants_matches(settings))) {
        g_auto(GStrv) paths = g_strsplit(settings->lexicons, ",", 0);
        if (!(lexicon = lexicon_read((const char *const *)paths, NULL, progress, error)))
            return NULL;
    }
    Vectors *vectors = NULL;
    if (settings->vectors &&
        !(vectors = open_vectors(settings->vectors, checksums, workspace, progress, error)))
        return NULL;
    return model_fit(settings, file, train, vectors, g_steal_pointer(&lexicon), error);
}

/* What the user should know before trusting the run. */
static json_t *warnings_about(const Settings *asked, const Model *model)
{
    json_t *list = json_array();
    const Vectors *vectors = vocabulary_vectors(model->vocabulary);
    if (vectors && vectors_missing(vectors) > 0)
        json_array_append_new(
            list,
            json_string(
                "the vector file holds fewer words than its header says; it may be cut short"));
    if (architecture_wants_paths(asked) && !model->lexicon)
        json_array_append_new(list,
                              json_string("no lexicon was given, so it has no prior paths; `dymem "
                                          "fetch nrc-hashtag` gets one, for lexicons=nrc-hashtag"));
    if (asked->lexicons && !model->lexicon &&
        !architecture_at(model->settings->model)->uses_lexicon)
        json_array_append_new(
            list, json_string("its model does not use lexicons unless rare= is set; the LSTMs do"));
    g_auto(GStrv) labels = g_strsplit(asked->labels ?: "", ",", 0);
    g_autoptr(GString) label = g_string_new(NULL);
    for (char **name = labels; *name; name++) {
        label_normalise(label, *name);
        if (label->len > 0 && model_label(model, label->str) == NO_LABEL)
            json_array_append_new(
                list,
                json_sprintf("labels= lists \"%s\", which no training example has", label->str));
    }
    return list;
}

/* It takes a material that has only its files. */
static Material *shape(Material *taken, const Settings *settings, json_t *checksums,
                       const Workspace *workspace, Progress *progress, GError **error)
{
    g_autoptr(Material) material = taken;
    const Dataset *source = material->files[PART_TRAIN];
    g_assert(source);
    material->skipped = json_object();
    for (PartName part = 0; part < PART_COUNT; part++)
        if (material->files[part])
            tally_merge(material->skipped, material->files[part]->skipped);
    g_autoptr(GArray) train = g_array_new(false, false, sizeof(Example));
    g_autoptr(GArray) dev = g_array_new(false, false, sizeof(Example));
    divide(material, settings, train, dev);
    if (train->len == 0 || dev->len == 0) {
        (void)FAIL(error, "%s has too few texts to hold some out; add more, or give dev=FILE",
                   settings->train);
        return NULL;
    }

    g_autoptr(GArray) learned = g_array_copy(train);
    g_array_append_vals(learned, dev->data, settings->refit ? dev->len : 0);
    material->model = fit(settings, source, learned, checksums, workspace, progress, error);
    if (!material->model || !material_check_unchanged(material, settings, checksums, error))
        return NULL;
    material->warnings = warnings_about(settings, material->model);
    const Dataset *test = material->files[PART_TEST];
    const GArray *examples[] = {train, dev, test ? test->examples : NULL};
    for (PartName part = 0; part < PART_COUNT; part++) {
        if (!progress_report(progress, "encoding", (double)part / PART_COUNT, error))
            return NULL;
        const Dataset *file = material->files[part];
        material->parts[part] =
            part_encode(material->model, file ? file : source, examples[part], material->skipped);
        if (file && material->parts[part].examples->len == 0) {
            (void)FAIL(error, "%s has none of the training file's labels",
                       *material_path(settings, part));
            return NULL;
        }
    }
    return g_steal_pointer(&material);
}

Material *material_prepare(const Settings *settings, json_t *checksums, const Workspace *workspace,
                           Progress *progress, GError **error)
{
    g_autoptr(Material) material = g_new0(Material, 1);
    if (!check_fold(settings, error) ||
        !material_read(settings, material->files, progress, error) ||
        !material_check_unchanged(material, settings, checksums, error))
        return NULL;
    return shape(g_steal_pointer(&material), settings, checksums, workspace, progress, error);
}

Material *material_prepare_like(const Material *lender, const Settings *settings,
                                const Workspace *workspace, Progress *progress, GError **error)
{
    Material *material = g_new0(Material, 1);
    memcpy(material->files, lender->files, sizeof material->files);
    material->borrows_files = true;
    return shape(material, settings, NULL, workspace, progress, error);
}

json_t *material_key(const Settings *settings)
{
    bool paths = settings->lexicons && architecture_wants_paths(settings);
    bool priors = architecture_wants_priors(settings);
    json_t *key =
        json_pack("[s? b b b s? i i f i s?]", settings->fold, settings->refit > 0, priors,
                  architecture_wants_anchors(settings), settings->vectors, settings->vector_words,
                  settings->own_words, settings->length_cap, settings->rare,
                  paths || priors || settings->rare ? settings->lexicons : NULL);
    if (paths)
        json_array_append_new(
            key, json_pack("[i i b]", settings->paths, settings->ngrams, settings->longest));
    return key;
}

Trainer *material_trainer(const Material *material, const Predictor *origin, const Backend *backend,
                          GError **error)
{
    return trainer_new(material->model, material->parts[PART_TRAIN].corpus,
                       material->parts[PART_DEV].corpus, origin, backend, error);
}

void material_free(Material *material)
{
    g_clear_pointer(&material->model, model_unref);
    for (PartName part = 0; part < PART_COUNT; part++) {
        part_clear(&material->parts[part]);
        if (!material->borrows_files)
            g_clear_pointer(&material->files[part], dataset_free);
    }
    json_decref(material->skipped);
    json_decref(material->warnings);
    g_free(material);
}
