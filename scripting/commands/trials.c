/* Commands and keys of the Sweep view. */
#include "scripting/commands/areas.h"

#include "scripting/trials.h"

// clang-format off
const Command trials_commands[] = {
    {"board", .options =
     {{"sweep", .help = "A sweep's name, next or previous"},
      {"trial", .help = "A trial's number, best, next or previous"},
      {"setting", .help = "The one to chart: a name, a place by importance, next or previous"}},
     .summary = "Choose what the Sweep view shows",
     .example = "board trial=12 setting=lr",
     .handler = trials_handle_board, .screen_only = true},
    {"trial", {{ARGUMENT_WORD, "WHICH", .optional = true}},
     .summary = "Open a trial of the selected sweep",
     .details = "WHICH is a number, best, next, previous or close; by default the chosen trial. If "
                "that is open already and its model was kept, it goes on to its run.",
     .example = "trial 12",
     .handler = trials_handle_trial, .screen_only = true},
    {0},
};

const Binding sweeps_keys[] = {
    {"Up", "board trial=previous", .help = "Choose the trial above", .idle = true},
    {"Down", "board trial=next", .help = "Choose the trial below", .hint = "trial", .idle = true},
    {"Enter", "trial", .help = "Open it, and then its run", .hint = "open", .idle = true},
    {"Esc", "trial close", .help = "Close it"},
    {"Left", "board setting=previous", .help = "Chart a more important setting", .idle = true},
    {"Right", "board setting=next", .help = "Chart a less important one", .hint = "setting",
     .idle = true},
    {"F7", "board sweep=previous", .help = "Show the previous sweep"},
    {"F8", "board sweep=next", .help = "Show the next sweep", .hint = "next sweep"},
    {0},
};
// clang-format on
