/* What a sweep is, which never changes, and how much is spent on it, which may. sweep.h lists the
 * keys. Any thread may read a definition. */
#pragma once

#include "engine/settings.h"
#include "sessions/search/search.h"
#include "sessions/workspace.h"

enum { KEEP_SEEDS = -1, MOST_JOBS = 256 };

typedef struct {
    json_t *json; /* all of it, as stored */
    const char *name;
    json_t *base, *first; /* within that */
    json_t *defaults;     /* every setting as the sweep found it, for each model and preset */
    Space *space;
    SearchMethod method;
    bool prunes, objective;
    int seed, seeds, folds, finalists, final_seeds, keep;
} Definition;

/* From what a user gave. Settings among the keys join the base, or the space if they are ranges.
 * It makes every path absolute, and reads no data. Anything wrong is a usage error. */
Definition *definition_new(json_t *given, bool objective, const Workspace *workspace,
                           GError **error);

/* From its `json` and its `defaults`. */
Definition *definition_restore(json_t *stored, json_t *defaults, GError **error);

void definition_free(Definition *definition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definition, definition_free)

void definition_name(Definition *definition, const char *name);

/* The first key in which they differ, or NULL. */
const char *definition_difference(const Definition *one, const Definition *other);

/* A trial's runs are its seeds on each fold. A finalist's run is one fresh seed. */
static inline int definition_runs(const Definition *definition)
{
    return definition->seeds * definition->folds;
}

/* Every trial has the same seeds, so that luck parts them less; no trial has a fresh one. */
int definition_seed(const Definition *definition, int run, int fresh);

/* The base and a point. */
json_t *definition_given(const Definition *definition, json_t *point);

/* Those over the sweep's own defaults, with the seed and dev set of that run, from 0. */
Settings *definition_settings(const Definition *definition, json_t *point, int run, int fresh,
                              GError **error);

typedef struct {
    int trials, jobs;   /* 0 is no limit, and as many as there are cores */
    double time, lease; /* in seconds */
} Effort;

/* Changes what `given` names. Naming either part of the budget replaces both. */
bool effort_change(Effort *effort, json_t *given, GError **error);
json_t *effort_to_json(Effort effort);
