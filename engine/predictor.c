#include "engine/predictor.h"

/* With room for members, and none yet. */
static Predictor *begin(Model *model, float temperature)
{
    return g_memdup2(&(Predictor){.model = model_ref(model),
                                  .members = g_new(Weights *, model_members(model)),
                                  .temperature = temperature,
                                  .references = 1},
                     sizeof(Predictor));
}

static bool enlist(Predictor *predictor, Weights *member)
{
    if (member)
        predictor->members[predictor->count++] = member;
    return member;
}

Predictor *predictor_new(Model *model, const Backend *backend, GError **error)
{
    g_autoptr(Predictor) predictor = begin(model, 1);
    while (predictor->count < model_members(model))
        if (!enlist(predictor, weights_new(model->tape, backend, error)))
            return NULL;
    return g_steal_pointer(&predictor);
}

Predictor *predictor_copy(const Predictor *predictor, const Backend *backend, GError **error)
{
    g_autoptr(Predictor) copy = begin(predictor->model, predictor->temperature);
    for (int i = 0; i < predictor->count; i++)
        if (!enlist(copy, weights_copy(predictor->members[i], backend, error)))
            return NULL;
    return g_steal_pointer(&copy);
}

Predictor *predictor_held_out(const Predictor *predictor)
{
    Predictor *whole = predictor_ref((Predictor *)predictor);
    int count = whole->model->settings->members;
    return count == whole->count ? whole
                                 : g_memdup2(&(Predictor){whole->model, whole->members, count,
                                                          whole->temperature, whole, 1},
                                             sizeof(Predictor));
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
    if (predictor->lender) {
        predictor_unref(predictor->lender);
    } else {
        for (int i = 0; i < predictor->count; i++)
            weights_free(predictor->members[i]);
        g_free(predictor->members);
        model_unref(predictor->model);
    }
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
