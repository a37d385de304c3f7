#include "sessions/repeat.h"

#include "sessions/exported.h"
#include "sessions/figures/report.h"
#include "sessions/figures/roster.h"
#include "sessions/material.h"
#include "sessions/state.h"

static void add_word(GString *command, const char *prefix, const char *word)
{
    static const char safe[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:@%";
    g_autofree char *quoted = *word && !word[strspn(word, safe)] ? NULL : g_shell_quote(word);
    g_string_append_printf(command, " %s%s%s", prefix, *prefix ? "=" : "", quoted ?: word);
}

/* What `train` would make of the settings so far, or NULL. */
static json_t *resolve(const Workbench *workbench, json_t *given)
{
    g_autoptr(Settings) settings = settings_new(given, NULL);
    if (settings)
        material_locate(settings, workbench->workspace, NULL);
    return settings ? settings_to_json(settings) : NULL;
}

char *repeat_command(Workbench *workbench, const Run *run)
{
    const char *origin = text_at(run->summary, "parent");
    const Run *parent = *origin ? exported_find(workbench, origin, NULL) : NULL;
    GString *command = g_string_new(*origin ? "dymem fork" : "dymem train");
    if (*origin)
        add_word(command, "", origin);
    json_auto_t *given = json_object();
    json_auto_t *usual = parent ? settings_to_json(parent->settings) : resolve(workbench, given);
    /* The table lists a setting before those whose defaults it changes. */
    for (const Setting *setting = setting_table; setting->name; setting++) {
        json_t *value = json_object_get(json_object_get(run->summary, "settings"), setting->name);
        if (!roster_matters(setting->name) ||
            json_equal(value, json_object_get(usual, setting->name)))
            continue;
        g_autofree char *text = report_setting_text(value);
        add_word(command, setting->name, text);
        json_object_set(given, setting->name, value);
        /* A fork that names new data inherits none of its parent's files. */
        if (parent && (g_str_equal(setting->name, "data") || g_str_equal(setting->name, "train")))
            json_object_update_new(usual, json_pack("{sn sn sn}", "train", "dev", "test"));
        json_t *next = parent ? NULL : resolve(workbench, given);
        TAKE_NEWER(&usual, &next);
        json_decref(next);
    }
    return g_string_free(command, false);
}
