#include "scripting/browse.h"

#include "sessions/exported.h"
#include "sessions/fields.h"
#include "sessions/group.h"
#include "sessions/query.h"

#include <xxhash.h>

json_t *browse_choose(Workbench *workbench, const char *filter, const char *sort, GError **error)
{
    const GPtrArray *runs = workbench_runs(workbench);
    json_auto_t *summaries = json_array();
    for (guint i = 0; i < runs->len; i++)
        json_array_append(summaries, ((Run *)runs->pdata[i])->summary);
    return query_runs(summaries, filter, sort, error);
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

bool browse_arrange(Desk *desk, const char *filter, const char *sort, GError **error)
{
    json_auto_t *chosen = browse_choose(desk->workbench, filter, sort, error);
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
    if (!current && !browse_arrange(desk, listing->filter, listing->sort, NULL))
        browse_arrange(desk, NULL, NULL, NULL); /* they were saved by another version */
    return listing->roster;
}

int browse_selected_row(Desk *desk)
{
    const Run *run = workbench_selected(desk->workbench);
    return run ? roster_find(browse_roster(desk), run->name) : -1;
}

void browse_move(Desk *desk, int rows)
{
    const Roster *roster = browse_roster(desk);
    if (!roster->rows->len)
        return;
    int from = browse_selected_row(desk), row = CLAMP(from + rows, 0, (int)roster->rows->len - 1);
    if (roster_row(roster, row)->members)
        row += rows < 0 && row > 0 ? -1 : 1;
    Run *run = workbench_find(desk->workbench, roster_row(roster, row)->name, NULL);
    if (run && row != from)
        workbench_select(desk->workbench, run);
}

/* ---- Several runs at once ---- */

void browse_add(GPtrArray *runs, Run *run)
{
    if (!run->removed && !g_ptr_array_find(runs, run, NULL))
        g_ptr_array_add(runs, run);
}

static bool add_group(Workbench *workbench, const char *group, GPtrArray *runs)
{
    g_autoptr(GPtrArray) members = group_members(workbench, group);
    for (guint i = 0; i < members->len; i++)
        browse_add(runs, members->pdata[i]);
    return members->len > 0;
}

static bool add_matching(Workbench *workbench, const char *pattern, GPtrArray *runs)
{
    const GPtrArray *all = workbench_runs(workbench);
    bool found = false;
    for (guint i = 0; i < all->len; i++)
        if (g_pattern_match_simple(pattern, ((Run *)all->pdata[i])->name))
            browse_add(runs, all->pdata[i]), found = true;
    return found;
}

void browse_add_selected(Workbench *workbench, GPtrArray *runs)
{
    Run *run = workbench_selected(workbench);
    if (run && (exported_file(run) || !add_group(workbench, text_at(run->summary, "group"), runs)))
        browse_add(runs, run);
}

bool browse_find(Workbench *workbench, const char *names, GPtrArray *runs, GError **error)
{
    bool one_file = exported_is_path(names) && g_file_test(names, G_FILE_TEST_EXISTS);
    g_auto(GStrv) list = g_strsplit(*names ? names : ",", ",", one_file);
    for (char **name = list; *name; name++) {
        g_autoptr(GError) cause = NULL;
        Run *run = exported_find(workbench, *name, &cause);
        if (run)
            browse_add(runs, run);
        else if (!add_group(workbench, *name, runs) && !add_matching(workbench, *name, runs))
            return g_propagate_error(error, g_steal_pointer(&cause)), false;
    }
    return true;
}

GPtrArray *browse_charted(Desk *desk)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < desk->marked->len; i++)
        browse_add(runs, desk->marked->pdata[i]);
    if (!g_ptr_array_find(runs, workbench_selected(desk->workbench), NULL))
        browse_add_selected(desk->workbench, runs);
    for (guint i = 0; i < runs->len; i++)
        workbench_load(desk->workbench, runs->pdata[i]);
    return runs;
}
