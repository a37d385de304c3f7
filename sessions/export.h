/* Writing a model, metrics, figures or tables to a file, in the format that its name says. */
#pragma once

#include "sessions/figures/chart.h"
#include "sessions/figures/heat.h"
#include "sessions/workbench.h"

typedef struct {
    const GPtrArray *runs; /* of Run; not empty */
    const char *path;
    const char *what; /* or NULL, for what that format usually holds */
    Lens lens;

    /* For attention: a job whose value is the explanations, and how to show them. */
    Job *explained;
    HeatOptions options;
    Theme theme;
} Export;

#define EXPORT_ATTENTION "attention"

/* What a file of this name would hold, given `what`, which may be NULL. */
const char *export_what(const char *path, const char *what, GError **error);

/* A file appears whole or not at all, and never in place of a run's inputs or in the workspace's
 * runs. The value is {"what", "runs": [name], "files": [path], "bytes"}. */
Job *export_start(Workbench *workbench, Export export);
