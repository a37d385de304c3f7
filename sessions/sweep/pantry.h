/* One copy of the data for all of a worker's trials. The files are read once, and encoded once for
 * each fold, vocabulary or lexicon that trials ask for. Any thread may call these. */
#pragma once

#include "engine/backend.h"
#include "sessions/material.h"
#include "sessions/sweep/definition.h"

typedef struct Pantry Pantry;

/* Prepares the base settings, so that what is wrong with the files fails the sweep, and not each
 * trial. `data` is what pantry_describe() gave the first worker, or NULL; the files must not have
 * changed since. */
Pantry *pantry_open(const Definition *definition, json_t *data, const Workspace *workspace,
                    Progress *progress, GError **error);
void pantry_close(Pantry *pantry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pantry, pantry_close)

/* {"source", "measure", "examples", "skipped", "coverage", "checksums", "choices", "warnings"}. */
json_t *pantry_describe(const Pantry *pantry);

/* Where the trials are to train. */
const Backend *pantry_backend(const Pantry *pantry, GError **error);

/* Material with a model of these settings. It is only lent, and must be given back. */
Material *pantry_lend(Pantry *pantry, const Settings *settings, Progress *progress, GError **error);
void pantry_take_back(Pantry *pantry, Material *lent);
