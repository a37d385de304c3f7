#include "scripting/help.h"

#include "scripting/annotations.h"
#include "scripting/init.h"
#include "scripting/man.h"
#include "scripting/views.h"
#include "sessions/export/formats.h"
#include "sessions/figures/report.h"

static const char synopsis[] = "dymem [COMMAND [ARG...] [key=value...] [--json]]";

static const char overview[] =
    "With no command, dymem opens the workbench, whose prompt takes the same commands, and Lua. "
    "In the shell, --key value is key=value, and workspace=DIR names the workspace. The manual "
    "starts with tutorial.md; doctor says where it and the Lua examples are.";

static const char lua_help[] =
    "At the prompt, a line that is not a command is Lua 5.4. Every command is a function of the "
    "table dymem, which takes its arguments in order and its settings in a table, waits, and "
    "returns what --json would print. With wait=false it returns at once. The manual's lua.md "
    "covers data sets, runs' methods, on_epoch and init.lua.";

/* Adds an entry to one of the help's lists, and returns it. */
static json_t *add_entry(json_t *help, const char *list, const char *name, const char *text)
{
    if (!json_object_get(help, list))
        json_object_set_new(help, list, json_array());
    json_t *entry = json_pack("{ssss}", "name", name, "help", text);
    json_array_append_new(json_object_get(help, list), entry);
    return entry;
}

static char *describe_values(const Setting *setting)
{
    if (setting->type == SETTING_INT || setting->type == SETTING_REAL)
        return setting->most >= 1e9 /* a limit that nobody meets */
                   ? g_strdup_printf("%.10g or more", setting->least)
                   : g_strdup_printf("%.10g to %.10g", setting->least, setting->most);
    GString *values = g_string_new(NULL);
    for (int i = 0; setting->type == SETTING_CHOICE && setting->choice(i); i++)
        g_string_append_printf(values, "%s%s", i ? ", " : "", setting->choice(i));
    return g_string_free(values, false);
}

static void add_setting(json_t *help, const Setting *setting)
{
    g_autofree char *values = describe_values(setting);
    g_autoptr(GString) text = g_string_new(setting->help);
    if (*values)
        g_string_append_printf(text, " (%s%s%s)", values, setting->paper ? "; paper: " : "",
                               setting->paper ?: "");
    else if (setting->paper)
        g_string_append_printf(text, " (paper: %s)", setting->paper);
    json_t *entry = add_entry(help, "settings", setting->name, text->str);
    json_object_set_new(entry, "default", json_string(setting->initial ?: ""));
}

static json_t *help_on_command(const Command *command)
{
    g_autofree char *usage = command_usage(command);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s.%s%s", command->summary, command->details ? " " : "",
                    command->details ?: "");
    for (const Argument *argument = command->arguments; argument->kind; argument++) {
        g_autofree char *choices =
            argument->choices ? g_strjoinv(", ", (char **)argument->choices) : NULL;
        if (choices)
            g_string_append_printf(text, " %s is one of %s.", argument->name, choices);
    }
    if (command->screen_only)
        g_string_append(text, " Only in the workbench.");
    json_t *help =
        json_pack("{ssssss*}", "usage", usage, "text", text->str, "example", command->example);
    for (const Option *option = command->options; option->name; option++)
        add_entry(help, "options", option->name, option->help);
    for (const Setting *setting = setting_table; setting->name; setting++)
        if (command_takes_setting(command, setting))
            add_setting(help, setting);
    return help;
}

static json_t *help_on_commands(void)
{
    json_t *help = json_object();
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        g_autofree char *usage = command_usage(command);
        add_entry(help, "commands", usage, command->summary);
    }
    return help;
}

static json_t *help_on_settings(void)
{
    json_t *help = json_object();
    for (const Setting *setting = setting_table; setting->name; setting++)
        add_setting(help, setting);
    return help;
}

static void add_bindings(json_t *help, const Binding *binding, const char *where, const char *name)
{
    for (; binding->key; binding++) {
        g_autofree char *text = g_strconcat(where, binding->help, NULL);
        if (!name || !g_ascii_strcasecmp(binding->key, name))
            add_entry(help, "keys", binding->key, text);
    }
}

/* Every key, or only those called `name`. */
static json_t *add_keys(json_t *help, const char *name)
{
    add_bindings(help, init_keys(), "", name);
    add_bindings(help, general_keys, "", name);
    for (View view = 0; view < VIEW_COUNT; view++) {
        g_autofree char *where = g_strdup_printf("In the %s view: ", view_choices[view]);
        add_bindings(help, keys_of_view(view), where, name);
    }
    add_bindings(help, talk_keys, "In a talk: ", name);
    return help;
}

static json_t *help_on_keys(void)
{
    return add_keys(json_object(), NULL);
}

static void report_list(json_t *entries, const char *headings, Figures *figures)
{
    if (!entries)
        return;
    if (figures->len)
        figures_say(figures, INK_TEXT, "%s", "");
    Tabular *table = figures_table(figures, headings, true);
    json_t *entry;
    size_t i;
    json_array_foreach (entries, i, entry) {
        tabular_add(table, INK_ACCENT, "%s", text_at(entry, "name"));
        if (table->columns == 3)
            tabular_add(table, INK_MUTED, "%s", text_at(entry, "default"));
        tabular_add(table, INK_TEXT, "%s", text_at(entry, "help"));
    }
}

void help_report(json_t *help, Figures *figures)
{
    if (*text_at(help, "usage"))
        figures_say(figures, INK_ACCENT, "%s", text_at(help, "usage"));
    if (*text_at(help, "text"))
        figures_say(figures, INK_TEXT, "%s", text_at(help, "text"));
    if (*text_at(help, "example"))
        figures_say(figures, INK_MUTED, "    %s", text_at(help, "example"));
    report_list(json_object_get(help, "commands"), "command|does", figures);
    report_list(json_object_get(help, "options"), "option|meaning", figures);
    report_list(json_object_get(help, "settings"), "setting|default|meaning", figures);
    report_list(json_object_get(help, "keys"), "key|does", figures);
}

/* Writes one part of a page. A usage line in `help` becomes a subheading. */
typedef void SectionWriter(GString *page, const char *heading, json_t *help);

static void write_markdown(GString *page, const char *heading, json_t *help)
{
    g_autoptr(Figures) figures = figures_new();
    help_report(help, figures);
    if (heading)
        g_string_append_printf(page, "\n## %s\n", heading);
    for (guint i = 0; i < figures->len; i++) {
        const Figure *figure = figures_at(figures, i);
        if (figure->kind == FIGURE_TABLE)
            table_write_manual(figure->table, g_string_append_c(page, '\n'));
        else if (*figure->text)
            g_string_append_printf(page, figure->ink == INK_ACCENT ? "\n### `%s`\n" : "\n%s\n",
                                   figure->text);
    }
}

static void write_everything(GString *page, SectionWriter *write_section)
{
    json_auto_t *commands = help_on_commands();
    write_section(page, "Commands", commands);
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        json_auto_t *help = help_on_command(command);
        if (command->takes == TAKES_ALL_SETTINGS)
            json_object_del(help, "settings");
        write_section(page, NULL, help);
    }
    json_auto_t *settings = help_on_settings();
    write_section(page, "Settings", settings);
    json_auto_t *keys = help_on_keys();
    write_section(page, "Keys", keys);
}

static json_t *help_reference(void)
{
    g_autoptr(GString) page = g_string_new(
        "# Reference\n\nGenerated by `dymem help reference > share/doc/reference.md`.\n");
    write_everything(page, write_markdown);
    return json_pack("{ss%}", "text", page->str, page->len - 1);
}

static json_t *help_man(void)
{
    g_autoptr(GString) page = man_begin(synopsis, overview);
    write_everything(page, man_write_section);
    man_end(page);
    return json_pack("{ss%}", "text", page->str, page->len - 1);
}

static json_t *help_annotations(void)
{
    g_autofree char *text = annotations_text();
    return json_pack("{ss}", "text", text);
}

static json_t *help_on_lua(void)
{
    return json_pack("{ssss}", "text", lua_help, "example",
                     "print(dymem.train{model = \"holo\", data = \"demo\"}.dev.f1)");
}

/* The topics that are not the name of a command, a setting or a key. */
static const struct {
    const char *name;
    json_t *(*make)(void);
} pages[] = {
    {"commands", help_on_commands},
    {"settings", help_on_settings},
    {"keys", help_on_keys},
    {"lua", help_on_lua},
    {"reference", help_reference},
    {"man", help_man},
    {"annotations", help_annotations},
};

GStrv help_all_topics(void)
{
    g_autoptr(GStrvBuilder) topics = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        g_strv_builder_add(topics, pages[i].name);
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++)
        g_strv_builder_add(topics, command->name);
    for (const Setting *setting = setting_table; setting->name; setting++)
        if (!command_find(setting->name, NULL))
            g_strv_builder_add(topics, setting->name);
    return g_strv_builder_end(topics);
}

static json_t *help_on_name(const char *name, GError **error)
{
    const Command *command = command_find(name, NULL);
    const Setting *setting = setting_find(name, NULL);
    json_t *help = command ? help_on_command(command) : json_object();
    if (setting && !(command && command_takes_setting(command, setting)))
        add_setting(help, setting);
    add_keys(help, name);
    if (json_object_size(help))
        return help;
    json_decref(help);
    g_auto(GStrv) topics = help_all_topics();
    const char *nearest = nearest_name(name, (const char *const *)topics);
    if (nearest)
        (void)FAIL_USAGE(error, "no help on %s; did you mean %s?", name, nearest);
    else
        (void)FAIL_USAGE(error, "no help on %s; try commands, settings, keys or lua", name);
    return NULL;
}

json_t *help_on(const char *topic, GError **error)
{
    if (!topic) {
        json_t *help = json_pack("{ssss}", "usage", synopsis, "text", overview);
        json_object_update_new(help, help_on_commands());
        return help;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        if (g_str_equal(topic, pages[i].name))
            return pages[i].make();
    return help_on_name(topic, error);
}
