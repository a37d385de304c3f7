/* The bottom row: what the command being typed takes, or else the chief keys. */
#include "tui/panels/panels.h"

#include "scripting/keys.h"
#include "scripting/line.h"
#include "scripting/typing.h"

static char *short_name(const char *key)
{
    GString *name = g_string_new(key);
    g_string_replace(name, "Left", "←", 1);
    g_string_replace(name, "Right", "→", 1);
    g_string_replace(name, "Down", "↓", 1);
    return g_string_free(name, false);
}

static int draw_hints(Canvas canvas, int x, const Binding *binding, bool typing)
{
    for (; binding->key; binding++) {
        g_autofree char *key = short_name(binding->key);
        if (!binding->hint || (typing && binding->idle) ||
            x + text_width(key) + text_width(binding->hint) >= canvas.width)
            continue;
        x = canvas_text(canvas, x, 0, INK_ACCENT, key);
        x = canvas_print(canvas, x, 0, INK_MUTED, " %s", binding->hint) + 3;
    }
    return x;
}

static void draw_keys(Canvas canvas, const Desk *desk, bool typing)
{
    int x = desk->talk ? draw_hints(canvas, 0, talk_keys, typing) : 0;
    /* However many keys a view has, there is room for the one that lists them all. */
    x = draw_hints(canvas_part(canvas, 0, 0, canvas.width - strlen("   F1 help"), 1), x,
                   keys_of_view(desk->view), typing);
    if (!desk->talk) /* which gives Ctrl-D another meaning */
        x = draw_hints(canvas, x, general_keys, typing);
    if (desk->scripts->len && x + (int)strlen("Lua") <= canvas.width)
        canvas_right(canvas, canvas.width, 0, INK_WARNING,
                     canvas.width - x > 14 ? "Lua is running" : "Lua");
}

/* The setting whose value is being typed, if any. */
static const Setting *setting_at_end(const Command *command, const char *line)
{
    const char *space = strrchr(line, ' '), *equals = space ? strchr(space, '=') : NULL;
    g_autofree char *key = equals ? g_strndup(space + 1, equals - space - 1) : NULL;
    const Setting *setting = key ? setting_find(key, NULL) : NULL;
    return setting && command_takes_setting(command, setting) ? setting : NULL;
}

void panel_hints(Canvas canvas, const Scene *scene)
{
    const Command *command =
        scene->sentence ? NULL : line_command(typing_order(scene->prompt.line));
    if (!command) {
        draw_keys(canvas, scene->desk, *scene->prompt.line);
        return;
    }
    const Setting *setting = setting_at_end(command, scene->prompt.line);
    g_autofree char *usage =
        setting ? g_strconcat(setting->name, "=", setting->initial, NULL) : command_usage(command);
    int x = canvas_text(canvas, 0, 0, INK_ACCENT, usage) + 3;
    canvas_fit(canvas, x, 0, canvas.width - x, INK_MUTED,
               setting ? setting->help : command->summary);
}
