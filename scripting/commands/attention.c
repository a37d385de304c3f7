/* Commands that ask a model what it looks at. */
#include "scripting/commands/areas.h"

#include "scripting/browse.h"
#include "scripting/shading.h"
#include "sessions/figures/report.h"

/* A view other than the workbench's is on show already. */
static void attend(Desk *desk)
{
    if (desk->attention == workbench_attention(desk->workbench))
        desk->view = VIEW_ATTENTION;
    desk->attention->brief = false;
    attention_refresh(desk->attention);
}

static bool check_count(const GPtrArray *runs, GError **error)
{
    return runs->len <= MOST_COMPARED ||
           FAIL_USAGE(error, "that is %u runs; compare at most %d at once", runs->len,
                      MOST_COMPARED);
}

/* One run is shown by selecting it, so that the view goes on following the selection. */
static void compare_runs(Desk *desk, GPtrArray *runs)
{
    g_ptr_array_set_size(desk->attention->models, 0);
    if (runs->len == 1)
        workbench_select(desk->workbench, runs->pdata[0]);
    else
        g_ptr_array_extend(desk->attention->models, runs, NULL, NULL);
}

/* ---- explain ---- */

/* What is to be shown once there is an answer. */
typedef struct {
    Desk *desk;
    GPtrArray *runs; /* if they were named */
    char *text;
    json_t *options;
    HeatOptions shading;
} Explained;

static void show_explained(const Explained *what)
{
    Desk *desk = what->desk;
    Attention *attention = desk->attention;
    const Call call = {.options = what->options};
    if (what->runs && desk->has_screen)
        compare_runs(desk, what->runs);
    if (what->runs && what->runs->len > 1)
        attend(desk);
    shading_parse(&call, &attention->method, &attention->options, NULL);
    attention_set_sentence(attention, what->text, call_option(&call, "aspect"));
    attention_refresh(attention);
}

static void explained(Job *job, void *data)
{
    g_autofree Explained *what = data;
    json_t *first = json_array_get(job_value(job), 0);
    if (first && (what->shading.hop != LAST_HOP || what->shading.numbers))
        json_object_set_new(
            first, "shown",
            json_pack("{si sb}", "hop", what->shading.hop, "weights", what->shading.numbers));
    if (first)
        show_explained(what);
    g_clear_pointer(&what->runs, g_ptr_array_unref);
    json_decref(what->options);
    g_free(what->text);
}

static Job *handle_explain(const Call *call, GError **error)
{
    Method method = METHOD_ATTENTION;
    HeatOptions shading = {.hop = LAST_HOP};
    if (!shading_parse(call, &method, &shading, error) || !check_count(call->runs, error))
        return NULL;
    shading.hop = shading.hop == FITTING_HOPS ? EVERY_HOP : shading.hop;
    Job *job = workbench_explain(call->workbench, call->runs, call->words[0],
                                 call_option(call, "aspect"), (Inquiry){method, shading.parts});
    Explained what = {call->desk, call->run ? NULL : g_ptr_array_ref(call->runs),
                      g_strdup(call->words[0]), json_incref(call->options), shading};
    job_then(job, explained, g_memdup2(&what, sizeof what));
    return job;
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

/* ---- The view ---- */

/* The round is: as many as fit, each in turn, and all of them whether they fit or not. */
static int next_hop(const Attention *attention, int hop)
{
    g_autoptr(Heat) heat = attention_heat(attention);
    if (hop == FITTING_HOPS)
        return 0;
    if (hop == EVERY_HOP)
        return FITTING_HOPS;
    return hop >= 0 && hop + 1 < heat->hop_count ? hop + 1 : EVERY_HOP;
}

static bool step_option(const Call *call, Method *method, HeatOptions *options, GError **error)
{
    const char *name = call_option(call, "next");
    if (!g_strcmp0(name, "method"))
        *method = (*method + 1) % METHOD_COUNT;
    else if (!g_strcmp0(name, "hop"))
        options->hop = next_hop(call->desk->attention, options->hop);
    else if (!g_strcmp0(name, "parts"))
        options->parts = !options->parts;
    else if (!g_strcmp0(name, "weights"))
        options->numbers = !options->numbers;
    else if (name)
        return FAIL_USAGE(error, "next must be method, hop, parts or weights");
    return true;
}

static bool parse_models(const Call *call, GPtrArray *runs, GError **error)
{
    const char *given = call_option(call, "models");
    if (!given || !*given)
        return true;
    if (!g_str_equal(given, "+"))
        return browse_find(call->workbench, given, runs, error) && check_count(runs, error);
    Run *selected = workbench_find(call->workbench, NULL, error);
    g_ptr_array_extend(runs, call->desk->attention->models, NULL, NULL);
    if (selected && !g_ptr_array_remove(runs, selected))
        g_ptr_array_add(runs, selected);
    return selected && check_count(runs, error);
}

static Job *handle_attention(const Call *call, GError **error)
{
    Attention *attention = call->desk->attention;
    bool reset = !call->words[0] && !json_object_size(call->options);
    Method method = reset ? METHOD_ATTENTION : attention->method;
    HeatOptions options = reset ? (HeatOptions){.hop = FITTING_HOPS} : attention->options;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    if (!shading_parse(call, &method, &options, error) ||
        !step_option(call, &method, &options, error) || !parse_models(call, runs, error))
        return NULL;
    if (!call->words[0] && call_option(call, "aspect"))
        return (void)FAIL_USAGE(error, "aspect= goes with a sentence; see help aspect"), NULL;
    attention->method = method;
    attention->options = options;
    if (call_option(call, "models") || reset) {
        g_ptr_array_set_size(attention->models, 0);
        g_ptr_array_extend(attention->models, runs, NULL, NULL);
    }
    if (reset)
        attention_scrub(attention, "now", NULL);
    if (call->words[0])
        attention_set_sentence(attention, call->words[0], call_option(call, "aspect"));
    attend(call->desk);
    return attention_settled(attention);
}

static Job *handle_aspect(const Call *call, GError **error)
{
    const char *given = call_option(call, "row");
    int row = word_number(given ?: "", G_MAXINT);
    if (given && !row)
        return (void)FAIL_USAGE(error, "row must be a number from 1"), NULL;
    Attention *attention = call->desk->attention;
    return attention_choose(attention, call->words[0], row - 1, error)
               ? attention_settled(attention)
               : NULL;
}

static Job *handle_edit(const Call *call, GError **error)
{
    Desk *desk = call->desk;
    attend(desk);
    g_free(desk->line_to_edit);
    desk->line_to_edit = attention_edit(desk->attention, error);
    return done_if(desk->line_to_edit);
}

static Job *handle_scrub(const Call *call, GError **error)
{
    attend(call->desk);
    return done_if(attention_scrub(call->desk->attention, call->words[0], error));
}

static Job *handle_hop(const Call *call, GError **error)
{
    Run *run = workbench_find(call->workbench, NULL, error);
    if (!run)
        return NULL;
    json_t *row = json_array_get(attention_rows(call->desk->attention), 0);
    int count = MAX(json_array_size(json_object_get(row, "attention")), 1);
    int shown = call->desk->hop ? MIN(call->desk->hop, count) : count;
    int hop = call->words[0] ? word_number(call->words[0], count) : shown % count + 1;
    if (!hop)
        return (void)FAIL_USAGE(error, "%s has hops 1 to %d", run->name, count), NULL;
    call->desk->hop = hop;
    return job_ready(json_integer(hop), NULL);
}

// clang-format off
static const char *const aspect_choices[] = {"next", "previous", "wider", "narrower", "all", NULL};
static const char *const scrub_choices[] = {"back", "on", "play", "now", NULL};

const Command attention_commands[] = {
    {"explain", {{ARGUMENT_RUNS, "RUNS", .optional = true}, {.kind = ARGUMENT_TEXT, .name = "TEXT"}},
     {ASPECT, SHADING},
     .summary = "Label a sentence, and show what models attend to",
     .details = "Square brackets mark the terms. RUNS are runs and groups, with commas between. It "
                "uses the latest weights of a run that is still training. A model with no attention "
                "shows gradient saliency, and dag-lstm its prior paths too. At the prompt the "
                "sentence needs no quotes.",
     .example = "explain holo-1,memnn-2 \"Nice [place] but the [burgers] were awful!\"",
     .handler = handle_explain, .report = report_explanation, .takes_model = true},
    {"pin", {{ARGUMENT_TEXT, "TEXT", .optional = true}}, {ASPECT},
     .summary = "Keep a sentence in the attention panel",
     .details = "With no text it pins the sentence last typed or explained. Pins outlast a restart.",
     .example = "pin \"The [staff] were lovely\"",
     .handler = handle_pin},
    {"unpin", {{ARGUMENT_TEXT, "TEXT", .optional = true}},
     .summary = "Drop a pinned sentence, or all of them",
     .handler = handle_unpin},
    {"attention", {{ARGUMENT_TEXT, "TEXT", .optional = true}},
     {{"models", .help = "The runs to compare; + adds the selected one, or takes it out"},
      ASPECT, SHADING, {"next", .help = "Step method, hop, parts or weights to its next value"}},
     .summary = "Choose what the Attention view shows",
     .details = "With no text and no option it puts the view back as it was. Its value is the "
                "view's rows.",
     .example = "attention models=holo-1,tensor-2 method=leave-one-out",
     .handler = handle_attention, .screen_only = true},
    {"aspect", {{ARGUMENT_WORD, "WHICH", .choices = aspect_choices}},
     {{"row", .help = "Take up this row's sentence first"}},
     .summary = "Choose the words, or the category, to ask about",
     .details = "It also takes the numbers of words or of a category, such as 2 and 2..3.",
     .example = "aspect 2..3",
     .handler = handle_aspect, .screen_only = true},
    {"edit",
     .summary = "Put the Attention view's sentence in the prompt",
     .handler = handle_edit, .screen_only = true},
    {"scrub", {{ARGUMENT_WORD, "WHERE", .choices = scrub_choices}},
     .summary = "Show attention as it was earlier in training",
     .details = "It takes an epoch, and replays the run in the background to get there.",
     .example = "scrub 0.5",
     .handler = handle_scrub, .screen_only = true},
    {"hop", {{ARGUMENT_WORD, "NUMBER", .optional = true}},
     .summary = "Show that hop in the Train view, or the next",
     .handler = handle_hop, .screen_only = true},
    {0},
};

const Binding attention_keys[] = {
    {"Shift-Right", "aspect next", .help = "Ask about the next word or category", .hint = "aspect"},
    {"Shift-Left", "aspect previous", .help = "Or the one before"},
    {"Shift-Up", "aspect wider", .help = "Add a word to the aspect"},
    {"Shift-Down", "aspect narrower", .help = "Take one off; with none left, show every aspect"},
    {"Alt-m", "attention next=method", .help = "Attention, leave-one-out or integrated gradients", .hint = "method"},
    {"Left", "scrub back", .help = "Go back through training", .hint = "rewind", .idle = true},
    {"Right", "scrub on", .help = "Go on again", .idle = true},
    {"Alt-i", "attention next=parts", .help = "Look inside each hop", .hint = "parts"},
    {"Alt-w", "attention next=weights", .help = "Show the numbers", .hint = "weights"},
    {"Alt-p", "scrub play", .help = "Play the training through, or pause", .hint = "play"},
    {"Alt-e", "edit", .help = "Edit the sentence", .hint = "edit"},
    {"F3", "attention next=hop", .help = "Each hop in turn, or all"},
    {"F9", "attention models=+", .help = "Compare the selected run, or stop doing so", .hint = "compare"},
    {"Alt-0", "attention", .help = "Put the view back as it was"},
    {0},
};
// clang-format on
