/* A large file in the making. It is written under a name of its own, by one process at a time, and
 * takes its real name only when it is whole and on disk. What a crash leaves is found by the next
 * attempt, which resumes or overwrites it. */
#pragma once

#include "datasets/progress.h"

#include <sys/types.h>

typedef struct {
    char *path;
    int fd;
    bool settled; /* committed, or kept for another attempt; otherwise freeing deletes it */
} Partial;

/* Opens `path`.partial as it stands, making its folder, and waits until nobody else has it. */
Partial *partial_claim(const char *path, Progress *progress, GError **error);
void partial_free(Partial *partial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Partial, partial_free)

bool partial_write(Partial *partial, off_t offset, const void *bytes, size_t size, GError **error);
bool partial_clear(Partial *partial, GError **error);
bool partial_commit(Partial *partial, const char *path, GError **error);
