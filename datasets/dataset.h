/* A labelled file, read whole. Immutable once read; it owns its examples' strings. */
#pragma once

#include "datasets/example.h"
#include "datasets/progress.h"

#include <jansson.h>

/* How to read a file. Zero means "work it out" in every field. */
typedef struct {
    Task task;
    const char *labels; /* the labels to keep, with commas between; by default all but "conflict" */
    const char *encoding;
    const char *text_column, *aspect_column, *label_column;
} ReadOptions;

typedef struct {
    Task task;           /* never TASK_AUTO */
    GArray *examples;    /* of Example, in the file's order; never empty */
    GStrv labels;        /* in their natural order: negative, neutral, positive; 1, 2, 10 */
    json_t *skipped;     /* {reason: count} */
    char *checksum;      /* of the file's content, for a run's provenance */
    GStringChunk *store; /* the strings; equal texts, and equal labels, are one pointer */
} Dataset;

Dataset *dataset_read(const char *path, const ReadOptions *options, Progress *progress,
                      GError **error);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)
