/* What a run learns from and is scored on: its files, split and encoded, and their model. */
#pragma once

#include "engine/trainer.h"
#include "sessions/workspace.h"

/* Labelled examples, as text and as ids, in the same order. */
typedef struct {
    GArray *examples; /* of Example */
    Corpus *corpus;
    GStrv scored; /* its file's; borrowed */
} Part;

typedef enum { PART_TRAIN, PART_DEV, PART_TEST, PART_COUNT } PartName;

/* "train", "dev", "test". */
extern const char *const part_names[];

typedef struct {
    Model *model;
    Dataset *files[PART_COUNT]; /* NULL where there is no file */
    Part parts[PART_COUNT];     /* the test part may be empty */
    json_t *skipped;            /* {reason: count}, over all the files */
    json_t *warnings;           /* an array of strings */
    bool borrows_files;
} Material;

/* The setting that names a part's file. */
char **material_path(const Settings *settings, PartName part);

/* Every path that they name: data, vectors and lexicons. */
GStrv material_inputs(const Settings *settings);

/* Turns names into files and makes every path absolute, so that the settings mean the same from
 * anywhere. It reads no data. */
bool material_locate(Settings *settings, const Workspace *workspace, GError **error);

/* Makes settings->train the file that `name` stands for: a path, or else a catalogue entry's
 * `part`, or failing that its training file. */
bool material_locate_one(Settings *settings, const char *name, PartName part,
                         const Workspace *workspace, GError **error);

/* Settings from `options`, whose `train` is the file to score or label that `name` stands for. */
Settings *material_locate_test(json_t *options, const char *name, const Workspace *workspace,
                               GError **error);

/* The settings' task, or for `auto` the one that the file's header calls for. It stays TASK_AUTO
 * for a pipe, which can be read only once, and a file so large that looking might keep a user
 * waiting. */
Task material_likely_task(const Settings *settings);

/* The settings' model, or for `auto` that task's. */
int material_likely_model(const Settings *settings);

/* Reads the files that the settings name; the others stay NULL. All get the first one's task. */
bool material_read(const Settings *settings, Dataset *files[PART_COUNT], Progress *progress,
                   GError **error);

/* How to read a file for a trained model: as `given` says, and otherwise as its own were read. */
ReadOptions material_reading(const Settings *given, const Model *model, Progress *progress);

/* Reads `given`'s `train` in that way. */
Dataset *material_read_for(const Settings *given, const Model *model, Progress *progress,
                           GError **error);

enum { MOST_FOLDS = 100 };

static inline int material_split_seed(const Settings *settings)
{
    return settings->split_seed ?: settings->seed;
}

/* Divides a training file's examples, as a run with no dev file does. */
void material_hold_out(const Dataset *all, const Settings *settings, GArray *train, GArray *dev);

/* Only what is learned from shapes the model. For a run that goes on, `checksums` are those that
 * material_describe() gave, and any other content is an error; otherwise NULL. */
Material *material_prepare(const Settings *settings, json_t *checksums, const Workspace *workspace,
                           Progress *progress, GError **error);

/* The same from the files that `lender` has read, which must outlive it. */
Material *material_prepare_like(const Material *lender, const Settings *settings,
                                const Workspace *workspace, Progress *progress, GError **error);

/* Settings that read the same files and have equal keys can share a material; see model_vary(). */
json_t *material_key(const Settings *settings);

/* See trainer_new(). The material must outlive it. */
Trainer *material_trainer(const Material *material, const Predictor *origin, const Backend *backend,
                          GError **error);

void material_free(Material *material);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Material, material_free)

/* Adds "source", "examples", "skipped", "coverage", "checksums", "lexicon" and "warnings" to a
 * run's summary. */
void material_describe(const Material *material, json_t *summary);

/* Those of the warnings that are about the dev set, and so hold for any model. */
json_t *material_doubts(const Material *material);

/* What "checksums" would have for a value of the setting "vectors" or "lexicons". */
json_t *material_checksum(const char *setting, const char *files, const Workspace *workspace,
                          Progress *progress, GError **error);

/* An error if any file read so far lacks its checksum in `before`, which may be NULL. */
bool material_check_unchanged(const Material *material, const Settings *settings, json_t *before,
                              GError **error);

/* A few short dev examples that show attention well, as [{"text", "aspect", "begin", "end"}]. */
json_t *material_samples(const Material *material);

/* Encodes those of a file's examples whose label the model knows; the rest count in `skipped`. */
Part part_encode(const Model *model, const Dataset *file, const GArray *examples, json_t *skipped);
void part_clear(Part *part);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)
