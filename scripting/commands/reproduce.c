/* The command that rebuilds the papers' tables. share/lua/reproduce.lua does the work. */
#include "scripting/commands/areas.h"

#include "scripting/interpreter.h"
#include "sessions/export/formats.h"
#include "sessions/figures/report_sheets.h"
#include "sessions/sweep/options.h"

enum { MOST_TRIALS = 1000, MOST_SEEDS = 100 };

/* A budget is a whole number of trials, or else a time. */
static bool add_budget(json_t *options, GStrvBuilder *arguments, GError **error)
{
    const char *budget = json_string_value(json_object_get(options, "budget"));
    if (!budget)
        return true;
    int trials = 0;
    double seconds = 0;
    bool counted = budget[strspn(budget, "0123456789")] == '\0';
    if (counted ? !option_whole(options, "budget", 1, MOST_TRIALS, &trials, error)
                : !option_seconds(options, "budget", &seconds, error))
        return false;
    g_autofree char *word =
        counted ? g_strdup_printf("trials=%d", trials) : g_strdup_printf("time=%.0f", seconds);
    g_strv_builder_add(arguments, word);
    return true;
}

static bool check_tables(const char *list, GError **error)
{
    static const char *const tables[] = {"2",       "3",     "4",    "5",    "6", "7",
                                         "figure4", "costs", "dag1", "dag2", NULL};
    g_auto(GStrv) names = g_strsplit(list ?: tables[0], ",", 0);
    json_auto_t *given = json_object();
    for (guint i = 0; i == 0 || i < g_strv_length(names); i++) {
        json_object_set_new(given, "table", json_string(names[i] ?: ""));
        if (!option_choice(given, "table", tables, &(int){0}, error))
            return false;
    }
    return true;
}

static GStrv arguments_of(const Call *call, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree char *script =
        g_build_filename(workbench_places(call->workbench)->share, "lua", "reproduce.lua", NULL);
    g_strv_builder_add(arguments, script);
    int seeds = 0;
    if (!check_tables(call_option(call, "table"), error) ||
        !option_whole(call->options, "seeds", 2, MOST_SEEDS, &seeds, error) ||
        !add_budget(call->options, arguments, error))
        return NULL;
    for (const char *const *name = (const char *[]){"table", "seeds", "vectors", NULL}; *name;
         name++) {
        g_autofree char *word = g_strconcat(*name, "=", call_option(call, *name), NULL);
        if (call_option(call, *name))
            g_strv_builder_add(arguments, word);
    }
    if (call_flag(call, "plan"))
        g_strv_builder_add(arguments, "plan=true");
    return g_strv_builder_end(arguments);
}

static bool write_markdown(json_t *value, const char *path, GError **error)
{
    g_autoptr(Figures) figures = figures_new();
    g_autoptr(GString) page = g_string_new(NULL);
    report_sheets(value, figures);
    for (guint i = 0; i < figures->len; i++) {
        const Figure *figure = figures_at(figures, i);
        if (figure->kind == FIGURE_TABLE) {
            table_write_markdown(figure->table, g_string_append(page, "\n"));
        } else if (figure->kind == FIGURE_TEXT && *figure->text) {
            g_string_append(page, !i ? "" : figure->ink == INK_ACCENT ? "\n### " : "\n");
            markdown_escape_into(page, figure->text);
            g_string_append_c(page, '\n');
        }
    }
    return store_bytes(path, page->str, page->len, error);
}

typedef struct {
    Job *whole;
    char *output;
} Writing;

static void write_output(Job *script, void *data)
{
    g_autofree Writing *writing = data;
    g_autofree char *output = writing->output;
    g_autoptr(Job) whole = writing->whole;
    GError *error = job_error(script) ? g_error_copy(job_error(script)) : NULL;
    bool written = !error && write_markdown(job_value(script), output, &error);
    job_settle(whole, written ? json_incref(job_value(script)) : NULL, error);
}

static void cancel_script(void *script)
{
    job_cancel(script);
}

static Job *handle_reproduce(const Call *call, GError **error)
{
    const char *output = call_option(call, "output");
    if (output && !g_str_has_suffix(output, ".md"))
        return (void)FAIL_USAGE(error, "output must end in .md; --json gives the numbers"), NULL;
    g_auto(GStrv) arguments = arguments_of(call, error);
    g_autoptr(Job) script = arguments ? interpreter_run_script(call->desk, arguments) : NULL;
    if (!script || !output)
        return g_steal_pointer(&script);
    Job *whole = job_pending();
    job_on_cancel(whole, cancel_script, script);
    job_then(script, write_output,
             g_memdup2(&(Writing){job_ref(whole), g_strdup(output)}, sizeof(Writing)));
    return whole;
}

// clang-format off
const Command reproduce_commands[] = {
    {"reproduce", .options =
     {{"table", .help = "2 to 7, figure4 or costs of DyMemNN's paper; dag1 or dag2; by default all"},
      {"budget", .help = "The most trials for a cell, by default 24; or a time to fit, such as 30m"},
      {"seeds", .help = "How many to report; by default 5, and for costly cells 3 or 2"},
      {"vectors", .help = "The pretrained word vectors; by default glove"},
      {"output", .help = "A .md file to write the tables to"},
      {"plan", .flag = true, .help = "Only say how long it would take, and what it would fetch"}},
     .summary = "Rebuild the papers' tables",
     .details = "It fetches the data, tunes each cell on dev under preset=paper, and prints test "
                "scores over seeds beside the papers'. Given again, it goes on where it was.",
     .example = "reproduce table=2 budget=20m",
     .handler = handle_reproduce, .report = report_sheets, .background = true},
    {0},
};
// clang-format on
