/* What a run learns from and is scored on: files read, split and encoded, and the model they shape.
 */
#pragma once

#include "engine/model.h"
#include "sessions/workspace.h"

/* Labelled examples, as text and as ids, in the same order. */
typedef struct {
    GArray *examples; /* of Example */
    Corpus *corpus;
} Part;

typedef enum { PART_TRAIN, PART_DEV, PART_TEST, PART_COUNT } PartName;

/* "train", "dev", "test". */
extern const char *const part_names[];

typedef struct {
    Model *model;
    Dataset *files[PART_COUNT]; /* NULL where there is no file */
    Part parts[PART_COUNT];     /* the test part may be empty */
    json_t *skipped;            /* {reason: count}, over all the files */
} Material;

/* Turns names into files and makes every path absolute, so that the settings mean the same from
 * anywhere. It reads no data. */
bool material_locate(Settings *settings, const Workspace *workspace, GError **error);

/* Only the training part shapes the model. */
Material *material_prepare(const Settings *settings, const Workspace *workspace, Progress *progress,
                           GError **error);
void material_free(Material *material);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Material, material_free)

/* Adds "source", "examples", "skipped", "coverage" and "checksums" to a run's summary. */
void material_describe(const Material *material, json_t *summary);

/* A few short dev examples that show attention well, as [{"text", "aspect", "begin", "end"}]. */
json_t *material_samples(const Material *material);

/* Encodes the examples whose label the model knows, and counts the others in `skipped`. */
Part part_encode(const Model *model, const GArray *examples, json_t *skipped);
void part_clear(Part *part);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)
