/* Commands that browse a model's mistakes. */
#include "scripting/commands/areas.h"

// clang-format off
const Command errors_commands[] = {
    {0},
};

const Binding errors_keys[] = {
    {0},
};
// clang-format on
