#include "tests/cuda/study.h"

static void encode(const Model *model, const Dataset *file, Corpus *corpus)
{
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; file && i < file->examples->len; i++) {
        const Example *example = &g_array_index(file->examples, Example, i);
        if (model_label(model, example->label) != NO_LABEL)
            model_encode(model, example, tokens, corpus);
    }
}

static Model *fit(const Settings *settings, const Dataset *file, const char *stores, GError **error)
{
    g_auto(GStrv) paths = settings->lexicons ? g_strsplit(settings->lexicons, ",", 0) : NULL;
    g_autoptr(Lexicon) lexicon = NULL;
    if (paths && !(lexicon = lexicon_read((const char *const *)paths, NULL, NULL, error)))
        return NULL;
    Vectors *vectors = NULL;
    if (settings->vectors && !(vectors = vectors_import(settings->vectors, stores, NULL, error)))
        return NULL;
    return model_fit(settings, file, file->examples, vectors, g_steal_pointer(&lexicon), error);
}

Study *study_new(json_t *pairs, const char *stores, GError **error)
{
    g_autoptr(Settings) settings = settings_new(pairs, error);
    if (!settings)
        return NULL;
    ReadOptions options = settings_reading(settings);
    g_autoptr(Dataset) test = NULL;
    g_autoptr(Dataset) train = dataset_read(settings->train, &options, NULL, error);
    if (!train || (settings->test && !(test = dataset_read(settings->test, &options, NULL, error))))
        return NULL;
    Study study = {.model = fit(settings, train, stores, error)};
    if (!study.model)
        return NULL;
    encode(study.model, train, study.train = corpus_new());
    encode(study.model, test, study.test = corpus_new());
    study.scored = g_strdupv(train->scored);
    return g_memdup2(&study, sizeof study);
}

void study_free(Study *study)
{
    model_unref(study->model);
    corpus_free(study->train);
    corpus_free(study->test);
    g_strfreev(study->scored);
    g_free(study);
}

Scores *study_train(const Study *study, Trainer *trainer, int steps, int cores, GError **error)
{
    g_autoptr(Scores) scores = scores_new(study->model, study->scored);
    for (int step = 0; step < steps; step++)
        trainer_step(trainer, cores, scores);
    return trainer_catch_up(trainer, scores, error) ? g_steal_pointer(&scores) : NULL;
}
