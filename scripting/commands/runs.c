/* Commands that list, compare and look after runs. */
#include "scripting/commands/areas.h"

#include "scripting/browse.h"
#include "scripting/init.h"
#include "sessions/compare.h"
#include "sessions/exported.h"
#include "sessions/figures/report.h"
#include "sessions/repeat.h"
#include "sessions/sweep.h"

static Job *handle_runs(const Call *call, GError **error)
{
    json_t *chosen =
        browse_choose(call->workbench, call->words[0], call_option(call, "sort"), error);
    return chosen ? job_ready(chosen, NULL) : NULL;
}

static Job *handle_show(const Call *call, GError **error)
{
    if (call->sweep)
        return sweep_show(call->workbench, call->sweep, error);
    workbench_select(call->workbench, call->run);
    g_autofree char *command = repeat_command(call->workbench, call->run);
    /* It names only what differs from the program's own defaults. */
    bool plain = init_defaults() && g_str_has_prefix(command, "dymem train");
    json_t *value = json_copy(call->run->summary);
    json_object_set_new(value, "command",
                        json_sprintf("%s%s", command, plain ? " defaults=false" : ""));
    return job_ready(value, NULL);
}

static Job *handle_compare(const Call *call, GError **error)
{
    guint64 shown;
    if (!g_ascii_string_to_unsigned(call_option(call, "rows") ?: "10", 10, 0, G_MAXINT, &shown,
                                    NULL))
        return (void)FAIL_USAGE(error, "rows must be a whole number"), NULL;
    Run *other = exported_find(call->workbench, call->words[0], error);
    Comparison comparison = {{call->run, other}, call_option(call, "on"), call->settings, shown};
    return other ? compare_runs(call->workbench, comparison) : NULL;
}

static Job *handle_rename(const Call *call, GError **error)
{
    return done_if(workbench_rename(call->workbench, call->run, call->words[0], error));
}

static Job *handle_note(const Call *call, GError **error)
{
    return done_if(workbench_annotate(call->workbench, call->run, call->words[0], error));
}

static Job *handle_remove(const Call *call, GError **error)
{
    const char *vectors = call_option(call, "vectors");
    if (!vectors == !call->words[0]) {
        (void)FAIL_USAGE(error, "remove needs either the names of runs, or vectors=");
        return NULL;
    }
    if (vectors)
        return workbench_remove_vectors(call->workbench, vectors, error);
    json_t *value = workbench_remove(call->workbench, call->words[0], error);
    return value ? job_ready(value, NULL) : NULL;
}

static void report_removal(json_t *value, Figures *figures)
{
    json_t *removed = json_object_get(value, "removed");
    g_autoptr(GString) line =
        g_string_new(json_array_size(removed) ? "removed" : "nothing to remove");
    for (size_t i = 0; i < json_array_size(removed); i++)
        g_string_append_printf(line, "%s %s", i ? "," : "",
                               json_string_value(json_array_get(removed, i)));
    figures_say(figures, INK_TEXT, "%s", line->str);
}

// clang-format off
const Command runs_commands[] = {
    {"runs", {FILTER}, {{"sort", .help = "A column or a setting; a leading - reverses it"}},
     .summary = "List the workspace's runs, with the settings that differ",
     .details = "A filter is words to look for, or terms such as model=holo,tensor lr<0.01 dev>=70 "
                "state!=failed. Its keys are the settings, and the columns run, state, dev, test, "
                "data, epoch, time, started, group, parent and notes.",
     .example = "runs model=holo sort=dev",
     .handler = handle_runs, .report = report_runs},
    {"show", {RUN},
     .summary = "Select a run, summarise it, and say how to repeat it; or a sweep",
     .handler = handle_show, .report = report_run, .takes_model = true,
     .takes_sweep = true, .with_curves = true},
    {"compare", {RUN, {.kind = ARGUMENT_NAMES, .name = "OTHER"}},
     {{"on", .help = "A labelled file, or a data set's name for its test file; by default, dev"},
      {"rows", .help = "How many disagreements to list; by default 10"}},
     .takes = TAKES_READING_SETTINGS,
     .summary = "Set two runs side by side, and test the difference",
     .details = "It gives the settings that differ, each label's scores, paired tests of F1 and "
                "accuracy, and the examples on which they disagree. Without on=, both must have "
                "the same dev examples.",
     .example = "compare holo-1 memnn-2 on=demo",
     .handler = handle_compare, .report = report_comparison, .takes_model = true},
    {"rename", {RUN, {.kind = ARGUMENT_WORD, .name = "NAME"}},
     .summary = "Give a run another name",
     .example = "rename holo-1 baseline",
     .handler = handle_rename},
    {"note", {RUN, {.kind = ARGUMENT_TEXT, .name = "TEXT"}},
     .summary = "Keep a note with a run",
     .details = "It replaces the note before; \"\" drops it.",
     .example = "note holo-1 \"overfits after epoch 9\"",
     .handler = handle_note},
    {"remove", {{ARGUMENT_NAMES, "RUNS", .optional = true}},
     {{"vectors", .help = "Remove instead the workspace's copy of this vector file, or all that are unused"}},
     .summary = "Delete runs, groups or sweeps, or imported vectors",
     .details = "Names have commas between. Live runs, and vectors that a run needs, are refused. "
                "A sweep takes the runs that it kept with it, unless they have been renamed.",
     .example = "remove holo-1,holo-2",
     .handler = handle_remove, .report = report_removal, .takes_sweep = true},
    {0},
};
// clang-format on
