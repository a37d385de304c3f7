#include "sessions/compare/answers.h"

#include "datasets/survey.h"
#include "engine/inference.h"
#include "sessions/fields.h"
#include "sessions/material.h"

json_t *answers_read(const char *path, const char *name, GError **error)
{
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL))
        return (void)FAIL(error, "%s has no saved answers on dev; give on=FILE to compare on",
                          name),
               NULL;
    json_auto_t *rows = json_array();
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        json_auto_t *row = json_loadb(line, end - line, 0, NULL);
        if (line == text && !check_format(row, path, error))
            return NULL;
        if (line > text && (!*text_at(row, "label") || !*text_at(row, "predicted")))
            return (void)FAIL(error, "%s is damaged", path), NULL;
        json_t *probabilities = json_object_get(row, "probabilities");
        json_object_set(row, "confidence",
                        json_object_get(probabilities, text_at(row, "predicted")));
        json_object_del(row, "probabilities");
        if (line > text)
            json_array_append(rows, row);
    }
    return json_incref(rows);
}

/* Leaves both answers in `first`. */
static bool pair_up(json_t *first, json_t *second)
{
    for (const char *const *key = (const char *[]){"predicted", "confidence", NULL}; *key; key++) {
        json_auto_t *both =
            json_pack("[O?O?]", json_object_get(first, *key), json_object_get(second, *key));
        json_object_set(first, *key, both);
        json_object_set(second, *key, both);
    }
    return json_equal(first, second);
}

json_t *answers_saved(char *const paths[2], const char *const names[2], GError **error)
{
    json_auto_t *first = answers_read(paths[0], names[0], error);
    json_auto_t *second = first ? answers_read(paths[1], names[1], error) : NULL;
    if (!second)
        return NULL;
    bool same = json_array_size(first) == json_array_size(second);
    for (size_t i = 0; same && i < json_array_size(first); i++)
        same = pair_up(json_array_get(first, i), json_array_get(second, i));
    if (same)
        return json_incref(first);
    (void)FAIL(error,
               "%s and %s have different dev examples, as another seed or file gives; give "
               "on=FILE that neither learned from",
               names[0], names[1]);
    return NULL;
}

typedef struct {
    const Model *model;
    json_t *rows;
} Answering;

static void add_answer(const Reply *reply, void *data)
{
    const Answering *answering = data;
    const Model *model = answering->model;
    json_t *row = json_array_get(answering->rows, reply->index);
    int label = likeliest(reply->probabilities, model->label_count);
    json_array_append_new(json_object_get(row, "predicted"), json_string(model->labels[label]));
    json_array_append_new(json_object_get(row, "confidence"),
                          json_real(reply->probabilities[label]));
}

json_t *answers_fresh(const Predictor *const predictors[2], const Dataset *file, int cores,
                      GError **error)
{
    g_autoptr(GArray) shared = g_array_new(false, false, sizeof(Example));
    json_auto_t *rows = json_array(), *skipped = json_object();
    for (guint i = 0; i < file->examples->len; i++) {
        const Example *example = &g_array_index(file->examples, Example, i);
        if (model_label(predictors[0]->model, example->label) == NO_LABEL ||
            model_label(predictors[1]->model, example->label) == NO_LABEL)
            continue;
        json_t *row = survey_row(example);
        json_object_update_new(row, json_pack("{s[] s[]}", "predicted", "confidence"));
        json_array_append_new(rows, row);
        g_array_append_vals(shared, example, 1);
    }
    if (!shared->len)
        return (void)FAIL(error, "the file has no label that both models know"), NULL;
    for (int side = 0; side < 2; side++) {
        const Model *model = predictors[side]->model;
        g_auto(Part) part = part_encode(model, file, shared, skipped);
        g_autoptr(Inference) inference = inference_new(predictors[side], PURPOSE_ANSWER);
        if (!inference_run(inference, part.corpus, cores, add_answer, &(Answering){model, rows},
                           error))
            return NULL;
    }
    return json_incref(rows);
}
