/* Commands that browse a model's mistakes. */
#include "scripting/commands/areas.h"

#include "datasets/marks.h"
#include "scripting/talk/talk.h"
#include "sessions/attention.h"
#include "sessions/figures/report.h"
#include "sessions/figures/report_errors.h"

static void turn_to_errors(Job *job, void *data)
{
    Desk *desk = data;
    if (job_value(job) && desk->has_screen)
        desk->view = VIEW_ERRORS;
}

static Job *handle_errors(const Call *call, GError **error)
{
    const char *asked = call_option(call, "rows") ?: "10";
    guint64 rows = G_MAXINT;
    if (!g_str_equal(asked, "all") && !g_ascii_string_to_unsigned(asked, 10, 0, rows, &rows, NULL))
        return (void)FAIL_USAGE(error, "rows must be a whole number, or all"), NULL;
    ErrorsQuery query = {call_option(call, "on"),
                         call->settings,
                         call->options,
                         call_option(call, "gold"),
                         call_option(call, "predicted"),
                         rows,
                         talk_is_showing(call->desk->talk)};
    Job *job = browser_open(call->desk->errors, call->run, query, error);
    if (job)
        job_then(job, turn_to_errors, call->desk);
    return job;
}

static const char *const slice_choices[] = {"opposite", NULL};

static Job *handle_slice(const Call *call, GError **error)
{
    Browser *browser = call->desk->errors;
    json_auto_t *options = json_copy(call->options);
    if (call->words[0])
        json_object_set_new(options, "opposite",
                            json_boolean(!json_object_get(browser->slice, "opposite")));
    if (!browser_slice(browser, options, error))
        return NULL;
    call->desk->view = VIEW_ERRORS;
    return done_if(true);
}

/* ---- cell ---- */

static bool read_place(const char *text, int labels, ConfusionCell *cell)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    if (g_strv_length(parts) != 2)
        return false;
    int row = word_number(parts[0], MAX(labels, 1)), column = word_number(parts[1], MAX(labels, 1));
    *cell = (ConfusionCell){row - 1, column - 1, 0};
    return row && column;
}

/* From no cell in particular, any way leads to the first. */
static ConfusionCell shifted(const Browser *browser, int down, int right)
{
    ConfusionCell cell = browser->cell;
    int last = review_model(browser->review)->label_count - 1;
    return (ConfusionCell){cell.gold == ANY_LABEL ? 0 : CLAMP(cell.gold + down, 0, last),
                           cell.predicted == ANY_LABEL ? 0 : CLAMP(cell.predicted + right, 0, last),
                           0};
}

static ConfusionCell stepped(const Browser *browser, int by)
{
    const GArray *cells = browser->review->cells;
    int count = cells->len, index = MAX(browser_cell_index(browser), 0);
    return g_array_index(cells, ConfusionCell, (index + by + count) % count);
}

static bool read_way(const Browser *browser, const char *way, ConfusionCell *cell)
{
    int step = word_step(way);
    int down = g_str_equal(way, "down") - g_str_equal(way, "up");
    int right = g_str_equal(way, "right") - g_str_equal(way, "left");
    if (browser->review && (step || down || right))
        *cell = step ? stepped(browser, step) : shifted(browser, down, right);
    return step || down || right || g_str_equal(way, "all");
}

/* Any other view's matrix is of the whole of dev. */
static Job *handle_cell(const Call *call, GError **error)
{
    Browser *browser = call->desk->errors;
    const Run *run = workbench_find(call->workbench, NULL, error);
    if (!run)
        return NULL;
    bool here = call->desk->view == VIEW_ERRORS;
    int labels = here && browser->review
                     ? review_model(browser->review)->label_count
                     : (int)json_array_size(json_object_get(run->scores, "labels"));
    ConfusionCell cell = EVERY_MISTAKE;
    if (!read_way(browser, call->words[0], &cell) && !read_place(call->words[0], labels, &cell))
        return (void)FAIL_USAGE(error, "%s is no cell; `help cell` names them", call->words[0]),
               NULL;
    if (!here)
        browser_reset(browser);
    browser_choose(browser, cell);
    call->desk->view = VIEW_ERRORS;
    return done_if(true);
}

/* ---- example ---- */

static char *typed_text(const Desk *desk, const Example *example)
{
    return marks_write(example, review_model(desk->errors->review)->settings->task);
}

static const char *category_of(const Example *example)
{
    return example->end ? NULL : example->aspect;
}

static bool edit_example(Desk *desk, const Example *example, GError **error)
{
    g_autofree char *text = typed_text(desk, example);
    attention_set_sentence(desk->attention, text, category_of(example));
    g_free(desk->line_to_edit);
    desk->line_to_edit = attention_edit(desk->attention, error);
    desk->errors->editing = desk->line_to_edit ? g_intern_string(example->label) : NULL;
    desk->view = VIEW_ERRORS;
    return desk->line_to_edit;
}

static bool pin_example(Desk *desk, const Example *example, GError **error)
{
    if (desk->errors->editing)
        return workbench_pin(desk->workbench, NULL, NULL, error);
    g_autofree char *text = typed_text(desk, example);
    return workbench_pin(desk->workbench, text, category_of(example), error);
}

static void close_example(Desk *desk)
{
    if (!desk->errors->editing) {
        desk->view = VIEW_TRAIN;
        return;
    }
    desk->errors->editing = NULL;
    g_free(desk->line_to_edit);
    desk->line_to_edit = g_strdup("");
}

static bool slice_by_aspect(Desk *desk, const Example *example, GError **error)
{
    if (!example->aspect)
        return FAIL(error, "a whole message has no aspect");
    g_autofree char *pattern = g_strdelimit(g_strdup(example->aspect), ",*", '?');
    bool again = g_str_equal(text_at(desk->errors->slice, "aspect"), pattern);
    json_auto_t *options = json_pack("{ss}", "aspect", again ? "" : pattern);
    return browser_slice(desk->errors, options, error);
}

static Job *handle_example(const Call *call, GError **error)
{
    Browser *browser = call->desk->errors;
    const char *what = call->words[0];
    int step = word_step(what), number = word_number(what, G_MAXINT);
    if (step || number) {
        browser_move(browser, step ?: number - 1 - browser->cursor);
        return done_if(true);
    }
    if (g_str_equal(what, "close"))
        return close_example(call->desk), done_if(true);
    __typeof__(pin_example) *act = g_str_equal(what, "edit")     ? edit_example
                                   : g_str_equal(what, "pin")    ? pin_example
                                   : g_str_equal(what, "aspect") ? slice_by_aspect
                                                                 : NULL;
    const Example *example = browser_example(browser);
    if (!act)
        (void)FAIL_USAGE(error, "%s is not next, previous, a number, edit, close, pin or aspect",
                         what);
    else if (!example)
        (void)FAIL(error, "the Errors view shows no example");
    return done_if(act && example && act(call->desk, example, error));
}

// clang-format off
#define SLICE \
    {"word", .help = "Texts with this word or phrase; or any of a list, with commas between"}, \
    {"aspect", .help = "These aspects, with commas between; * stands for any letters"}, \
    {"length", .help = "Texts of this many words, such as 5..20, ..8 or 30.."}, \
    {"opposite", true, .help = "Texts in which one aspect is positive and another negative"}

const Command errors_commands[] = {
    {"errors", {RUN},
     {{"on", .help = "A labelled file, or a data set's name for its test file; by default, dev"},
      {"gold", .help = "Mistakes on this label; with predicted=, that cell of the matrix"},
      {"predicted", .help = "Mistakes that gave this label"},
      SLICE,
      {"rows", .help = "How many examples to give, or all; by default 10"}},
     .takes = TAKES_READING_SETTINGS,
     .summary = "List a run's mistakes, the most confident first",
     .details = "Each comes with its attention, under the scores of the whole and of the slice "
                "asked for. In the workbench it opens the Errors view.",
     .example = "errors gold=negative predicted=positive word=not",
     .handler = handle_errors, .report = report_errors, .takes_model = true},
    {"slice", {{ARGUMENT_CHOICE, "opposite", .optional = true, .choices = slice_choices}}, {SLICE},
     .summary = "Narrow the Errors view, or show all again",
     .details = "What is not named stays as it was, and an empty value drops that part. "
                "`slice opposite` turns that one on or off.",
     .example = "slice word=but length=..12",
     .handler = handle_slice, .screen_only = true},
    {"cell", {{.kind = ARGUMENT_WORD, .name = "WHICH"}},
     .summary = "Choose the confusion cell that the Errors view lists",
     .details = "WHICH is a row and a column, counted from 1; up, down, left or right; next or "
                "previous, which pass over empty cells; or all, for every mistake.",
     .example = "cell 1,3",
     .handler = handle_cell, .screen_only = true},
    {"example", {{.kind = ARGUMENT_WORD, .name = "WHAT"}},
     .summary = "Choose an example in the Errors view, or act on it",
     .details = "WHAT is next, previous or a number; edit, which puts it in the prompt; close, "
                "which ends that; pin; or aspect, which narrows the view to its aspect, or stops "
                "doing so.",
     .example = "example edit",
     .handler = handle_example, .screen_only = true},
    {0},
};

const Binding errors_keys[] = {
    {"Left", "cell previous", "The previous cell that has examples", .idle = true},
    {"Right", "cell next", "The next one", "cell", .idle = true},
    {"Up", "example previous", "The previous example; Ctrl-P goes back in the history", .idle = true},
    {"Down", "example next", "The next example", .idle = true},
    {"Enter", "example edit", "Edit it, and watch the answer change", "edit", .idle = true},
    {"Esc", "example close", .help = "Stop editing; or else, back to the first view"},
    {"F4", "example pin", .help = "Pin it, as edited", .hint = "pin"},
    {"Alt-o", "slice opposite", .help = "Only texts with opposite labels, or not", .hint = "opposite"},
    {"Alt-a", "example aspect", .help = "Only this example's aspect, or not", .hint = "aspect"},
    {"Alt-0", "slice", .help = "The whole again"},
    {"Shift-Up", "cell up", .help = "The cell above"},
    {"Shift-Down", "cell down", .help = "The cell below"},
    {"Shift-Left", "cell left", .help = "The cell to the left"},
    {"Shift-Right", "cell right", .help = "The cell to the right"},
    {0},
};
// clang-format on
