/* The `export` command: works out what is to be written, and for attention, of what. */
#include "scripting/commands/areas.h"

#include "scripting/lens.h"
#include "scripting/shading.h"
#include "sessions/export.h"
#include "sessions/figures/report.h"

/* The first of these options that the call has, or NULL. */
static const char *first_given(const Call *call, const char *const *names)
{
    while (*names && !json_object_get(call->options, *names))
        names++;
    return *names;
}

static const char *const asking_options[] = {"text", "aspect", "method", NULL};
static const char *const showing_options[] = {"hop", "parts", "weights", "theme", NULL};
static const char *const chart_options[] = {"smooth", "scale", "zoom", NULL};

static const char *attention_option(const Call *call)
{
    return first_given(call, asking_options) ?: first_given(call, showing_options);
}

/* `what` as given; or else attention, if an option implies it or it is on screen and fits. */
static const char *what_is_meant(const Call *call, GError **error)
{
    const char *what = call_option(call, "what"), *path = call->words[0];
    bool in_view = call->desk->view == VIEW_ATTENTION && call->run &&
                   !first_given(call, chart_options) && export_what(path, EXPORT_ATTENTION, NULL);
    if (!what && (in_view || attention_option(call)))
        what = EXPORT_ATTENTION;
    return export_what(path, what, error);
}

/* Paper is white, so only the safe colours carry over from the screen. */
static bool read_theme(const Call *call, Theme *theme, GError **error)
{
    ThemeChoice choice =
        theme_resolve(call->desk->theme, THEME_LIGHT) & THEME_SAFE ? CHOICE_SAFE : CHOICE_AUTO;
    if (call_option(call, "theme") && !theme_parse(call_option(call, "theme"), &choice, error))
        return false;
    *theme = theme_resolve(choice, THEME_LIGHT);
    return true;
}

/* Of text=, or else of the view's sentence. */
static Job *start_explaining(const Call *call, const Export *export, Method method, GError **error)
{
    const Attention *view = call->desk->attention;
    const char *text = call_option(call, "text"), *aspect = call_option(call, "aspect");
    if (!text && !view->sentence)
        return (void)FAIL_USAGE(error, "give the sentence, as in text=\"Nice [place]\""), NULL;
    if (!text) {
        text = json_string_value(json_object_get(view->sentence, "text"));
        aspect = aspect ?: json_string_value(json_object_get(view->sentence, "aspect"));
    }
    return workbench_explain(call->workbench, export->runs, text, aspect,
                             (Inquiry){method, export->options.parts});
}

/* Whatever the call leaves out is as in the view. */
static Job *export_attention(const Call *call, Export export, GError **error)
{
    Attention *view = call->desk->attention;
    bool viewed = call->desk->has_screen && call->run;
    g_autoptr(GPtrArray) shown = attention_runs(view);
    export.runs = viewed ? shown : call->runs;
    export.options = view->options;
    if (view->options.hop == FITTING_HOPS && (!viewed || view->cramped))
        export.options.hop = LAST_HOP;
    Method method = view->method;
    if (!shading_parse(call, &method, &export.options, error) ||
        !read_theme(call, &export.theme, error))
        return NULL;
    if (export.options.hop == FITTING_HOPS)
        export.options.hop = EVERY_HOP;
    g_autoptr(Job) explained = export.explained =
        viewed && !first_given(call, asking_options)
            ? attention_settled(view)
            : start_explaining(call, &export, method, error);
    return explained ? export_start(call->workbench, export) : NULL;
}

static Job *handle_export(const Call *call, GError **error)
{
    Export export = {call->runs, call->words[0], what_is_meant(call, error),
                     .lens = call->desk->lens};
    if (!export.what)
        return NULL;
    bool attention = g_str_equal(export.what, EXPORT_ATTENTION);
    const char *stray = attention ? first_given(call, chart_options) : attention_option(call);
    if (stray)
        return (void)FAIL_USAGE(error, "%s= does not go with what=%s", stray, export.what), NULL;
    if (attention)
        return export_attention(call, export, error);
    double whole = 1;
    for (guint i = 0; i < call->runs->len; i++)
        whole = MAX(whole, ((Run *)call->runs->pdata[i])->epoch);
    return lens_adjust(&export.lens, call, whole, error) ? export_start(call->workbench, export)
                                                         : NULL;
}

// clang-format off
const Command export_commands[] = {
    {"export", {{ARGUMENT_RUNS, "RUNS", .optional = true}, {.kind = ARGUMENT_FILE, .name = "FILE"}},
     {{"what", .help = "For .svg: curves, loss, score, confusion or attention. For .md, .tex and .csv: "
                       "results or labels; .tex also attention, and .csv is otherwise metrics"},
      SMOOTH, SCALE, ZOOM,
      {"text", .help = "The sentence whose attention to write, with its terms in brackets"},
      ASPECT, SHADING,
      {"theme", .help = "For attention: light, dark, safe-light or safe-dark"}},
     .summary = "Write a model, metrics, a figure or a table",
     .details = "FILE ends in .safetensors, .csv, .svg, .html, .md or .tex, or is a folder/ for "
                "TensorBoard. RUNS are runs, groups or patterns such as holo-*, with commas between. "
                "In the Attention view, .svg, .html and .tex hold what is on screen.",
     .example = "export holo-1,memnn-2 results.tex",
     .handler = handle_export, .report = report_export, .takes_model = true},
    {0},
};
// clang-format on
