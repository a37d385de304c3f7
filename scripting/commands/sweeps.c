/* Commands that search settings. */
#include "scripting/commands/sweeps.h"

#include "scripting/commands/areas.h"
#include "sessions/figures/report.h"
#include "sessions/sweep.h"

static json_t *all_given(const Call *call)
{
    json_t *given = json_copy(call->settings);
    json_object_update(given, call->options);
    return given;
}

/* One that the user starts comes into view. A script's leaves the screen as it is. */
static Job *watched(Desk *desk, Job *job)
{
    if (job && !desk->scripts->len)
        desk->view = VIEW_SWEEP;
    return job;
}

static Job *handle_sweep(const Call *call, GError **error)
{
    json_auto_t *given = all_given(call);
    return watched(call->desk, sweep_start(call->workbench, "sweep", given,
                                           call_function(call, "objective"), error));
}

static Job *handle_tune(const Call *call, GError **error)
{
    json_auto_t *given = all_given(call);
    return watched(call->desk, sweep_tune(call->workbench, given, error));
}

static Job *handle_worker(const Call *call, GError **error)
{
    return sweep_join(call->workbench, call->words[0], call->options, error);
}

static Job *handle_sweeps(const Call *call, G_GNUC_UNUSED GError **error)
{
    return sweep_list(call->workbench);
}

// clang-format off
#define SEEDS {"seeds", .help = "Score each trial by its mean on this many seeds"}, \
              {"folds", .help = "Score each trial by its mean on this many folds of train"}
#define KEEP {"keep", .help = "How many finalists keep their best model as a run; or seeds, for all the winner's"}

const Command sweeps_commands[] = {
    {"sweep", {SOURCE},
     {SWEEP_EFFORT,
      {"search", .help = "tpe, random or grid; by default tpe"},
      {"prune", .help = "asha, which gives up poor trials early, or none; a grid's default is none", .table = true},
      SEEDS,
      {"finalists", .help = "How many of the best trials run again on fresh seeds; by default 3"},
      {"final_seeds", .help = "On how many fresh seeds; by default 3"},
      KEEP, DEFAULTS,
      {"lease", .help = "How long a worker may be silent before others take its trials; by default 60s"},
      {"base", .help = "In Lua, a table of the settings that every trial has", .table = true},
      {"space", .help = "In Lua, a table of the settings to vary", .table = true},
      {"first", .help = "In Lua, a list of settings to try first", .table = true},
      {"objective", .help = "In Lua, a function that scores settings, in place of training", .function = true}},
     .takes = TAKES_ALL_SETTINGS,
     .summary = "Search for the best settings",
     .details = "A setting with commas or .. is varied, for 50 trials unless there is another budget. "
                "The best trials on dev run again on fresh seeds, and only the winner is scored on "
                "test. The same name and definition go on with a sweep, or give its result again.",
     .example = "sweep model=holo,tensor hops=1..4 lr=1e-4..1e-2 data=demo",
     .handler = handle_sweep, .report = report_sweep, .background = true},
    {"tune", {SOURCE}, {SWEEP_EFFORT, SEEDS, KEEP, DEFAULTS},
     .takes = TAKES_ALL_SETTINGS,
     .summary = "Find a good model for a file, in a given time",
     .details = "It is a sweep over models and settings that suit the file's task, for a minute "
                "unless told otherwise. A setting that is given stays as given.",
     .example = "tune reviews.csv time=5m",
     .handler = handle_tune, .report = report_sweep, .background = true},
    {"sweeps",
     .summary = "List the workspace's sweeps",
     .details = "show, stop, resume and remove take a sweep's name too.",
     .handler = handle_sweeps, .report = report_sweeps},
    {"worker", {{.kind = ARGUMENT_WORD, .name = "SWEEP"}},
     {SWEEP_JOBS, {"watch", true, .help = "Run no trial here; only follow the other workers to the end"}},
     .summary = "Work on a sweep from this process too, until it ends",
     .details = "Any process that shares the workspace may. On Ctrl-C or SIGTERM it hands its trials "
                "back and leaves.",
     .example = "worker sweep-1 jobs=8",
     .handler = handle_worker, .report = report_sweep, .takes_sweep = true, .background = true},
    {0},
};
// clang-format on
