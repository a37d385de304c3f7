/* A predictor as a safetensors file.
 *
 *   metadata  "format"      2 if it has a temperature or several members, and otherwise 1
 *             "model"       JSON: "settings", "labels", "categories", "length_cap", "tokeniser"
 *                           (its version) and "vectors" (the id of the store it reads, or null)
 *   tensors   each parameter under its name, F32: [groups, rows, runs, columns], with
 *             no axis for a single group or run; for later members, see model_file_member_name()
 *             "temperature" F32 [1], if it is calibrated
 *             "vocabulary"  U8: the training words, each ending in a newline; line n is row n of
 *                           the word tables, whose row 0 is the unknown word
 *             "terms"       U8, for the term task: the known terms, each ending in a newline
 *             "detector"    F32, for the category task: [words, categories]
 *             "lexicon"     U8, if it has one: see lexicon_bytes()
 *
 * An export needs no store, because it adds:
 *
 *   metadata  "run"           JSON: the summary of the run that made it
 *   tensors   "vector_words"  U8: the vocabulary's pretrained words, each ending in NUL
 *             "vectors"       F32: [those words, dim] */
#pragma once

#include "engine/predictor.h"
#include "engine/safetensors.h"

void model_file_write(Outlet out, const Predictor *predictor);
void model_file_export(Outlet out, const Predictor *predictor, json_t *summary);

/* A member's name for a tensor, kept in `names`: "W" for member 0, "member2.W" for the next. */
const char *model_file_member_name(GStringChunk *names, int member, const char *name);

/* An export's summary; for any other model, an object with only its "settings". */
json_t *model_file_summary(const char *path, GError **error);

/* The same with more metadata and more tensors (an array of Tensor); either may be NULL. */
void model_file_write_with(Outlet out, const Predictor *predictor, json_t *more,
                           const GArray *others);

/* The weights alone, for a model that is known to be the file's. */
Predictor *model_file_weights(const Safetensors *file, Model *model, GError **error);

/* It answers on the CPU. `stores` is the folder of imported vectors. */
Predictor *model_file_read(const char *path, const char *stores, GError **error);
