#include "engine/models/models.h"

#include <string.h>

enum { ASPECTS = 1 << TASK_TERM | 1 << TASK_CATEGORY, ANY_TASK = ASPECTS | 1 << TASK_MESSAGE };

static const char *const unnamed[] = {"encoder=bilstm", NULL};

/* The recipes that choosing.md measures. The last two lists overrule the first. */
static const char *const encoded_usual[] = {
    "hidden=32",     "hops=2",       "scale=0.1",   "positions=true",
    "distance=0.15", "anchor=true",  "dropout=0.6", "lr=0.005",
    "dyadic_lr=1",   "words_lr=0.1", "batch=32",    "smoothing=0.1",
    "average=3",     "epochs=15",    "patience=4",  NULL};

static const char *const encoded_best[] = {"adversary=0.18", "dropout=0.5", "forget_bias=-0.5",
                                           "balance=0.5",    "average=4",   "epochs=22",
                                           "patience=8",     NULL};
static const char *const encoded_without_vectors[] = {"words_lr=0.5", NULL};

static const char *const lstm_usual[] = {"scale=0.05", NULL};
static const char *const dag_usual[] = {
    "hidden=16", "lr=0.003", "words_lr=0.2", "forget_bias=3", "scale=0.1", "clip=5", NULL};
static const char *const dag_paper[] = {"hidden=10",   "batch=10",       "optimizer=adagrad",
                                        "lr=0.1",      "clip=5",         "scale=0.1",
                                        "update=rows", "length_cap=100", NULL};

#define CELL " hidden forget_bias adversary "
#define LSTM CELL "priors positions "
#define ATTENTION "distance anchor "
#define HOPS " encoder hops hop_transform " ATTENTION
#define MEMORY(own) .reads = HOPS own "query ", .reads_encoded = HOPS own LSTM

static const Architecture architectures[] = {
    {"holo", holo_record, ASPECTS, MEMORY("holo dyadic_lr ")},
    {"tensor", tensor_record, ASPECTS, MEMORY("slices tau dyadic_lr ")},
    {"memnn", memnn_record, ASPECTS, MEMORY("")},
    {"dot", dot_record, ASPECTS, MEMORY("")},
    {"nbow", nbow_record, ANY_TASK, .reads = ""},
    {"lstm", lstm_record, ANY_TASK, LSTM, .defaults = {lstm_usual}},
    {"td-lstm", td_lstm_record, 1 << TASK_TERM, LSTM, .defaults = {lstm_usual}},
    {"at-lstm", at_lstm_record, ASPECTS, LSTM ATTENTION "at_scores ", .defaults = {lstm_usual}},
    {"atae-lstm", atae_lstm_record, ASPECTS, LSTM ATTENTION "at_scores ", .defaults = {lstm_usual}},
    {"dag-lstm", dag_lstm_record, ANY_TASK, CELL "paths ngrams longest merge ",
     .uses_lexicon = true, .defaults = {dag_usual, dag_paper}},
    {0},
};

const Architecture *architecture_at(int model)
{
    return &architectures[model - 1];
}

bool architecture_can(const Architecture *architecture, Encoder encoder, Task task)
{
    return (encoder && architecture->reads_encoded) || architecture->tasks & 1 << task;
}

int architecture_for(Encoder encoder, Task task)
{
    int model = 1;
    while (!architecture_can(architecture_at(model), encoder, task))
        model++;
    return model;
}

bool architecture_reads(const Architecture *architecture, Encoder encoder, const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    bool special = false;
    for (const Architecture *other = architectures; other->name; other++)
        special |= strstr(other->reads, word) != NULL;
    bool encoded = encoder && architecture->reads_encoded;
    return !special || strstr(encoded ? architecture->reads_encoded : architecture->reads, word);
}

/* For settings whose model may still be auto. */
static bool is_read(const Settings *settings, const char *name)
{
    int model = settings->model ?: architecture_for(settings->encoder, TASK_TERM);
    return architecture_reads(architecture_at(model), settings->encoder, name);
}

bool architecture_wants_paths(const Settings *settings)
{
    return settings->model != MODEL_AUTO && architecture_at(settings->model)->uses_lexicon &&
           settings->paths != PATHS_NONE;
}

bool architecture_wants_priors(const Settings *settings)
{
    return settings->priors && settings->lexicons && is_read(settings, "priors");
}

bool architecture_wants_anchors(const Settings *settings)
{
    return settings->anchor && is_read(settings, "anchor");
}

bool architecture_wants_attacks(const Settings *settings)
{
    return settings->adversary > 0 && !settings->freeze && is_read(settings, "adversary");
}

static const char *listed(const char *const *pair, const char *name)
{
    for (; pair && *pair; pair++)
        if (g_str_has_prefix(*pair, name) && (*pair)[strlen(name)] == '=')
            return *pair + strlen(name) + 1;
    return NULL;
}

const char *architecture_default(const Settings *settings, const char *name)
{
    bool paper = settings->preset == PRESET_PAPER;
    if (!paper && settings->encoder && is_read(settings, "encoder"))
        return listed(settings->preset == PRESET_BEST ? encoded_best : NULL, name)
            ?: listed(settings->vectors ? NULL : encoded_without_vectors, name) ?: listed(encoded_usual, name);
    if (settings->model == MODEL_AUTO)
        return listed(paper ? NULL : unnamed, name);
    return listed(architecture_at(settings->model)->defaults[paper], name);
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
                                                       .pace = settings->words_lr,
                                                       .words = true,
                                                       .blank = true,
                                                       .frozen = settings->freeze});
}

Value blueprint_categories(const Blueprint *blueprint, int columns)
{
    return tape_parameter(blueprint->tape, (Parameter){.name = "B",
                                                       .rows = blueprint->categories,
                                                       .columns = columns,
                                                       .scale = blueprint->settings->scale,
                                                       .categories = true,
                                                       .blank = true});
}

Value blueprint_aspects(const Blueprint *blueprint, Value words)
{
    if (blueprint->settings->task == TASK_TERM)
        return words ?: blueprint_words(blueprint, "B");
    return blueprint_categories(blueprint, blueprint->settings->dim);
}

Value blueprint_input(const Blueprint *blueprint, Value words)
{
    Value input = tape_lookup(blueprint->tape, words, EXTENT_WORDS);
    return tape_dropout(blueprint->tape, tape_tap(blueprint->tape, TAP_INPUT, input),
                        blueprint->settings->dropout);
}

Value blueprint_output(const Blueprint *blueprint, Value x)
{
    Value weights = blueprint_matrix(blueprint, "W", blueprint->labels,
                                     tape_shape(blueprint->tape, x)->columns);
    return tape_linear(blueprint->tape, x, weights,
                       blueprint_matrix(blueprint, "b", 1, blueprint->labels));
}
