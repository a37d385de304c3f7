#include "engine/models/models.h"

enum { ASPECTS = 1 << TASK_TERM | 1 << TASK_CATEGORY, ANY_TASK = ASPECTS | 1 << TASK_MESSAGE };

static const Architecture architectures[] = {
    {"holo", holo_record, ASPECTS},   {"tensor", tensor_record, ASPECTS},
    {"memnn", memnn_record, ASPECTS}, {"dot", dot_record, ASPECTS},
    {"nbow", nbow_record, ANY_TASK},  {0},
};

const Architecture *architecture_at(int model)
{
    return &architectures[model - 1];
}

int architecture_for(Task task)
{
    int model = 1;
    while (!(architecture_at(model)->tasks & 1 << task))
        model++;
    return model;
}

Value blueprint_matrix(const Blueprint *blueprint, const char *name, int rows, int columns)
{
    return tape_parameter(blueprint->tape, (Parameter){.name = name,
                                                       .rows = rows,
                                                       .columns = columns,
                                                       .scale = blueprint->settings->scale});
}

Value blueprint_words(const Blueprint *blueprint, const char *name)
{
    const Settings *settings = blueprint->settings;
    for (guint value = 0; settings->freeze && value < blueprint->tape->shapes->len; value++)
        if (tape_shape(blueprint->tape, value)->parameter.words)
            return (Value)value;
    return tape_parameter(blueprint->tape, (Parameter){.name = settings->freeze ? "words" : name,
                                                       .rows = blueprint->words,
                                                       .columns = settings->dim,
                                                       .scale = settings->scale,
                                                       .words = true,
                                                       .blank = true,
                                                       .frozen = settings->freeze});
}
