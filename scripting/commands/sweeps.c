/* Commands that search settings. */
#include "scripting/commands/areas.h"

// clang-format off
const Command sweeps_commands[] = {
    {0},
};

const Binding sweeps_keys[] = {
    {0},
};
// clang-format on
