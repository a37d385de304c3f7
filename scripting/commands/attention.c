/* Commands that ask a model what it looks at. */
#include "scripting/commands/areas.h"

#include "scripting/views.h"
#include "sessions/figures/report.h"

static Job *handle_explain(const Call *call, G_GNUC_UNUSED GError **error)
{
    return workbench_explain(call->workbench, call->run, call->words[0],
                             call_option(call, "aspect"));
}

static Job *handle_pin(const Call *call, GError **error)
{
    return done_if(
        workbench_pin(call->workbench, call->words[0], call_option(call, "aspect"), error));
}

static Job *handle_unpin(const Call *call, GError **error)
{
    return done_if(workbench_unpin(call->workbench, call->words[0], error));
}

// clang-format off
#define ASPECT {"aspect", .help = "A term to look for in the text, or a category such as food"}

const Command attention_commands[] = {
    {"explain", {RUN, {.kind = ARGUMENT_TEXT, .name = "TEXT"}}, {ASPECT},
     .summary = "Label a sentence, and show what the model attends to",
     .details = "Square brackets mark the terms. It uses the latest weights of a run that is still "
                "training. A model with no attention shows gradient saliency, and dag-lstm its "
                "prior paths too. At the prompt the sentence needs no quotes.",
     .example = "explain holo-1 \"Nice [place] but the [burgers] were awful!\"",
     .handler = handle_explain, .report = report_explanation, .takes_model = true},
    {"pin", {{ARGUMENT_TEXT, "TEXT", .optional = true}}, {ASPECT},
     .summary = "Keep a sentence in the attention panel",
     .details = "With no text it pins the sentence last explained. Pins outlast a restart.",
     .example = "pin \"The [staff] were lovely\"",
     .handler = handle_pin},
    {"unpin", {{ARGUMENT_TEXT, "TEXT", .optional = true}},
     .summary = "Drop a pinned sentence, or all of them",
     .handler = handle_unpin},
    {"hop", {{ARGUMENT_WORD, "NUMBER", .optional = true}},
     .summary = "Show the attention of that hop, or of the next",
     .handler = views_handle_hop, .screen_only = true},
    {0},
};

const Binding attention_keys[] = {
    {0},
};
// clang-format on
