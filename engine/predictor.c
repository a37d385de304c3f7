#include "engine/predictor.h"

Predictor *predictor_new(Model *model, Weights *weights)
{
    return g_memdup2(&(Predictor){model_ref(model), weights, 1}, sizeof(Predictor));
}

Predictor *predictor_ref(Predictor *predictor)
{
    predictor->references++;
    return predictor;
}

void predictor_unref(Predictor *predictor)
{
    if (--predictor->references > 0)
        return;
    weights_free(predictor->weights);
    model_unref(predictor->model);
    g_free(predictor);
}

char *predictor_objection(const Predictor *predictor, const Example *example)
{
    const Model *model = predictor->model;
    if (model->settings->task != TASK_CATEGORY || model_category(model, example->aspect))
        return NULL;
    enum { MOST_LISTED = 12 };
    if (g_strv_length(model->categories) <= MOST_LISTED) {
        g_autofree char *known = g_strjoinv(", ", model->categories);
        return g_strdup_printf("the model has no category \"%s\"; it knows %s", example->aspect,
                               known);
    }
    const char *nearest = nearest_name(example->aspect, (const char *const *)model->categories);
    return g_strdup_printf("the model has no category \"%s\"; it has others, such as %s",
                           example->aspect, nearest ? nearest : model->categories[0]);
}

json_t *predictor_probabilities(const Predictor *predictor, const float *probabilities)
{
    json_t *by_label = json_object();
    for (int k = 0; k < predictor->model->label_count; k++)
        json_object_set_new(by_label, predictor->model->labels[k], json_real(probabilities[k]));
    return by_label;
}
