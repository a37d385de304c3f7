/* Commands that browse a model's mistakes, and the one that chooses colours. */
#include "scripting/commands/areas.h"

#include "sessions/figures/report.h"

static Job *handle_theme(const Call *call, GError **error)
{
    ThemeChoice *theme = &call->desk->theme;
    if (call->words[0] && !(theme_parse(call->words[0], theme, error) &&
                            theme_remember(workbench_folder(call->workbench), *theme, error)))
        return NULL;
    return job_ready(json_string(theme_names[*theme]), NULL);
}

// clang-format off
const Command errors_commands[] = {
    {"theme", {{ARGUMENT_CHOICE, "THEME", .optional = true, .choices = theme_names}},
     .summary = "Choose the colours, or say which they are",
     .details = "auto takes dark or light from the terminal, and so does safe, which is for "
                "colour-blind readers. dark, light, safe-dark and safe-light paint their own "
                "ground. The workspace remembers the choice; DYMEM_THEME overrides it at the start.",
     .example = "theme light",
     .handler = handle_theme, .report = report_message},
    {0},
};

const Binding errors_keys[] = {
    {0},
};
// clang-format on
