/* Commands that read, label and make files. */
#include "scripting/commands/areas.h"

#include "sessions/exported.h"
#include "sessions/figures/report.h"
#include "sessions/sink.h"

static Job *handle_eval(const Call *call, G_GNUC_UNUSED GError **error)
{
    return workbench_evaluate(call->workbench, call->run, call->words[0], call->settings);
}

static Job *handle_predict(const Call *call, GError **error)
{
    Prediction prediction = {call->words[0], call_option(call, "output"), call->stream,
                             call_option(call, "format"), call->settings};
    if (g_strcmp0(prediction.output, "-") == 0)
        prediction.output = NULL;
    if (call->json && !prediction.output)
        prediction.format = "jsonl";
    if (call->desk->has_screen && g_str_equal(prediction.input, "-")) {
        (void)FAIL_USAGE(error, "standard input is the prompt here; name a file, or use explain");
        return NULL;
    }
    if (strchr(prediction.input, ' ') && !strpbrk(prediction.input, "/:") &&
        !g_file_test(prediction.input, G_FILE_TEST_EXISTS)) {
        (void)FAIL(error, "no file is named %s; to label a sentence, use explain",
                   prediction.input);
        return NULL;
    }
    g_autofree char *model = exported_model_path(call->run);
    if (!sink_spares(prediction.output, prediction.stream, model, error))
        return NULL;
    return workbench_predict(call->workbench, call->run, prediction);
}

static Job *handle_fetch(const Call *call, G_GNUC_UNUSED GError **error)
{
    return workbench_fetch(call->workbench, call->words[0]);
}

static Job *handle_data(const Call *call, G_GNUC_UNUSED GError **error)
{
    return workbench_survey(call->workbench, call->words[0], call->settings,
                            call_flag(call, "rows"), call->stream);
}

static Job *handle_lexicon(const Call *call, G_GNUC_UNUSED GError **error)
{
    Learning learning = {
        .options = call->settings,
        .output = call_option(call, "output"),
        .texts = call->words[0],
        .seeds = call_option(call, "seeds"),
        .positive = call_option(call, "positive"),
        .negative = call_option(call, "negative"),
    };
    return workbench_lexicon(call->workbench, learning);
}

// clang-format off
const Command files_commands[] = {
    {"eval", {RUN, {.kind = ARGUMENT_DATA, .name = "FILE"}}, .takes = TAKES_READING_SETTINGS,
     .summary = "Score a run on a labelled file",
     .details = "A data set's name, such as demo, stands for its test file, or for its only one.",
     .example = "eval holo-1 reviews.csv",
     .handler = handle_eval, .report = report_scores, .takes_model = true},
    {"predict", {RUN, {.kind = ARGUMENT_DATA, .name = "FILE"}},
     {{"output", .help = "The file to write; by default, standard output"},
      {"format", .help = "csv, tsv, json or jsonl; by default the output's extension, or csv"}},
     .takes = TAKES_READING_SETTINGS,
     .summary = "Label a file, or standard input for -",
     .details = "Rows keep their order and their other columns. Where a row names no aspect, the "
                "model finds them. With no output=, the prompt shows the rows and Lua returns them.",
     .example = "predict holo-1 reviews.csv output=labelled.csv",
     .handler = handle_predict, .report = report_predictions, .takes_model = true, .streams = true},
    {"fetch", {{ARGUMENT_ENTRY, "NAME", .optional = true}},
     .summary = "Download a data set, lexicon or vectors, or list them",
     .details = "It shows the makers' credit and terms, checks each file's SHA-256, and resumes.",
     .example = "fetch restaurants",
     .handler = handle_fetch, .report = report_fetch},
    {"data", {{.kind = ARGUMENT_DATA, .name = "FILE"}},
     {{"rows", true, .help = "Print every example as a line of JSON"}}, .takes = TAKES_FILE_SETTINGS,
     .summary = "Say what is in a file, and what was skipped",
     .details = "A data set's name, such as demo, stands for its training file. With dev= or "
                "test= it counts the texts they share, and with vectors= the words covered.",
     .example = "data demo rows=true",
     .handler = handle_data, .report = report_data, .json_lines = true},
    {"lexicon", {{.kind = ARGUMENT_DATA, .name = "TEXTS"}},
     {{"output", .help = "The file to write"},
      {"seeds", .help = "A file of hashtags and their polarities, or nrc-hashtag"},
      {"positive", .help = "The labels or #hashtags that count as positive"},
      {"negative", .help = "The labels or #hashtags that count as negative"}},
     .takes = TAKES_READING_SETTINGS,
     .summary = "Learn a sentiment lexicon from texts, by PMI",
     .details = "TEXTS are files or data sets, with commas between. A text takes its polarity from "
                "its file, as in FILE@positive; or else from its seed hashtags, when seeds are "
                "given; or else from its label.",
     .example = "lexicon tweets.txt seeds=nrc-hashtag output=pmi.txt",
     .handler = handle_lexicon, .report = report_facts},
    {0},
};
// clang-format on
