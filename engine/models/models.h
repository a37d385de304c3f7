/* The architectures. Each is a function that records its ops on a tape and returns its logits.
 * Adding one takes that function, in a file beside this, and a row in models.c. */
#pragma once

#include "engine/settings.h"
#include "engine/tape.h"

/* All that an architecture may know. */
typedef struct {
    Tape *tape;
    const Settings *settings;
    int words, categories; /* rows of their tables, the unknown one included */
    int labels;
} Blueprint;

typedef struct {
    const char *name;
    Value (*record)(const Blueprint *blueprint);
    unsigned tasks;    /* a bit for each Task that it can do */
    const char *reads; /* of the settings that only some models read, with a space round each */
    bool uses_lexicon;
    const char *reads_encoded;      /* in its place under an encoder; NULL if it takes none */
    const char *const *defaults[2]; /* usual, and paper: "name=value" where it departs, then NULL */
} Architecture;

/* By the value of the `model` setting, from 1. The one after the last has no name. */
const Architecture *architecture_at(int model);

/* An encoder's states give a query even where there is no aspect, so with one it can do any task.
 */
bool architecture_can(const Architecture *architecture, Encoder encoder, Task task);

/* The setting's value for the first architecture that can do a task. */
int architecture_for(Encoder encoder, Task task);

/* Whether the named setting changes what it does. */
bool architecture_reads(const Architecture *architecture, Encoder encoder, const char *name);

/* Whether the settings ask for a model with prior paths. */
bool architecture_wants_paths(const Settings *settings);

/* Whether they ask for a lexicon's scores beside the words that an LSTM reads. */
bool architecture_wants_priors(const Settings *settings);

/* Whether either of those needs each text matched against the lexicons. */
static inline bool architecture_wants_matches(const Settings *settings)
{
    return architecture_wants_paths(settings) || architecture_wants_priors(settings);
}

/* Whether they ask for a word of the text to stand as each category's term. */
bool architecture_wants_anchors(const Settings *settings);

/* Whether they ask for each batch to be repeated under attack, and leave a gradient to aim it. */
bool architecture_wants_attacks(const Settings *settings);

/* What the settings' model or encoder makes a setting, under their preset; NULL if it has no view.
 */
const char *architecture_default(const Settings *settings, const char *name);

/* A matrix that starts small, as the `scale` setting says. */
Value blueprint_matrix(const Blueprint *blueprint, const char *name, int rows, int columns);

/* A table of word vectors. Frozen tables are all equal, so they are one, named "words". */
Value blueprint_words(const Blueprint *blueprint, const char *name);

/* A table with a row for each category. */
Value blueprint_categories(const Blueprint *blueprint, int columns);

/* The table in which the aspect is looked up. For terms it is `words`, or if that is NO_VALUE, word
 * vectors of its own. */
Value blueprint_aspects(const Blueprint *blueprint, Value words);

/* The word vectors of the batch's different words, after dropout. It taps them. */
Value blueprint_input(const Blueprint *blueprint, Value words);

/* The states of an LSTM over those words. Each direction has its own weights. `shift` is added to
 * every step's gates, and may be NO_VALUE. */
Value blueprint_lstm(const Blueprint *blueprint, Value words, Value shift, Reading reading);

/* The logits W x + b. */
Value blueprint_output(const Blueprint *blueprint, Value x);

Value lstm_record(const Blueprint *blueprint);
Value td_lstm_record(const Blueprint *blueprint);
Value at_lstm_record(const Blueprint *blueprint);
Value atae_lstm_record(const Blueprint *blueprint);
Value dag_lstm_record(const Blueprint *blueprint);
Value holo_record(const Blueprint *blueprint);
Value tensor_record(const Blueprint *blueprint);
Value memnn_record(const Blueprint *blueprint);
Value dot_record(const Blueprint *blueprint);
Value nbow_record(const Blueprint *blueprint);
