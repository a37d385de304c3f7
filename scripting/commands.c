#include "scripting/command.h"

#include "scripting/browse.h"
#include "scripting/help.h"
#include "scripting/interpreter.h"
#include "scripting/lens.h"
#include "scripting/results.h"
#include "scripting/steer.h"
#include "scripting/views.h"
#include "sessions/exported.h"
#include "sessions/figures/report.h"
#include "sessions/sink.h"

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
    bool rows = json_is_true(json_object_get(call->options, "rows"));
    return workbench_survey(call->workbench, call->words[0], call->settings, rows, call->stream);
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
#define RUN {ARGUMENT_RUN, "RUN", .optional = true}
#define FILTER {ARGUMENT_TEXT, "FILTER", .optional = true}
#define SMOOTH {"smooth", .help = "A half-life in epochs; auto smooths only the training loss; or next"}
#define SCALE {"scale", .help = "Of the loss: log, linear or next"}
#define ZOOM {"zoom", .help = "in, out, all, or epochs such as 2..8"}
#define ASPECT {"aspect", .help = "A term to look for in the text, or a category such as food"}

const Command command_table[] = {
    {"train", .options = {{"seeds", .help = "Train a group of this many runs, whose seeds count up from seed"}},
     .takes = TAKES_ALL_SETTINGS,
     .summary = "Start a run",
     .details = "At the prompt it trains in the background; the shell and Lua wait for its end. "
                "It queues while every core has a run. "
                "The model of the best epoch on dev is saved in the workspace.",
     .example = "train model=holo data=demo hops=2",
     .handler = steer_train, .report = steer_report_training, .background = true},
    {"fork", {RUN}, .takes = TAKES_ALL_SETTINGS,
     .summary = "Start a run from another's weights",
     .details = "It has the other's settings, but for those given. They may name other data, but "
                "not change the model's shape.",
     .example = "fork holo-1 lr=1e-4 epochs=5",
     .handler = steer_fork, .report = steer_report_training, .takes_model = true, .background = true},
    {"set", {RUN}, .takes = TAKES_LIVE_SETTINGS,
     .summary = "Change a live run's settings, from its next step",
     .example = "set holo-1 lr=3e-4",
     .handler = steer_set, .takes_group = true},
    {"pause", {RUN},
     .summary = "Hold a run between two steps",
     .handler = steer_pause, .takes_group = true},
    {"resume", {RUN}, .takes = TAKES_RESUMING_SETTINGS,
     .summary = "Let a paused, stopped or interrupted run go on",
     .details = "It ends with the weights that it would have had without the break. Its files must "
                "hold what they did; name them if they have moved.",
     .example = "resume holo-1 epochs=50",
     .handler = steer_resume, .report = steer_report_training, .takes_group = true,
     .background = true},
    {"stop", {RUN},
     .summary = "End a run now, and keep its best model",
     .handler = steer_stop, .takes_group = true},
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
     {{"rows", true, "Print every example as a line of JSON"}}, .takes = TAKES_FILE_SETTINGS,
     .summary = "Say what is in a file, and what was skipped",
     .details = "A data set's name, such as demo, stands for its training file. With dev= or "
                "test= it counts the texts they share, and with vectors= the words covered.",
     .example = "data demo rows=true",
     .handler = handle_data, .report = report_facts, .json_lines = true},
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
    {"runs", {FILTER}, {{"sort", .help = "A column or a setting; a leading - reverses it"}},
     .summary = "List the workspace's runs, with the settings that differ",
     .details = "A filter is words to look for, or terms such as model=holo,tensor lr<0.01 dev>=70 "
                "state!=failed. Its keys are the settings, and the columns run, state, dev, test, "
                "data, epoch, time, started, group, parent and notes.",
     .example = "runs model=holo sort=dev",
     .handler = browse_handle_runs, .report = report_runs},
    {"show", {RUN},
     .summary = "Select a run, summarise it, and say how to repeat it",
     .handler = results_handle_show, .report = report_run, .takes_model = true,
     .with_curves = true},
    {"compare", {RUN, {.kind = ARGUMENT_NAMES, .name = "OTHER"}},
     {{"on", .help = "A labelled file, or a data set's name for its test file; by default, dev"},
      {"rows", .help = "How many disagreements to list; by default 10"}},
     .takes = TAKES_READING_SETTINGS,
     .summary = "Set two runs side by side, and test the difference",
     .details = "It gives the settings that differ, each label's scores, paired tests of F1 and "
                "accuracy, and the examples on which they disagree. Without on=, both must have "
                "the same dev examples.",
     .example = "compare holo-1 memnn-2 on=demo",
     .handler = results_handle_compare, .report = report_comparison, .takes_model = true},
    {"export", {{ARGUMENT_RUNS, "RUNS", .optional = true}, {.kind = ARGUMENT_FILE, .name = "FILE"}},
     {{"what", .help = "For .svg: curves, loss, score or confusion. For .md, .tex and .csv: results "
                       "or labels; .csv is otherwise metrics"}, SMOOTH, SCALE, ZOOM},
     .summary = "Write a model, metrics, a figure or a table",
     .details = "FILE ends in .safetensors, .csv, .svg, .md or .tex, or is a folder/ for "
                "TensorBoard. RUNS are runs, groups or patterns such as holo-*, with commas between.",
     .example = "export holo-1,memnn-2 results.tex",
     .handler = results_handle_export, .report = report_export, .takes_model = true},
    {"rename", {RUN, {.kind = ARGUMENT_WORD, .name = "NAME"}},
     .summary = "Give a run another name",
     .example = "rename holo-1 baseline",
     .handler = steer_rename},
    {"note", {RUN, {.kind = ARGUMENT_TEXT, .name = "TEXT"}},
     .summary = "Keep a note with a run",
     .details = "It replaces the note before; \"\" drops it.",
     .example = "note holo-1 \"overfits after epoch 9\"",
     .handler = steer_note},
    {"remove", {{ARGUMENT_NAMES, "RUNS", .optional = true}},
     {{"vectors", .help = "Remove instead the workspace's copy of this vector file, or all that are unused"}},
     .summary = "Delete runs or groups, or imported vectors",
     .details = "Names have commas between. Live runs, and vectors that a run needs, are refused.",
     .example = "remove holo-1,holo-2",
     .handler = steer_remove, .report = steer_report_removal},
    {"run", {{.kind = ARGUMENT_FILE, .name = "SCRIPT"}, {ARGUMENT_REST, "ARG...", .optional = true}},
     .summary = "Run a Lua script",
     .details = "At the prompt it runs in the background. The script finds its arguments in arg, "
                "and what it returns is the command's value.",
     .example = "run share/lua/compare.lua epochs=5",
     .handler = handle_run, .report = report_message, .background = true},
    {"view", {{ARGUMENT_CHOICE, "VIEW", .choices = view_choices}},
     .summary = "Go to a view",
     .handler = views_handle_view, .screen_only = true},
    {"pick", {{.kind = ARGUMENT_WORD, .name = "WHICH"}},
     .summary = "Select the next or previous run, or one by name",
     .example = "pick next",
     .handler = browse_handle_pick, .screen_only = true},
    {"filter", {FILTER},
     .summary = "Narrow the Runs view, or show all again",
     .details = "The filter is as for runs.",
     .example = "filter model=holo dev>70",
     .handler = browse_handle_filter, .screen_only = true},
    {"sort", {{ARGUMENT_KEY, "KEY", .optional = true}},
     .summary = "Order the Runs view by a column or a setting",
     .details = "Scores go from the highest and all else from the lowest; -KEY reverses that. With "
                "no key, the oldest run is first.",
     .example = "sort dev",
     .handler = browse_handle_sort, .screen_only = true},
    {"mark", {{ARGUMENT_NAMES, "RUNS", .optional = true}},
     .summary = "Overlay runs' curves, or stop if they are",
     .details = "RUNS are runs and groups, with commas between; by default the selected run, with "
                "its group.",
     .example = "mark holo-1,tensor-2",
     .handler = browse_handle_mark, .screen_only = true},
    {"unmark",
     .summary = "Overlay no runs",
     .handler = browse_handle_unmark, .screen_only = true},
    {"chart", .options =
     {SMOOTH, SCALE, ZOOM, {"cursor", .help = "The epoch to read values at; or left, right or off"}},
     .summary = "Smooth, scale, zoom or read the charts",
     .details = "With no option it puts them back as they were.",
     .example = "chart smooth=0.5 zoom=2..8",
     .handler = lens_handle_chart, .screen_only = true},
    {"hop", {{ARGUMENT_WORD, "NUMBER", .optional = true}},
     .summary = "Show the attention of that hop, or of the next",
     .handler = views_handle_hop, .screen_only = true},
    {"scroll", {{ARGUMENT_CHOICE, "WAY", .choices = scroll_choices}},
     .summary = "Scroll by a page",
     .handler = views_handle_scroll, .screen_only = true},
    {"doctor",
     .summary = "Describe the CPU, BLAS, terminal and paths",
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
