/* Scripts, help and leaving. */
#include "scripting/commands/areas.h"

#include "scripting/help.h"
#include "scripting/interpreter.h"
#include "sessions/figures/report.h"

static Job *handle_run(const Call *call, G_GNUC_UNUSED GError **error)
{
    return interpreter_run_script(call->desk, call->words);
}

static Job *handle_doctor(const Call *call, G_GNUC_UNUSED GError **error)
{
    json_t *facts = workbench_doctor(call->workbench);
    json_object_update(facts, call->desk->terminal);
    return job_ready(facts, NULL);
}

static Job *handle_help(const Call *call, GError **error)
{
    json_t *help = help_on(call->words[0], error);
    return help ? job_ready(help, NULL) : NULL;
}

static Job *handle_quit(const Call *call, G_GNUC_UNUSED GError **error)
{
    call->desk->quitting = true;
    return done_if(true);
}

// clang-format off
const Command general_commands[] = {
    {"run", {{.kind = ARGUMENT_FILE, .name = "SCRIPT"}, {ARGUMENT_REST, "ARG...", .optional = true}},
     .summary = "Run a Lua script",
     .details = "At the prompt it runs in the background. The script finds its arguments in arg, "
                "and what it returns is the command's value. doctor names a folder of examples.",
     .example = "run compare.lua epochs=5",
     .handler = handle_run, .report = report_message, .background = true},
    {"doctor",
     .summary = "Describe the CPU, BLAS and terminal, and say where the manual is",
     .handler = handle_doctor, .report = report_facts},
    {"help", {{ARGUMENT_TOPIC, "TOPIC", .optional = true}},
     .summary = "Explain a command, a setting, or settings, keys or lua",
     .example = "help dropout",
     .handler = handle_help, .report = help_report},
    {"quit",
     .summary = "Stop and save every run, and leave",
     .handler = handle_quit},
    {0},
};
// clang-format on
