/* The command table's rows, an area to a file with its handlers, and with the keys of its view.
 * Each array ends with a row of zeros. */
#pragma once

#include "scripting/command.h"
#include "scripting/keys.h"

extern const Command training_commands[], runs_commands[], export_commands[], attention_commands[],
    errors_commands[], files_commands[], sweeps_commands[], trials_commands[], reproduce_commands[],
    talk_commands[], views_commands[], general_commands[];

extern const Binding attention_keys[], errors_keys[], sweeps_keys[];

// clang-format off
#define RUN {ARGUMENT_RUN, "RUN", .optional = true}
#define SOURCE {ARGUMENT_DATA, "FILE", .optional = true}
#define FILTER {ARGUMENT_TEXT, "FILTER", .optional = true}
#define DEFAULTS {"defaults", true, .help = "With false, the defaults of init.lua do not apply"}
#define SMOOTH {"smooth", .help = "A half-life in epochs; auto smooths only the training loss; or next"}
#define SCALE {"scale", .help = "Of the loss: log, linear or next"}
#define ZOOM {"zoom", .help = "in, out, all, or epochs such as 2..8"}
// clang-format on
