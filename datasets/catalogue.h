/* Data sets and vectors that go by a name, such as data=demo. */
#pragma once

#include "datasets/error.h"

typedef struct {
    const char *share;     /* the installed share/ folder */
    const char *downloads; /* where fetched files are kept */
} Places;

/* The path of one part of an entry: "train", "dev", "test" or "vectors". `*path` is NULL when the
 * entry has no such part. An unknown name, or a file that is not here yet, is an error. */
bool catalogue_find(const Places *places, const char *name, const char *part, char **path,
                    GError **error);

/* The names of the entries that have `part`, or of all when that is NULL. */
GStrv catalogue_names(const Places *places, const char *part);
