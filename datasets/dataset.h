/* A labelled file, read whole. Immutable once read; it owns its examples' strings. */
#pragma once

#include "datasets/progress.h"
#include "datasets/reader.h"

#include <jansson.h>

typedef struct {
    Task task;           /* never TASK_AUTO */
    GArray *examples;    /* of Example, in the file's order; never empty */
    GStrv labels;        /* in their natural order: negative, neutral, positive; 1, 2, 10 */
    GStrv scored;        /* the labels that the set's own F1 averages over; NULL for all */
    json_t *skipped;     /* {reason: count} */
    json_t *columns;     /* see reader_roles() */
    char *checksum;      /* of the file's content, for a run's provenance */
    GStringChunk *store; /* the strings; equal texts, and equal labels, are one pointer */
} Dataset;

Dataset *dataset_read(const char *path, const ReadOptions *options, Progress *progress,
                      GError **error);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* An empty one, for examples that come from no file. */
Dataset *dataset_new(void);

/* Whether aspects are terms or categories, by how many of the examples have offsets. */
Task dataset_task_of_aspects(const GArray *examples);

/* Adds one to an object of counts by reason. */
void count_skipped(json_t *skipped, const char *reason);
