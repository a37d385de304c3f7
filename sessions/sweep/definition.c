#include "sessions/sweep/definition.h"

#include "sessions/fields.h"
#include "sessions/material.h"
#include "sessions/sweep/options.h"
#include "sessions/sweep/settings.h"

enum { MOST_SEEDS = 100, MOST_FINALISTS = 100, MOST_TRIALS = 10000000 };
enum { USUAL_FINALISTS = 3, USUAL_FINAL_SEEDS = 3, USUAL_KEPT = 3 };

/* Fresh seeds start this far above the first. */
enum { FRESH = 1000, MOST_SEED = G_MAXINT32 - 2 * FRESH };

static const char *const pruners[] = {"none", "asha", NULL};

/* ---- Options ---- */

static bool read_keep(Definition *definition, json_t *given, GError **error)
{
    definition->keep = g_str_equal(text_at(given, "keep"), "seeds") ? KEEP_SEEDS : USUAL_KEPT;
    return definition->keep == KEEP_SEEDS ||
           option_whole(given, "keep", 0, MOST_FINALISTS, &definition->keep, NULL) ||
           FAIL_USAGE(error, "keep must be a whole number from 0 to %d, or seeds", MOST_FINALISTS);
}

static bool read_options(Definition *it, json_t *given, GError **error)
{
    int method = SEARCH_TPE;
    it->seed = it->seeds = it->folds = 1;
    if (!option_choice(given, "search", search_names, &method, error) ||
        !option_whole(json_object_get(given, "base"), "seed", 0, MOST_SEED, &it->seed, error) ||
        !option_whole(given, "seed", 0, MOST_SEED, &it->seed, error) ||
        !option_whole(given, "seeds", 1, MOST_SEEDS, &it->seeds, error) ||
        !option_whole(given, "folds", 1, it->objective ? 1 : MOST_FOLDS, &it->folds, error))
        return false;
    int prunes = method != SEARCH_GRID && !json_is_false(json_object_get(given, "prune"));
    it->method = method;
    it->finalists = it->objective ? 0 : USUAL_FINALISTS;
    it->final_seeds = it->folds > 1 ? it->folds : USUAL_FINAL_SEEDS;
    bool read = (json_is_boolean(json_object_get(given, "prune")) ||
                 option_choice(given, "prune", pruners, &prunes, error)) &&
                option_whole(given, "finalists", 0, MOST_FINALISTS, &it->finalists, error) &&
                option_whole(given, "final_seeds", 1, MOST_SEEDS, &it->final_seeds, error) &&
                read_keep(it, given, error);
    it->prunes = prunes;
    return read;
}

static json_t *options_to_json(const Definition *it)
{
    return json_pack("{ss ss si si si si si so sb}", "search", search_names[it->method], "prune",
                     pruners[it->prunes], "seed", it->seed, "seeds", it->seeds, "folds", it->folds,
                     "finalists", it->finalists, "final_seeds", it->final_seeds, "keep",
                     it->keep == KEEP_SEEDS ? json_string("seeds") : json_integer(it->keep),
                     "objective", it->objective);
}

/* ---- Definitions ---- */

Definition *definition_restore(json_t *stored, json_t *defaults, GError **error)
{
    g_autoptr(Definition) definition = g_new0(Definition, 1);
    definition->json = json_deep_copy(stored);
    definition->defaults = json_deep_copy(defaults);
    definition->name = text_at(definition->json, "name");
    definition->base = json_object_get(definition->json, "base");
    definition->first = json_object_get(definition->json, "first");
    definition->objective = json_is_true(json_object_get(stored, "objective"));
    if (!json_is_object(definition->base))
        return (void)FAIL(error, "it has no base settings"), NULL;
    if (!read_options(definition, stored, error))
        return NULL;
    definition->space = space_new(json_object_get(stored, "space"),
                                  definition->objective ? NULL : definition->base, error);
    return definition->space ? g_steal_pointer(&definition) : NULL;
}

Definition *definition_new(json_t *given, bool objective, const Workspace *workspace,
                           GError **error)
{
    Definition options = {.objective = objective};
    if (!read_options(&options, given, error))
        return NULL;
    json_auto_t *stored = settings_of_sweep(given, &options, workspace, error);
    if (!stored)
        return NULL;
    json_object_update_new(stored, options_to_json(&options));
    json_auto_t *defaults = objective ? NULL : defaults_of_sweep(stored);
    return definition_restore(stored, defaults, error);
}

void definition_free(Definition *definition)
{
    json_decref(definition->json);
    json_decref(definition->defaults);
    g_clear_pointer(&definition->space, space_free);
    g_free(definition);
}

void definition_name(Definition *definition, const char *name)
{
    json_object_set_new(definition->json, "name", json_string(name));
    definition->name = text_at(definition->json, "name");
}

const char *definition_difference(const Definition *one, const Definition *other)
{
    const char *key;
    json_t *value;
    json_object_foreach (one->json, key, value)
        if (!json_equal(value, json_object_get(other->json, key)))
            return key;
    return NULL;
}

/* ---- A run's settings ---- */

int definition_seed(const Definition *definition, int run, int fresh)
{
    return definition->seed + (fresh ? FRESH + fresh - 1 : run / definition->folds);
}

json_t *definition_given(const Definition *definition, json_t *point)
{
    json_t *given = json_deep_copy(definition->base);
    json_object_update_new(given, json_deep_copy(point));
    return given;
}

static bool agrees(json_t *given, json_t *defaults, const char *name)
{
    json_t *value = json_object_get(given, name);
    return !value || json_equal(value, json_object_get(defaults, name));
}

static Settings *defaults_for(const Definition *definition, json_t *given, GError **error)
{
    size_t i;
    json_t *defaults;
    json_array_foreach (definition->defaults, i, defaults)
        if (agrees(given, defaults, "model") && agrees(given, defaults, "preset") &&
            agrees(given, defaults, "encoder"))
            return settings_restore(defaults, error);
    return (void)FAIL(error, "it lacks its defaults"), NULL;
}

Settings *definition_settings(const Definition *definition, json_t *point, int run, int fresh,
                              GError **error)
{
    json_auto_t *given = definition_given(definition, point);
    json_object_set_new(given, "seed", json_integer(definition_seed(definition, run, fresh)));
    int fold = (fresh ? fresh - 1 : run) % definition->folds + 1;
    if (definition->folds > 1)
        json_object_set_new(given, "fold", json_sprintf("%d/%d", fold, definition->folds));
    g_autoptr(Settings) settings = defaults_for(definition, given, error);
    if (!settings)
        g_prefix_error(error, "%s cannot go on: ", definition->name);
    return settings && settings_change(settings, given, error) ? g_steal_pointer(&settings) : NULL;
}

/* ---- Effort ---- */

bool effort_change(Effort *effort, json_t *given, GError **error)
{
    if (json_object_get(given, "trials") || json_object_get(given, "time"))
        *effort = (Effort){.jobs = effort->jobs, .lease = effort->lease};
    return option_whole(given, "trials", 1, MOST_TRIALS, &effort->trials, error) &&
           option_seconds(given, "time", &effort->time, error) &&
           option_whole(given, "jobs", 0, MOST_JOBS, &effort->jobs, error) &&
           option_seconds(given, "lease", &effort->lease, error) &&
           (effort->lease >= 1 || FAIL_USAGE(error, "lease must be at least a second"));
}

json_t *effort_to_json(Effort effort)
{
    return json_pack("{so* so* si sf}", "trials",
                     effort.trials ? json_integer(effort.trials) : NULL, "time",
                     effort.time > 0 ? json_real(effort.time) : NULL, "jobs", effort.jobs, "lease",
                     effort.lease);
}
