/* The workspace on disk: plain files, with one folder and one writer for each run.
 *
 *   runs/NAME/run.json           the summary (see run.h), with provenance and sample sentences
 *   runs/NAME/metrics.jsonl      curve points; a torn last line is passed over
 *   runs/NAME/model.safetensors  the best epoch's model (see model_file.h)
 *   runs/NAME/dev.jsonl          that model's answer to each dev example
 *   vectors/                     imported vectors, named by content
 *   downloads/                   fetched files
 *   pins.json
 *
 * Every JSON file, and the first line of every JSON-lines file, has a "format" number. Any thread
 * may call these. */
#pragma once

#include "datasets/catalogue.h"

#include <jansson.h>

enum { WORKSPACE_FORMAT = 1 };

#define RUN_RECORD "run.json"
#define RUN_METRICS "metrics.jsonl"
#define RUN_MODEL "model.safetensors"
#define RUN_DEV "dev.jsonl"
#define RUN_CHECKPOINT "checkpoint.safetensors"
#define RUN_ORIGIN "origin.safetensors"
#define RUN_NOTES "notes.json"

typedef struct {
    char *folder, *runs, *vectors;
    Places places;
} Workspace;

/* Makes the folders that are missing. */
Workspace *workspace_open(const char *folder, GError **error);
void workspace_free(Workspace *workspace);

char *workspace_run_file(const Workspace *workspace, const char *run, const char *file);

bool workspace_check_name(const char *name, GError **error);

/* The names of the run folders, in no order. */
GStrv workspace_run_names(const Workspace *workspace);

/* Makes a run's folder and returns its name: `name`, or if that is NULL, `stem` and the next
 * number. No two processes get the same one. */
char *workspace_claim(const Workspace *workspace, const char *name, const char *stem,
                      GError **error);

/* Removes a run's folder. */
void workspace_release(const Workspace *workspace, const char *name);

/* Write, fsync, rename: a reader, or a crash, sees the old content or the new. */
bool store_bytes(const char *path, const void *bytes, size_t size, GError **error);

/* An object, with its format added or checked and removed. */
bool store_json(const char *path, json_t *object, GError **error);
json_t *load_json(const char *path, GError **error);

/* Whether this release reads the "format" of an object from `path`. */
bool check_format(json_t *object, const char *path, GError **error);

/* Whether reading failed only because there is no such file. */
bool is_missing(const GError *error);

/* Starts a JSON-lines text with its format line; adds a line to it. */
GString *lines_new(void);
void lines_add(GString *lines, json_t *object);
