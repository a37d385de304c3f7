/* Data sets, lexicons and vectors that go by a name, such as data=demo. They are listed in
 * share/catalogue.json, or in the file that $DYMEM_CATALOGUE names. A file is looked for in the
 * folder that $DYMEM_DATA names, then among the downloads: at its path, or by its bare name. */
#pragma once

#include "datasets/progress.h"

#include <stdint.h>

typedef struct {
    const char *share;     /* the installed share/ folder */
    const char *downloads; /* where fetched files are kept */
} Places;

/* The path of one part of an entry, such as "train", "dev", "test" or "vectors". `*path` is
 * NULL when the entry has no such part. An unknown name, or a file that is not here yet, is an
 * error. */
bool catalogue_find(const Places *places, const char *name, const char *part, char **path,
                    GError **error);

/* The names of the entries that have `part`, or of all when that is NULL. */
GStrv catalogue_names(const Places *places, const char *part);

typedef struct {
    const char *path; /* below the downloads, or below share/ for a bundled file */
    const char *part; /* or NULL, for a companion such as a licence */
    const char *url, *sha256;
    int64_t bytes;
    bool supplied; /* it has no address: users make it, and put it among the downloads */
} CatalogueFile;

typedef struct {
    const char *title, *credit, *terms; /* to show before a download */
    const char *note;                   /* anything else to show, or NULL */
    const char *encoding;               /* what to read its files with, or NULL for UTF-8 */
    GArray *files;                      /* of CatalogueFile */
    struct json_t *source;              /* owns the strings */
} CatalogueEntry;

CatalogueEntry *catalogue_entry(const Places *places, const char *name, GError **error);
void catalogue_entry_free(CatalogueEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CatalogueEntry, catalogue_entry_free)

/* Where the file is, or NULL if it is not here yet. */
char *catalogue_locate(const Places *places, const CatalogueFile *file);

/* Sets `*sound` if the file at `path` has the SHA-256 that it should. */
bool catalogue_check(const CatalogueFile *file, const char *path, bool *sound, Progress *progress,
                     GError **error);

/* Where the file is, with an error that says how to fetch `name`, the file's entry. It may have
 * been dropped in by hand, so its size is checked, and unless that would take long, its SHA-256. */
char *catalogue_require(const Places *places, const char *name, const CatalogueFile *file,
                        GError **error);
