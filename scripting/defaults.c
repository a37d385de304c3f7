#include "scripting/defaults.h"

#include "scripting/init.h"

bool defaults_apply_to(const Command *command)
{
    return command->takes == TAKES_ALL_SETTINGS && command_option(command, "defaults");
}

/* A sweep may have a setting in one of its tables. */
static json_t *asked_for(json_t *options, const char *name)
{
    return json_object_get(options, name) ?: json_object_get(json_object_get(options, "base"), name)
        ?: json_object_get(json_object_get(options, "space"), name);
}

/* Whether a preset that was asked for has a value of its own for the setting. */
static bool is_preset(json_t *options, const char *name)
{
    json_t *model = asked_for(options, "model") ?: json_object_get(init_defaults(), "model");
    json_auto_t *given = json_pack("{sO*}", "model", model);
    g_autoptr(Settings) without = settings_new(given, NULL);
    json_object_set(given, "preset", asked_for(options, "preset"));
    g_autoptr(Settings) with = settings_new(given, NULL);
    json_auto_t *before = without ? settings_to_json(without) : NULL;
    json_auto_t *after = with ? settings_to_json(with) : NULL;
    return before && after &&
           !json_equal(json_object_get(before, name), json_object_get(after, name));
}

static bool gives_way(const Request *request, const char *name)
{
    json_t *options = request->options;
    bool has_data = request->count || asked_for(options, "data") || asked_for(options, "train");
    return asked_for(options, name) || is_preset(options, name) ||
           (has_data &&
            g_strv_contains((const char *[]){"data", "train", "dev", "test", NULL}, name));
}

json_t *defaults_add(const Request *request, const Desk *desk)
{
    json_t *options = json_copy(request->options), *wanted = json_object_get(options, "defaults");
    if (!defaults_apply_to(request->command))
        return options;
    bool refused = json_is_false(wanted) || g_strcmp0(json_string_value(wanted), "false") == 0;
    if (refused || json_is_true(wanted) || g_strcmp0(json_string_value(wanted), "true") == 0)
        json_object_del(options, "defaults");
    /* A talk must go as it was rehearsed, and an objective trains nothing. */
    if (refused || desk->talk || g_hash_table_contains(request->functions, "objective"))
        return options;
    const char *name;
    json_t *value;
    json_object_foreach (init_defaults(), name, value)
        if (!gives_way(request, name))
            json_object_set(options, name, value);
    return options;
}
