/* Everything about a model but its weights: what it reads, what it answers, and its tape.
 * Immutable and counted, so any thread may hold one. */
#pragma once

#include "datasets/tokens.h"
#include "datasets/vocabulary.h"
#include "engine/finder.h"
#include "engine/settings.h"
#include "engine/tape.h"

typedef struct Model {
    Settings *settings; /* with nothing left to work out */
    Vocabulary *vocabulary;
    Lexicon *lexicon; /* or NULL */
    GStrv labels, categories;
    int label_count;
    int length_cap; /* in words */
    Tape *tape;
    Terms *terms;       /* for TASK_TERM, else NULL */
    Detector *detector; /* for TASK_CATEGORY, else NULL */

    GHashTable *label_ids, *category_ids;
    struct Model *lender; /* of the lexicon, the terms and the detector; or NULL */
    atomic_int references;
} Model;

/* The model that the settings ask for, shaped by the examples (an array of Example) that it will
 * learn from, which are part of `dataset`. It takes `vectors` and `lexicon`, which may be NULL. */
Model *model_fit(const Settings *settings, const Dataset *dataset, const GArray *examples,
                 Vectors *vectors, Lexicon *lexicon, GError **error);

/* The model that model_fit() would give for other settings, at next to no cost. They must agree on
 * all that shapes the vocabulary and the encoding. */
Model *model_vary(Model *fitted, const Settings *settings, const Dataset *dataset, GError **error);

/* From its parts, all of which it takes. Its terms or detector are still empty. */
Model *model_new(Settings *settings, Vocabulary *vocabulary, Lexicon *lexicon, GStrv labels,
                 GStrv categories, int length_cap);

Model *model_ref(Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

/* The id of a name in any letter case, or else NO_LABEL or CATEGORY_UNKNOWN. NULL has none. */
int model_label(const Model *model, const char *name);
int model_category(const Model *model, const char *name);

/* How many sets of weights answer for it: first those that hold dev out, then those that refit. */
static inline int model_members(const Model *model)
{
    return model->settings->members + model->settings->refit;
}

/* How many numbers training can change, in all its members. */
int64_t model_parameters(const Model *model);

/* Whether its texts are lattices, with a path for each n-gram that its lexicon knows. */
bool model_has_paths(const Model *model);

/* Fills in the id that it reads for each of `tokens`. */
void model_words(const Model *model, const Tokens *tokens, int32_t *ids);

/* Appends an example to `corpus`, and leaves all its words in `tokens`. */
Sample *model_encode(const Model *model, const Example *example, Tokens *tokens, Corpus *corpus);

/* For a text that names no aspect, appends a sample for each aspect that the model finds in it, and
 * the same to `examples`, an array of Example. Their strings are the text's, the model's, or kept
 * in `store`. It returns how many. */
int model_encode_found(const Model *model, const char *text, Tokens *tokens, Corpus *corpus,
                       GArray *examples, GStringChunk *store);
