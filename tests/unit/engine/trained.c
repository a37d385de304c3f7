#include "tests/unit/engine/trained.h"

#include "engine/inference.h"
#include "engine/trainer.h"

/* The trainer's own answers are those of its weights as they are now. */
static void check_own_scores(Trainer *trainer, const Model *model, const Corpus *corpus)
{
    g_autoptr(Predictor) snapshot = trainer_snapshot(trainer, NULL);
    g_autoptr(Scores) own = scores_new(model, NULL);
    g_autoptr(Scores) copied = scores_new(model, NULL);
    assert_true(trainer_score(trainer, corpus, 1, own, NULL));
    assert_true(inference_once(snapshot, PURPOSE_ANSWER, corpus, answer_score, copied, NULL));
    assert_near(own->loss, copied->loss, 0, "loss");
}

Predictor *train(const char *line, int cores)
{
    g_autoptr(Settings) settings = settings_from(line);
    ReadOptions options = settings_reading(settings);
    g_autoptr(Dataset) dataset = dataset_read("share/demo/test.xml", &options, NULL, NULL);
    assert_non_null(dataset);
    g_autoptr(Model) model = model_fit(settings, dataset, dataset->examples, NULL, NULL, NULL);
    g_autoptr(Corpus) corpus = corpus_new();
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; i < dataset->examples->len; i++)
        model_encode(model, &g_array_index(dataset->examples, Example, i), tokens, corpus);
    g_autoptr(Trainer) trainer = trainer_new(model, corpus, corpus, NULL, cpu_backend(), NULL);
    g_autoptr(Scores) scores = scores_new(model, NULL);
    for (int step = 0; step < 2 * trainer_steps_per_epoch(trainer); step++) {
        trainer_step(trainer, cores > 0 ? cores : 1 + step % 4, scores);
        if (!cores) /* which leaves no step of a dense update put off */
            predictor_unref(trainer_snapshot(trainer, NULL));
        if (!cores && !settings->refit && step % trainer_steps_per_epoch(trainer) == 0)
            check_own_scores(trainer, model, corpus);
    }
    assert_int_equal(scores->examples, 2 * corpus_size(corpus));
    return trainer_snapshot(trainer, NULL);
}

char *after_filler(int words, const char *ending)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < words; i++)
        g_string_append(text, "and ");
    return g_string_free(g_string_append(text, ending), false);
}
