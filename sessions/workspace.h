/* The workspace on disk: plain files, with one folder and one writer for each run. The manual's
 * formats.md describes each.
 *
 *   runs/NAME/run.json                the summary (see run.h), with provenance and sample sentences
 *             metrics.jsonl           curve points; see metrics.h
 *             model.safetensors       once it is over, the best epoch's model; see model_file.h
 *             dev.jsonl               that model's answer to each dev example
 *             checkpoint.safetensors  until it has finished; see checkpoint.h
 *             origin.safetensors      likewise, for a fork: its parent's model
 *             notes.json              which any process may replace
 *             lock                    see workspace/lease.h
 *             live.json, inbox/       while it is live: its pulse, and orders from other processes
 *   talks/KEY/NAME/                   a talk's model, as a run; see talk/guest.h
 *   sweeps/NAME/                      see sweep/log.h
 *   vectors/                          imported vectors, named by content
 *   downloads/                        fetched files
 *   index.json                        see workspace/index.h
 *   pins.json, view.json, theme.json
 *
 * Any thread may call these. */
#pragma once

#include "datasets/catalogue.h"
#include "sessions/workspace/files.h"

#define WORKSPACE_INDEX "index.json"
#define WORKSPACE_PINS "pins.json"
#define WORKSPACE_VIEW "view.json"
#define WORKSPACE_THEME "theme.json"

#define RUN_RECORD "run.json"
#define RUN_METRICS "metrics.jsonl"
#define RUN_MODEL "model.safetensors"
#define RUN_DEV "dev.jsonl"
#define RUN_CHECKPOINT "checkpoint.safetensors"
#define RUN_ORIGIN "origin.safetensors"
#define RUN_NOTES "notes.json"
#define RUN_LOCK "lock"
#define RUN_PULSE "live.json"
#define RUN_INBOX "inbox"

typedef struct {
    char *folder, *runs, *vectors;
    Places places;
} Workspace;

Workspace *workspace_new(const char *folder);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* Makes the folders that are missing. */
bool workspace_make(const Workspace *workspace, GError **error);

char *workspace_file(const Workspace *workspace, const char *file);

/* ---- Runs ---- */

char *workspace_run_file(const Workspace *workspace, const char *run, const char *file);

bool workspace_check_name(const char *name, GError **error);

/* Sets an error of the code G_FILE_ERROR_EXIST, and is false. */
bool fail_name_taken(const char *name, GError **error);

/* The names of the run folders, in no order. */
GStrv workspace_run_names(const Workspace *workspace);

/* The number for the next name such as holo-3: above that of every run, and of every group. */
guint64 workspace_next_number(const Workspace *workspace);

/* The same two for any folder, and any names, which this spoils. */
GStrv names_in_folder(const char *path);
guint64 next_number_among(GStrv names);

/* Gives a run's record that name, which its settings have too. */
void record_set_name(json_t *record, const char *name);

/* In ISO 8601, as records have it. */
char *workspace_time_now(void);

/* Tells other processes to look at the runs again. A run's coming or going does so by itself. */
void workspace_touch(const Workspace *workspace);

/* Of a run's folder and its record together. */
Stamp stamp_of_run(const Workspace *workspace, const char *run, bool fresh);
