/* Commands that give a talk. */
#include "scripting/commands/areas.h"

// clang-format off
const Command talk_commands[] = {
    {0},
};
// clang-format on
