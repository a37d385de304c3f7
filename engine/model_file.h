/* A predictor as a safetensors file, format 1.
 *
 *   metadata  "format"      1
 *             "model"       JSON: "settings", "labels", "categories", "length_cap", "tokeniser"
 *                           (its version) and "vectors" (the id of the store it reads, or null)
 *   tensors   each parameter under its name, F32: [groups, rows, runs, columns], with
 *             no axis for a single group or run
 *             "vocabulary"  U8: the training words, each ending in a newline; line n is row n of
 *                           the word tables, whose row 0 is the unknown word
 *             "terms"       U8, for the term task: the known terms, each ending in a newline
 *             "detector"    F32, for the category task: [words, categories]
 *             "lexicon"     U8, if it has one: see lexicon_bytes() */
#pragma once

#include "engine/predictor.h"

GBytes *model_file_write(const Predictor *predictor);

/* `stores` is the folder of imported vectors. */
Predictor *model_file_read(const char *path, const char *stores, const Backend *backend,
                           GError **error);
