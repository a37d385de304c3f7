#include "sessions/theme.h"

#include "sessions/fields.h"
#include "sessions/workspace.h"

const char *const theme_names[] = {"auto",      "safe",       "dark", "light",
                                   "safe-dark", "safe-light", NULL};

bool theme_parse(const char *name, ThemeChoice *choice, GError **error)
{
    for (ThemeChoice known = 0; known < CHOICE_COUNT; known++)
        if (g_str_equal(theme_names[known], name))
            return *choice = known, true;
    g_autofree char *names = g_strjoinv(", ", (char **)theme_names);
    return FAIL_USAGE(error, "%s is not one of %s", name, names);
}

Theme theme_resolve(ThemeChoice choice, Theme ground)
{
    const Theme themes[] = {
        [CHOICE_AUTO] = ground,          [CHOICE_SAFE] = ground | THEME_SAFE,
        [CHOICE_DARK] = THEME_DARK,      [CHOICE_LIGHT] = THEME_LIGHT,
        [CHOICE_SAFE_DARK] = THEME_SAFE, [CHOICE_SAFE_LIGHT] = THEME_SAFE_LIGHT};
    return themes[choice];
}

ThemeChoice theme_recall(const char *folder)
{
    ThemeChoice choice;
    if (theme_parse(g_getenv("DYMEM_THEME") ?: "", &choice, NULL))
        return choice;
    g_autofree char *path = g_build_filename(folder, WORKSPACE_THEME, NULL);
    json_auto_t *saved = load_json(path, NULL);
    return choice_at(saved, "theme", theme_names, CHOICE_AUTO);
}

bool theme_remember(const char *folder, ThemeChoice choice, GError **error)
{
    g_autofree char *path = g_build_filename(folder, WORKSPACE_THEME, NULL);
    json_auto_t *saved = json_pack("{ss}", "theme", theme_names[choice]);
    return store_json(path, saved, error);
}
