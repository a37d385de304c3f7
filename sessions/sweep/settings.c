#include "sessions/sweep/settings.h"

#include "sessions/fields.h"
#include "sessions/material.h"

/* ---- The base and the space ---- */

/* The name of a file or a column may have a comma in it. */
static bool is_one_name(const char *name, const char *text)
{
    return g_str_has_suffix(name, "_column") || (setting_find(name, NULL)->type == SETTING_PATH &&
                                                 g_file_test(text, G_FILE_TEST_EXISTS));
}

static bool is_range(const char *name, json_t *value)
{
    const char *text = json_string_value(value);
    if (text)
        return space_is_written(name, text) && !is_one_name(name, text);
    return json_is_object(value) || (json_is_array(value) && !setting_find(name, NULL)->list);
}

static bool gather(json_t *given, json_t *base, json_t *space, GError **error)
{
    json_t *own_base = json_object_get(given, "base"), *own_space = json_object_get(given, "space");
    if ((own_base && json_object_update(base, own_base)) ||
        (own_space && json_object_update(space, own_space)))
        return FAIL_USAGE(error, "base and space must be tables of settings, by name");
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value)
        if (setting_find(name, NULL) && !g_str_equal(name, "name") && !g_str_equal(name, "seed"))
            json_object_set(is_range(name, value) ? space : base, name, value);
    return true;
}

static bool check_comparable(json_t *space, GError **error)
{
    static const char *const fixed[] = {
        "data",     "train",  "dev",         "test",          "task",         "labels",
        "encoding", "split",  "text_column", "aspect_column", "label_column", "split_seed",
        "name",     "device", "speed",       "threads",       "checkpoint"};
    if (json_object_get(space, "seed") || json_object_get(space, "fold"))
        return FAIL_USAGE(error, "a lucky seed or fold is no result; seeds=N and folds=N give each "
                                 "trial several");
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (json_object_get(space, fixed[i]))
            return FAIL_USAGE(error, "%s must be the same in every trial; make a sweep for each",
                              fixed[i]);
    return true;
}

/* Every setting, as a run of these would have it. */
static json_t *resolve(json_t *given, const Workspace *workspace, GError **error)
{
    g_autoptr(Settings) settings = settings_new(given, error);
    return settings && material_locate(settings, workspace, error) ? settings_to_json(settings)
                                                                   : NULL;
}

/* Only what was given is kept, because the rest depends on each trial's model. */
static json_t *settle_base(json_t *base, const Definition *options, const Workspace *workspace,
                           GError **error)
{
    static const char *const located[] = {"train", "dev", "test", "encoding", NULL};
    json_auto_t *all = resolve(base, workspace, error), *settled = json_object();
    if (!all)
        return NULL;
    const char *name;
    json_t *value;
    json_object_foreach (all, name, value)
        if (!json_is_null(value) && (json_object_get(base, name) || g_strv_contains(located, name)))
            json_object_set(settled, name, value);
    json_object_del(settled, "name");
    json_object_del(settled, "seed");
    if (number_at(settled, "split_seed") == 0)
        json_object_set_new(settled, "split_seed", json_integer(MAX(options->seed, 1)));
    if (!json_object_get(settled, "train"))
        (void)FAIL_USAGE(error, "a sweep needs something to learn from: train=FILE, or data=demo");
    else if (options->folds > 1 && json_object_get(settled, "dev"))
        (void)FAIL_USAGE(error, "folds hold out parts of train, so they cannot go with a dev file");
    else if (options->folds > 1 && json_object_get(settled, "fold"))
        (void)FAIL_USAGE(error, "folds gives each trial every fold; leave fold out");
    for (PartName part = 0; part < PART_COUNT && !*error; part++)
        if (g_str_equal(text_at(settled, part_names[part]), "-"))
            (void)FAIL_USAGE(error, "standard input cannot feed a sweep; name a file");
    return *error ? NULL : json_incref(settled);
}

/* A worker may start in any folder. */
static bool locate(json_t *path, const char *name, const Workspace *workspace, GError **error)
{
    const Setting *setting = setting_find(name, NULL);
    if (!setting || setting->type != SETTING_PATH || !json_is_string(path))
        return true;
    json_auto_t *one = json_pack("{sO}", name, path), *all = resolve(one, workspace, error);
    return all && json_string_set(path, text_at(all, name)) == 0;
}

static Space *settle_space(json_t *given, json_t *base, const Workspace *workspace, GError **error)
{
    g_autoptr(Space) space = check_comparable(given, error) ? space_new(given, base, error) : NULL;
    for (int i = 0; space && i < space->count; i++) {
        const Dimension *dimension = &space->dimensions[i];
        for (size_t k = 0; k < json_array_size(dimension->values); k++)
            if (!locate(json_array_get(dimension->values, k), dimension->name, workspace, error))
                return NULL;
    }
    return g_steal_pointer(&space);
}

/* ---- The first trials ---- */

/* The point that has the chosen values, and otherwise those that a plain run would; or NULL. */
static json_t *complete(json_t *chosen, json_t *base, const Space *space,
                        const Workspace *workspace)
{
    json_auto_t *given = json_copy(base);
    json_object_update(given, chosen);
    json_auto_t *all = workspace ? resolve(given, workspace, NULL) : json_incref(given);
    Point point;
    return all && point_from_json(space, all, &point) ? point_to_json(space, &point) : NULL;
}

/* Each model as it comes is a good first guess, where the space has room for that. */
static json_t *usual_first(json_t *base, const Space *space, const Workspace *workspace)
{
    bool several = space->count > 0 && g_str_equal(space->dimensions->name, "model");
    json_t *first = json_array(), *models = several ? space->dimensions->values : NULL;
    for (size_t i = 0; i < MAX(json_array_size(models), 1); i++) {
        json_auto_t *chosen = json_pack("{sO*}", "model", json_array_get(models, i));
        json_array_append_new(first, complete(chosen, base, space, workspace));
    }
    return first;
}

static bool contains(json_t *list, json_t *value)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), value))
            return true;
    return false;
}

static json_t *chosen_first(json_t *list, json_t *base, const Space *space,
                            const Workspace *workspace, GError **error)
{
    json_auto_t *first = json_array(), *ranges = space_to_json(space);
    if (!json_is_array(list) && (!json_is_object(list) || json_object_size(list) > 0))
        return (void)FAIL_USAGE(error, "first must be a list of tables of settings"), NULL;
    size_t i;
    json_t *chosen, *value;
    const char *name;
    json_array_foreach (list, i, chosen) {
        json_object_foreach (chosen, name, value)
            if (!json_object_get(ranges, name))
                return (void)FAIL_USAGE(error, "first has %s, which the space lacks", name), NULL;
        json_auto_t *point =
            json_is_object(chosen) ? complete(chosen, base, space, workspace) : NULL;
        if (!point) {
            (void)FAIL_USAGE(error,
                             "entry %zu of first, with what it leaves to the base and the "
                             "defaults, is not a point of the space",
                             i + 1);
            return NULL;
        }
        if (!contains(first, point))
            json_array_append(first, point);
    }
    return json_incref(first);
}

json_t *settings_of_sweep(json_t *given, const Definition *options, const Workspace *workspace,
                          GError **error)
{
    json_auto_t *loose = json_object(), *ranges = json_object();
    if (!gather(given, loose, ranges, error))
        return NULL;
    bool free = options->objective; /* its names are not settings, and none is a file */
    json_auto_t *base = free ? json_incref(loose) : settle_base(loose, options, workspace, error);
    if (!base)
        return NULL;
    g_autoptr(Space) space =
        free ? space_new(ranges, NULL, error) : settle_space(ranges, base, workspace, error);
    if (!space)
        return NULL;
    json_t *chosen = json_object_get(given, "first");
    json_t *first = chosen ? chosen_first(chosen, base, space, free ? NULL : workspace, error)
                    : free || options->method == SEARCH_GRID ? json_array()
                                                             : usual_first(base, space, workspace);
    return first ? json_pack("{sO so so}", "base", base, "space", space_to_json(space), "first",
                             first)
                 : NULL;
}

/* ---- The defaults ---- */

/* The base's, or null if it has none; then the space's. */
static json_t *values_of(json_t *settings, const char *name)
{
    json_t *values = json_pack("[O?]", json_object_get(json_object_get(settings, "base"), name));
    json_array_extend(values, json_object_get(json_object_get(settings, "space"), name));
    return values;
}

json_t *defaults_of_sweep(json_t *settings)
{
    json_auto_t *models = values_of(settings, "model"), *presets = values_of(settings, "preset");
    json_auto_t *encoders = values_of(settings, "encoder");
    json_t *defaults = json_array(), *model, *preset, *encoder;
    size_t i, j, k;
    json_array_foreach (models, i, model)
        json_array_foreach (presets, j, preset)
            json_array_foreach (encoders, k, encoder) {
                json_auto_t *given =
                    json_pack("{sO sO sO}", "model", model, "preset", preset, "encoder", encoder);
                g_autoptr(Settings) usual = settings_new(given, NULL);
                json_array_append_new(defaults, settings_to_json(usual));
            }
    return defaults;
}
