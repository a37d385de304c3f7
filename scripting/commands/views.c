/* Commands that change what the screen shows. */
#include "scripting/commands/areas.h"

#include "scripting/browse.h"
#include "scripting/lens.h"
#include "scripting/views.h"
#include "sessions/figures/report.h"

enum { MOST_MARKED = 100 };

static Job *handle_view(const Call *call, G_GNUC_UNUSED GError **error)
{
    View now = call->desk->view, next = names_index(view_choices, call->words[0]);
    if (next >= VIEW_COUNT) /* the round of views leaves out the help */
        next = (now + (next == VIEW_COUNT ? 1 : VIEW_HELP - 1)) % VIEW_HELP;
    call->desk->view = next == VIEW_HELP && now == VIEW_HELP ? VIEW_TRAIN : next;
    return job_ready(json_string(view_choices[call->desk->view]), NULL);
}

static Job *handle_scroll(const Call *call, G_GNUC_UNUSED GError **error)
{
    call->desk->pages += g_str_equal(call->words[0], "down") ? 1 : -1;
    return done_if(true);
}

static Job *handle_theme(const Call *call, GError **error)
{
    ThemeChoice *theme = &call->desk->theme;
    if (call->words[0] && !(theme_parse(call->words[0], theme, error) &&
                            theme_remember(workbench_folder(call->workbench), *theme, error)))
        return NULL;
    return job_ready(json_string(theme_names[*theme]), NULL);
}

/* ---- Charts ---- */

/* The last epoch of the charts on screen. */
static double whole_extent(Desk *desk)
{
    g_autoptr(GPtrArray) runs = browse_charted(desk);
    double most = 1;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (desk->view == VIEW_RUNS || run == workbench_selected(desk->workbench))
            most = fmax(most, chart_extent(run));
    }
    return most;
}

static Job *handle_chart(const Call *call, GError **error)
{
    Lens lens = json_object_size(call->options) ? call->desk->lens : (Lens){0};
    if (!lens_adjust(&lens, call, whole_extent(call->desk), error))
        return NULL;
    call->desk->lens = lens;
    return job_ready(lens_to_json(&lens), NULL);
}

/* ---- The Runs view ---- */

static Job *handle_pick(const Call *call, GError **error)
{
    const char *which = call->words[0];
    int step = word_step(which);
    if (step)
        browse_move(call->desk, step);
    Run *run = workbench_find(call->workbench, step ? NULL : which, error);
    if (run && !step)
        workbench_select(call->workbench, run);
    return run ? job_ready(json_string(run->name), NULL) : NULL;
}

static Job *show_arranged(Desk *desk, const char *filter, const char *sort, GError **error)
{
    if (!browse_arrange(desk, filter, sort, error))
        return NULL;
    desk->view = VIEW_RUNS;
    if (browse_selected_row(desk) < 0)
        browse_move(desk, 0);
    return job_ready(json_integer(json_array_size(browse_roster(desk)->summaries)), NULL);
}

static Job *handle_filter(const Call *call, GError **error)
{
    return show_arranged(call->desk, call->words[0], call->desk->listing.sort, error);
}

/* After the last column comes the usual order again. */
static const char *next_key(const Roster *roster, const char *now)
{
    int column = 0;
    while (now && roster_key(roster, column))
        if (g_str_equal(roster_key(roster, column++), now + (*now == '-')))
            break;
    return roster_key(roster, column);
}

static Job *handle_sort(const Call *call, GError **error)
{
    Desk *desk = call->desk;
    const char *key = call->words[0];
    if (!g_strcmp0(key, "next"))
        key = next_key(browse_roster(desk), desk->listing.sort);
    return show_arranged(desk, desk->listing.filter, key, error);
}

static Job *handle_mark(const Call *call, GError **error)
{
    GPtrArray *marked = call->desk->marked;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    if (!call->words[0])
        browse_add_selected(call->workbench, runs);
    else if (!browse_find(call->workbench, call->words[0], runs, error))
        return NULL;
    if (runs->len > MOST_MARKED)
        return (void)FAIL_USAGE(error, "that is %u runs; mark at most %d at once", runs->len,
                                MOST_MARKED),
               NULL;
    guint before = marked->len;
    for (guint i = 0; i < runs->len; i++)
        browse_add(marked, runs->pdata[i]);
    for (guint i = 0, all_were = marked->len == before; all_were && i < runs->len; i++)
        g_ptr_array_remove(marked, runs->pdata[i]);
    call->desk->view = VIEW_RUNS;
    return job_ready(json_integer(marked->len), NULL);
}

static Job *handle_unmark(const Call *call, G_GNUC_UNUSED GError **error)
{
    g_ptr_array_set_size(call->desk->marked, 0);
    return done_if(true);
}

// clang-format off
static const char *const scroll_choices[] = {"down", "up", NULL};

const Command views_commands[] = {
    {"view", {{ARGUMENT_CHOICE, "VIEW", .choices = view_choices}},
     .summary = "Go to a view",
     .handler = handle_view, .screen_only = true},
    {"pick", {{.kind = ARGUMENT_WORD, .name = "WHICH"}},
     .summary = "Select the next or previous run, or one by name",
     .example = "pick next",
     .handler = handle_pick, .screen_only = true},
    {"filter", {FILTER},
     .summary = "Narrow the Runs view, or show all again",
     .details = "The filter is as for runs.",
     .example = "filter model=holo dev>70",
     .handler = handle_filter, .screen_only = true},
    {"sort", {{ARGUMENT_KEY, "KEY", .optional = true}},
     .summary = "Order the Runs view by a column or a setting",
     .details = "Scores go from the highest and all else from the lowest; -KEY reverses that. With "
                "no key, the oldest run is first.",
     .example = "sort dev",
     .handler = handle_sort, .screen_only = true},
    {"mark", {{ARGUMENT_NAMES, "RUNS", .optional = true}},
     .summary = "Overlay runs' curves, or stop if they are",
     .details = "RUNS are runs and groups, with commas between; by default the selected run, with "
                "its group.",
     .example = "mark holo-1,tensor-2",
     .handler = handle_mark, .screen_only = true},
    {"unmark",
     .summary = "Overlay no runs",
     .handler = handle_unmark, .screen_only = true},
    {"chart", .options =
     {SMOOTH, SCALE, ZOOM, {"cursor", .help = "The epoch to read values at; or left, right or off"}},
     .summary = "Smooth, scale, zoom or read the charts",
     .details = "With no option it puts them back as they were.",
     .example = "chart smooth=0.5 zoom=2..8",
     .handler = handle_chart, .screen_only = true},
    {"scroll", {{ARGUMENT_CHOICE, "WAY", .choices = scroll_choices}},
     .summary = "Scroll by a page",
     .handler = handle_scroll, .screen_only = true},
    {"theme", {{ARGUMENT_CHOICE, "THEME", .optional = true, .choices = theme_names}},
     .summary = "Choose the colours, or say which they are",
     .details = "auto takes dark or light from the terminal, and so does safe, which is for "
                "colour-blind readers. dark, light, safe-dark and safe-light paint their own "
                "ground. The workspace remembers the choice; DYMEM_THEME overrides it at the start.",
     .example = "theme light",
     .handler = handle_theme, .report = report_message},
    {0},
};
// clang-format on
