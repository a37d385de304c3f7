/* The right to write in a run's folder, which one process has at a time. It is a lock on a file, so
 * it holds across NFS, and ends with its process however that ends. Any thread may call these. */
#pragma once

#include "sessions/workspace.h"

typedef struct Lease Lease;

/* Makes a run's folder, which appears whole: leased, and with its record. If the name is taken, the
 * error is G_FILE_ERROR_EXIST. */
Lease *lease_create(const Workspace *workspace, const char *run, json_t *record, GError **error);

/* Takes over a folder that nobody holds, and clears what a killed holder left lying in it. */
Lease *lease_take(const Workspace *workspace, const char *run, GError **error);

void lease_free(Lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, lease_free)

/* By anyone, this process included. Asking disturbs nobody. */
bool lease_is_held(const Workspace *workspace, const char *run);
bool file_is_locked(const char *path);

/* A new path in the scratch folder, from which a folder can come, or to which go, by one rename. */
char *lease_scratch_path(const Workspace *workspace);

/* With the same error as lease_create(). */
bool lease_rename(Lease *lease, const char *run, GError **error);

/* Deletes the folder, which vanishes whole. It frees the lease, even when it fails. */
bool lease_destroy(Lease *lease, GError **error);
