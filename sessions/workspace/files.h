/* Writing, reading and watching the workspace's files. Every JSON file, and the first line of every
 * JSON-lines file, has a "format" number. Any thread may call these. */
#pragma once

#include "datasets/error.h"
#include "engine/outlet.h"

#include <jansson.h>
#include <stdint.h>

enum { WORKSPACE_FORMAT = 1 };

/* A number that changes when the file or folder does. With `fresh`, NFS must ask its server. */
typedef int64_t Stamp;
enum {
    STAMP_UNSURE, /* it has only just changed, and could again within the same tick of the clock */
    STAMP_MISSING,
};
Stamp stamp_of_file(const char *path, bool fresh);

/* A file's name that no process on any host will make again. Later ones sort later. */
char *unique_name(void);

/* Deletes as much of a folder as it can, following no link. */
void delete_tree(const char *path);

/* The same for each entry of a folder that has not been modified for so long. */
void delete_stale(const char *folder, int seconds);

/* The file that an input's path reads: without a lexicon's tags, a zip's member or a sheet. */
char *file_of_input(const char *path);

/* Write, fsync, rename: a reader, or a crash, sees the old content or the new. */
bool store_bytes(const char *path, const void *bytes, size_t size, GError **error);

/* The same for what is too large to hold: fill its outlet, and commit. A draft that is freed before
 * that leaves nothing. */
typedef struct Draft Draft;
Draft *draft_open(const char *path, GError **error);
Outlet draft_outlet(Draft *draft);
bool draft_commit(Draft *draft, GError **error);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* An object, with its format added or checked and removed. */
bool store_json(const char *path, json_t *object, GError **error);
json_t *load_json(const char *path, GError **error);

/* For what need not outlast a power cut: a reader sees it whole, but nothing waits for the disk. */
bool store_json_lightly(const char *path, json_t *object, GError **error);

/* Whether this release reads the "format" of an object from `path`. */
bool check_format(json_t *object, const char *path, GError **error);

/* Whether reading failed only because there is no such file. */
bool is_missing(const GError *error);

/* Starts a JSON-lines text with its format line; adds a line to it. */
GString *lines_new(void);
void lines_add(GString *lines, json_t *object);
