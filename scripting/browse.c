#include "scripting/browse.h"

#include "sessions/exported.h"
#include "sessions/figures/report.h"
#include "sessions/group.h"
#include "sessions/query.h"

#include <xxhash.h>

enum { MOST_MARKED = 100 };

static json_t *choose(Workbench *workbench, const char *filter, const char *sort, GError **error)
{
    const GPtrArray *runs = workbench_runs(workbench);
    json_auto_t *summaries = json_array();
    for (guint i = 0; i < runs->len; i++)
        json_array_append(summaries, ((Run *)runs->pdata[i])->summary);
    return query_runs(summaries, filter, sort, error);
}

Job *browse_handle_runs(const Call *call, GError **error)
{
    json_t *chosen = choose(call->workbench, call->words[0], call_option(call, "sort"), error);
    return chosen ? job_ready(chosen, NULL) : NULL;
}

/* ---- The view's rows ---- */

/* Changes when the list may have. Most revisions are only a selection or a point on a curve. */
static uint64_t fingerprint(Workbench *workbench)
{
    const GPtrArray *runs = workbench_runs(workbench);
    uint64_t sum = 0;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        const uint64_t facts[] = {(uintptr_t)run, run->state, g_str_hash(run->name),
                                  g_str_hash(text_at(run->summary, "notes")),
                                  run_is_live(run) ? (uintptr_t)run->summary
                                                   : (uint64_t)run->epoch};
        sum = XXH3_64bits_withSeed(facts, sizeof facts, sum);
    }
    return sum;
}

/* Changes nothing if the filter or the key is wrong. */
static bool arrange(Desk *desk, const char *filter, const char *sort, GError **error)
{
    json_auto_t *chosen = choose(desk->workbench, filter, sort, error);
    if (!chosen)
        return false;
    Listing before = desk->listing;
    desk->listing = (Listing){g_strdup(filter), g_strdup(sort), roster_new(chosen, before.roster),
                              workbench_revision(desk->workbench), fingerprint(desk->workbench)};
    listing_clear(&before);
    return true;
}

const Roster *browse_roster(Desk *desk)
{
    Listing *listing = &desk->listing;
    uint64_t revision = workbench_revision(desk->workbench);
    bool current = listing->roster && (listing->revision == revision ||
                                       listing->fingerprint == fingerprint(desk->workbench));
    listing->revision = revision;
    if (!current && !arrange(desk, listing->filter, listing->sort, NULL))
        arrange(desk, NULL, NULL, NULL); /* they were saved by another version */
    return listing->roster;
}

static int selected_row(Desk *desk)
{
    const Run *run = workbench_selected(desk->workbench);
    return run ? roster_find(browse_roster(desk), run->name) : -1;
}

void browse_move(Desk *desk, int rows)
{
    const Roster *roster = browse_roster(desk);
    if (!roster->rows->len)
        return;
    int from = selected_row(desk), row = CLAMP(from + rows, 0, (int)roster->rows->len - 1);
    if (roster_row(roster, row)->members)
        row += rows < 0 && row > 0 ? -1 : 1;
    Run *run = workbench_find(desk->workbench, roster_row(roster, row)->name, NULL);
    if (run && row != from)
        workbench_select(desk->workbench, run);
}

Job *browse_handle_pick(const Call *call, GError **error)
{
    const char *which = call->words[0];
    bool next = g_str_equal(which, "next"), steps = next || g_str_equal(which, "previous");
    if (steps)
        browse_move(call->desk, next ? 1 : -1);
    Run *run = workbench_find(call->workbench, steps ? NULL : which, error);
    if (run && !steps)
        workbench_select(call->workbench, run);
    return run ? job_ready(json_string(run->name), NULL) : NULL;
}

static Job *show_arranged(Desk *desk, const char *filter, const char *sort, GError **error)
{
    if (!arrange(desk, filter, sort, error))
        return NULL;
    desk->view = VIEW_RUNS;
    if (selected_row(desk) < 0)
        browse_move(desk, 0);
    return job_ready(json_integer(json_array_size(browse_roster(desk)->summaries)), NULL);
}

Job *browse_handle_filter(const Call *call, GError **error)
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

Job *browse_handle_sort(const Call *call, GError **error)
{
    Desk *desk = call->desk;
    const char *key = call->words[0];
    if (!g_strcmp0(key, "next"))
        key = next_key(browse_roster(desk), desk->listing.sort);
    return show_arranged(desk, desk->listing.filter, key, error);
}

/* ---- Several runs at once ---- */

static void add_run(GPtrArray *runs, Run *run)
{
    if (!run->removed && !g_ptr_array_find(runs, run, NULL))
        g_ptr_array_add(runs, run);
}

static bool add_group(Workbench *workbench, const char *group, GPtrArray *runs)
{
    g_autoptr(GPtrArray) members = group_members(workbench, group);
    for (guint i = 0; i < members->len; i++)
        add_run(runs, members->pdata[i]);
    return members->len > 0;
}

static bool add_matching(Workbench *workbench, const char *pattern, GPtrArray *runs)
{
    const GPtrArray *all = workbench_runs(workbench);
    bool found = false;
    for (guint i = 0; i < all->len; i++)
        if (g_pattern_match_simple(pattern, ((Run *)all->pdata[i])->name))
            add_run(runs, all->pdata[i]), found = true;
    return found;
}

static void add_selected(Workbench *workbench, GPtrArray *runs)
{
    Run *run = workbench_selected(workbench);
    if (run && (exported_file(run) || !add_group(workbench, text_at(run->summary, "group"), runs)))
        add_run(runs, run);
}

bool browse_find(Workbench *workbench, const char *names, GPtrArray *runs, GError **error)
{
    bool one_file = exported_is_path(names) && g_file_test(names, G_FILE_TEST_EXISTS);
    g_auto(GStrv) list = g_strsplit(*names ? names : ",", ",", one_file);
    for (char **name = list; *name; name++) {
        g_autoptr(GError) cause = NULL;
        Run *run = exported_find(workbench, *name, &cause);
        if (run)
            add_run(runs, run);
        else if (!add_group(workbench, *name, runs) && !add_matching(workbench, *name, runs))
            return g_propagate_error(error, g_steal_pointer(&cause)), false;
    }
    return true;
}

GPtrArray *browse_charted(Desk *desk)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < desk->marked->len; i++)
        add_run(runs, desk->marked->pdata[i]);
    if (!g_ptr_array_find(runs, workbench_selected(desk->workbench), NULL))
        add_selected(desk->workbench, runs);
    for (guint i = 0; i < runs->len; i++)
        workbench_load(desk->workbench, runs->pdata[i]);
    return runs;
}

Job *browse_handle_mark(const Call *call, GError **error)
{
    GPtrArray *marked = call->desk->marked;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    if (!call->words[0])
        add_selected(call->workbench, runs);
    else if (!browse_find(call->workbench, call->words[0], runs, error))
        return NULL;
    if (runs->len > MOST_MARKED)
        return (void)FAIL_USAGE(error, "that is %u runs; mark at most %d at once", runs->len,
                                MOST_MARKED),
               NULL;
    guint before = marked->len;
    for (guint i = 0; i < runs->len; i++)
        add_run(marked, runs->pdata[i]);
    for (guint i = 0, all_were = marked->len == before; all_were && i < runs->len; i++)
        g_ptr_array_remove(marked, runs->pdata[i]);
    call->desk->view = VIEW_RUNS;
    return job_ready(json_integer(marked->len), NULL);
}

Job *browse_handle_unmark(const Call *call, G_GNUC_UNUSED GError **error)
{
    g_ptr_array_set_size(call->desk->marked, 0);
    return job_ready(json_true(), NULL);
}
