/* Turns records into output rows, a chunk at a time. Each thread of a prediction has its own.
 *
 * A row is: row, text, aspect, from, to, label, a probability per label, problem, and then the
 * input's other columns. A table leaves out those that the model's task never fills. */
#pragma once

#include "datasets/writer.h"
#include "engine/predictor.h"

typedef struct Labeller Labeller;

Labeller *labeller_new(const Predictor *predictor, WriterFormat format);
void labeller_free(Labeller *labeller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labeller, labeller_free)

/* The output's name for each of the input's other columns: "input_label" for "label", and so on. It
 * extends `names`, an array of owned strings, to cover `columns`. */
void labeller_name_columns(const Model *model, const char *const *columns, GPtrArray *names);

/* A table's first line; nothing for JSON. The text lasts until the next call. */
const GString *labeller_header(Labeller *labeller, const GPtrArray *names);

/* Copies a record into the chunk, with `names` for its cells. False when the chunk is then full. */
bool labeller_take(Labeller *labeller, const Record *record, const GPtrArray *names);

/* The rows of the records taken, which it then forgets. The text lasts until the next call. */
const GString *labeller_answer(Labeller *labeller, GError **error);

/* Adds all that it has written to a tally: {"rows", "labelled", "unlabelled": {reason: count}}. */
void labeller_tally(const Labeller *labeller, json_t *tally);
