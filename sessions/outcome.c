#include "sessions/outcome.h"

#include "datasets/survey.h"
#include "engine/inference.h"
#include "engine/model_file.h"

typedef struct {
    const Predictor *predictor;
    const Part *part;
    GString *lines;
} Listing;

static void answer_line(const Reply *reply, void *data)
{
    const Listing *listing = data;
    const Model *model = listing->predictor->model;
    const Example *asked = &g_array_index(listing->part->examples, Example, reply->index);
    const float *p = reply->probabilities;
    json_auto_t *line = survey_row(asked);
    json_object_set_new(line, "predicted",
                        json_string(model->labels[likeliest(p, model->label_count)]));
    json_object_set_new(line, "probabilities", predictor_probabilities(listing->predictor, p));
    lines_add(listing->lines, line);
}

static bool save_answers(const Predictor *best, const Part *dev, const char *folder, int cores,
                         GError **error)
{
    g_autoptr(Predictor) held_out = predictor_held_out(best);
    g_autoptr(Inference) inference = inference_new(held_out, PURPOSE_ANSWER);
    g_autoptr(GString) lines = lines_new();
    g_autofree char *path = g_build_filename(folder, RUN_DEV, NULL);
    return inference_run(inference, dev->corpus, cores, answer_line, &(Listing){best, dev, lines},
                         error) &&
           store_bytes(path, lines->str, lines->len, error);
}

bool outcome_store_model(const Predictor *predictor, const char *path, GError **error)
{
    g_autoptr(Draft) draft = draft_open(path, error);
    if (draft)
        model_file_write(draft_outlet(draft), predictor);
    return draft && draft_commit(draft, error);
}

static char *resolved(const char *path)
{
    return realpath(path, NULL) ?: g_canonicalize_filename(path, NULL);
}

bool outcome_has_seen(const Model *model, const char *path)
{
    if (!model->settings->refit || !model->settings->dev)
        return false;
    g_autofree char *file = resolved(path), *dev = resolved(model->settings->dev);
    return g_str_equal(file, dev);
}

Predictor *outcome_fair_to(const Predictor *predictor, const char *path)
{
    return outcome_has_seen(predictor->model, path) ? predictor_held_out(predictor)
                                                    : predictor_ref((Predictor *)predictor);
}

json_t *outcome_score(const Predictor *predictor, const Part *part, int cores, GError **error)
{
    g_autoptr(Inference) inference = inference_new(predictor, PURPOSE_ANSWER);
    g_autoptr(Scores) scores = scores_new(predictor->model, part->scored);
    return inference_run(inference, part->corpus, cores, answer_score, scores, error)
               ? scores_to_json(scores)
               : NULL;
}

bool outcome_store(const Predictor *best, const Material *material, const char *folder, int cores,
                   GError **error)
{
    g_autofree char *path = g_build_filename(folder, RUN_MODEL, NULL);
    return outcome_store_model(best, path, error) &&
           save_answers(best, &material->parts[PART_DEV], folder, cores, error);
}

bool outcome_save(const Predictor *best, const Material *material, const char *folder, int cores,
                  json_t *summary, GError **error)
{
    if (!outcome_store(best, material, folder, cores, error))
        return false;
    const Part *test = &material->parts[PART_TEST];
    return test->examples->len == 0 ||
           json_object_set_new(summary, "test", outcome_score(best, test, cores, error)) == 0;
}
