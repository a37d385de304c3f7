/* Commands that start, steer, list and keep runs. */
#include "scripting/commands/areas.h"

#include "scripting/browse.h"
#include "scripting/commands/sweeps.h"
#include "scripting/exporting.h"
#include "scripting/results.h"
#include "scripting/shading.h"
#include "scripting/steer.h"
#include "sessions/figures/report.h"

// clang-format off
#define ON_EPOCH {"on_epoch", .help = "In Lua, a function to call after each epoch", .function = true}

const Command runs_commands[] = {
    {"train", {SOURCE},
     {{"seeds", .help = "Train a group of this many runs, whose seeds count up from seed"},
      {"defaults", true, .help = "With false, the defaults of init.lua do not apply"},
      ON_EPOCH},
     .takes = TAKES_ALL_SETTINGS,
     .summary = "Start a run",
     .details = "FILE is short for train=FILE, or for data=NAME. "
                "At the prompt it trains in the background; the shell and Lua wait for its end. "
                "It queues while every core has a run. "
                "The model of the best epoch on dev is saved in the workspace.",
     .example = "train model=holo data=demo hops=2",
     .handler = steer_train, .report = steer_report_training, .background = true},
    {"fork", {RUN}, {ON_EPOCH}, .takes = TAKES_ALL_SETTINGS,
     .summary = "Start a run from another's weights",
     .details = "It has the other's settings, but for those given. They may name other data, but "
                "not change the model's shape.",
     .example = "fork holo-1 lr=1e-4 epochs=5",
     .handler = steer_fork, .report = steer_report_training, .takes_model = true, .background = true},
    {"set", {RUN}, .takes = TAKES_LIVE_SETTINGS,
     .summary = "Change a live run's settings, from its next step",
     .example = "set holo-1 lr=3e-4",
     .handler = steer_set, .takes_group = true},
    {"pause", {RUN},
     .summary = "Hold a run between two steps",
     .handler = steer_pause, .takes_group = true},
    {"resume", {RUN}, {ON_EPOCH, SWEEP_EFFORT}, .takes = TAKES_RESUMING_SETTINGS,
     .summary = "Let a paused, stopped or interrupted run go on, or a sweep",
     .details = "It ends with the weights that it would have had without the break. Its files must "
                "hold what they did; name them if they have moved. trials= or time= gives a "
                "sweep a new budget, even once it has finished.",
     .example = "resume holo-1 epochs=50",
     .handler = steer_resume, .report = steer_report_training, .takes_group = true,
     .takes_sweep = true, .background = true},
    {"stop", {RUN},
     .summary = "End a run now, and keep its best model; or stop a sweep's workers",
     .handler = steer_stop, .takes_group = true, .takes_sweep = true},
    {"runs", {FILTER}, {{"sort", .help = "A column or a setting; a leading - reverses it"}},
     .summary = "List the workspace's runs, with the settings that differ",
     .details = "A filter is words to look for, or terms such as model=holo,tensor lr<0.01 dev>=70 "
                "state!=failed. Its keys are the settings, and the columns run, state, dev, test, "
                "data, epoch, time, started, group, parent and notes.",
     .example = "runs model=holo sort=dev",
     .handler = browse_handle_runs, .report = report_runs},
    {"show", {RUN},
     .summary = "Select a run, summarise it, and say how to repeat it; or a sweep",
     .handler = results_handle_show, .report = report_run, .takes_model = true,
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
     .handler = results_handle_compare, .report = report_comparison, .takes_model = true},
    {"export", {{ARGUMENT_RUNS, "RUNS", .optional = true}, {.kind = ARGUMENT_FILE, .name = "FILE"}},
     {{"what", .help = "For .svg: curves, loss, score, confusion or attention. For .md, .tex and .csv: "
                       "results or labels; .tex also attention, and .csv is otherwise metrics"},
      SMOOTH, SCALE, ZOOM,
      {"text", .help = "The sentence whose attention to write, with its terms in brackets"},
      ASPECT, SHADING,
      {"theme", .help = "For attention: light, dark, safe-light or safe-dark"}},
     .summary = "Write a model, metrics, a figure or a table",
     .details = "FILE ends in .safetensors, .csv, .svg, .html, .md or .tex, or is a folder/ for "
                "TensorBoard. RUNS are runs, groups or patterns such as holo-*, with commas between. "
                "In the Attention view, .svg, .html and .tex hold what is on screen.",
     .example = "export holo-1,memnn-2 results.tex",
     .handler = exporting_handle, .report = report_export, .takes_model = true},
    {"rename", {RUN, {.kind = ARGUMENT_WORD, .name = "NAME"}},
     .summary = "Give a run another name",
     .example = "rename holo-1 baseline",
     .handler = steer_rename},
    {"note", {RUN, {.kind = ARGUMENT_TEXT, .name = "TEXT"}},
     .summary = "Keep a note with a run",
     .details = "It replaces the note before; \"\" drops it.",
     .example = "note holo-1 \"overfits after epoch 9\"",
     .handler = steer_note},
    {"remove", {{ARGUMENT_NAMES, "RUNS", .optional = true}},
     {{"vectors", .help = "Remove instead the workspace's copy of this vector file, or all that are unused"}},
     .summary = "Delete runs, groups or sweeps, or imported vectors",
     .details = "Names have commas between. Live runs, and vectors that a run needs, are refused. "
                "A sweep takes the runs that it kept with it, unless they have been renamed.",
     .example = "remove holo-1,holo-2",
     .handler = steer_remove, .report = steer_report_removal, .takes_sweep = true},
    {0},
};
// clang-format on
