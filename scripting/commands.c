#include "scripting/commands/areas.h"

#include "scripting/init.h"

static const Command *const areas[] = {
    training_commands,  runs_commands,  export_commands, attention_commands,
    errors_commands,    files_commands, sweeps_commands, trials_commands,
    reproduce_commands, talk_commands,  views_commands,  general_commands,
};

const Command *command_at(int index)
{
    for (size_t i = 0; i < G_N_ELEMENTS(areas); i++)
        for (const Command *command = areas[i]; command->name; command++)
            if (!index--)
                return command;
    return init_command_at(index);
}
