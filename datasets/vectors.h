/* Pretrained word vectors. A file is imported once into an immutable store, named by the hash of
 * its content, which every run and process then maps. Any thread may read an open store. */
#pragma once

#include "datasets/progress.h"

#include <stdint.h>

/* Rows start on 64-byte boundaries and are padded with zeros to a multiple of this many floats, so
 * that kernels read them in place. */
enum { ROW_ALIGN = 16 };

static inline int row_padded(int floats)
{
    return (floats + ROW_ALIGN - 1) / ROW_ALIGN * ROW_ALIGN;
}

typedef struct Vectors Vectors;

/* Opens the store of the file at `path`, importing it into `folder` if this content is new. */
Vectors *vectors_import(const char *path, const char *folder, Progress *progress, GError **error);

/* Opens the store in `folder` that vectors_id() named. */
Vectors *vectors_open(const char *id, const char *folder, GError **error);

/* The words of the first `count` rows, each ending in NUL, for a model that carries its vectors. */
GBytes *vectors_words(const Vectors *vectors, int count);

/* Those vectors again, in memory. The caller fills `*rows`, which start as zeros. */
Vectors *vectors_restore(const char *id, GBytes *words, int dim, float **rows, GError **error);

/* The ids of the stores in `folder`; and deleting one, which its readers do not notice. */
GStrv vectors_stores(const char *folder);
bool vectors_remove(const char *id, const char *folder, GError **error);

/* Reads a whole store against its checksum. Opening does so only if the file has been touched. */
bool vectors_verify(const Vectors *vectors, GError **error);

void vectors_free(Vectors *vectors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vectors, vectors_free)

const char *vectors_id(const Vectors *vectors);
int vectors_dim(const Vectors *vectors);
int vectors_count(const Vectors *vectors);

/* How many more words the file's header announced than it held: it may have been cut short. */
int64_t vectors_missing(const Vectors *vectors);

/* vectors_count() rows of row_padded(dim) floats, in the file's order, one per folded word. A word
 * has its lower-case vector, or else that of its commonest spelling. */
const float *vectors_rows(const Vectors *vectors);

/* Copies one of those rows, without its padding. Unlike reading it in place, this does not add the
 * pages around it to the process's memory. */
void vectors_copy(const Vectors *vectors, const float *row, float *to);

/* The row of a folded word, or -1. */
int32_t vectors_find(const Vectors *vectors, const char *word);
