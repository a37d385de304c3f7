#include "engine/inherit.h"

#include <string.h>

/* Freezing folds a model's word tables into one, so a lone table stands for any. */
static Value counterpart(const Tape *tape, const Parameter *wanted)
{
    Value table = NO_VALUE;
    int tables = 0;
    for (Value value = 1; value < (Value)tape->shapes->len; value++) {
        const Parameter *parameter = &tape_shape(tape, value)->parameter;
        if (g_strcmp0(parameter->name, wanted->name) == 0)
            return value;
        tables += parameter->words;
        table = parameter->words ? value : table;
    }
    return wanted->words && tables == 1 ? table : NO_VALUE;
}

static bool fits(const Shape *shape, const Shape *given)
{
    const Parameter *parameter = &shape->parameter;
    return shape->groups == given->groups && shape->columns == given->columns &&
           (shape->rows == given->rows || parameter->words || parameter->categories);
}

/* The parent's row for row `row` of a parameter, or -1. */
static int parent_row(const Parameter *parameter, int row, const Model *model, GStrv words,
                      const Model *parent)
{
    if (row == 0 || !(parameter->words || parameter->categories))
        return row;
    int found = parameter->words ? vocabulary_find(parent->vocabulary, words[row - 1])
                                 : model_category(parent, model->categories[row - 1]);
    bool own = !parameter->words || found < vocabulary_own(parent->vocabulary);
    return found > 0 && own ? found : -1;
}

/* A member that holds dev out must not start from one that learned from it. */
static const Weights *forebear(const Model *model, int member, const Predictor *parent)
{
    const Settings *older = parent->model->settings;
    int refitting = member - model->settings->members;
    return parent
        ->members[refitting >= 0 && older->refit ? older->members + refitting % older->refit
                                                 : member % older->members];
}

bool inherit_weights(Weights *weights, const Model *model, int member, const Predictor *parent,
                     GError **error)
{
    const Weights *source = forebear(model, member, parent);
    if (!g_strv_equal((const char *const *)model->labels,
                      (const char *const *)parent->model->labels)) {
        g_autofree char *labels = g_strjoinv(", ", parent->model->labels);
        return FAIL_USAGE(error, "a fork needs its parent's labels: %s", labels);
    }
    g_auto(GStrv) words = g_strsplit(vocabulary_words(model->vocabulary), "\n", 0);
    for (Value value = 1; value < (Value)model->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(model->tape, value);
        if (!shape->parameter.name)
            continue;
        Value given = counterpart(parent->model->tape, &shape->parameter);
        if (given == NO_VALUE || !fits(shape, tape_shape(parent->model->tape, given)))
            return FAIL_USAGE(error,
                              "the parent has no weights %s of this shape; a fork cannot change "
                              "the model's shape",
                              shape->parameter.name);
        for (int row = 0; row < shape->rows; row++) {
            int from = parent_row(&shape->parameter, row, model, words, parent->model);
            if (from >= 0)
                memcpy(weights->rows[value][row], source->rows[given][from],
                       sizeof(float) * shape->groups * row_padded(shape->columns));
        }
    }
    return true;
}
