/* The list of runs, kept in step with a workspace that other processes change too. Nothing tells of
 * a change over NFS, so this looks: at the runs folder, and at each run that is live elsewhere. */
#include "sessions/fields.h"
#include "sessions/group.h"
#include "sessions/state.h"
#include "sessions/sweep.h"
#include "sessions/workspace/index.h"

/* The index is written again once a listing has had to read this many runs without it. */
enum { WORTH_INDEXING = 32 };

void workbench_add_run(Workbench *workbench, Run *run)
{
    /* The name can be known already only if its folder has been deleted since. */
    Run *before = g_hash_table_lookup(workbench->by_name, run->name);
    if (before)
        workbench_forget_run(workbench, before);
    g_hash_table_replace(workbench->by_name, run->name, run);
    g_ptr_array_add(workbench->runs, run);
    g_ptr_array_add(workbench->owned, run);
    workbench->listed = STAMP_UNSURE;
    workbench->revision++;
}

void workbench_forget_run(Workbench *workbench, Run *run)
{
    GPtrArray *runs = workbench->runs;
    if (g_ptr_array_remove(runs, run))
        g_hash_table_remove(workbench->by_name, run->name);
    g_ptr_array_remove(workbench->elsewhere, run);
    run->removed = true;
    workbench->revision++;
    if (workbench->asked == run)
        workbench->asked = NULL;
    Run *before = run->link->selected_before;
    if (!before || before->removed)
        before = workbench->watched && runs->len ? runs->pdata[runs->len - 1] : NULL;
    if (workbench->selected == run)
        workbench_select(workbench, before);
    if (!run->job)
        run_shed(run);
}

/* The run of that name as it is now. If it has no folder, the error is one that is_missing(). */
static Run *fetch_run(Workbench *workbench, const char *name, Depth depth, GError **error)
{
    Run *known = g_hash_table_lookup(workbench->by_name, name);
    Run *run = known ?: run_new(workbench, name);
    g_autoptr(GError) cause = NULL;
    if (run_refresh(run, depth, &cause)) {
        if (!known)
            workbench_add_run(workbench, run);
        if (run_is_elsewhere(run) && !g_ptr_array_find(workbench->elsewhere, run, NULL))
            g_ptr_array_add(workbench->elsewhere, run);
        return run;
    }
    g_autofree char *folder = run_file(run, NULL);
    if (is_missing(cause) && g_file_test(folder, G_FILE_TEST_IS_DIR))
        (void)FAIL(error, "%s is damaged: it has no " RUN_RECORD, folder);
    else
        g_propagate_error(error, g_steal_pointer(&cause));
    if (known)
        workbench_forget_run(workbench, run);
    else
        run_free(run);
    return NULL;
}

static void look_at(Workbench *workbench, const char *name, Depth depth)
{
    g_autoptr(GError) error = NULL;
    if (!fetch_run(workbench, name, depth, &error) && !is_missing(error))
        workbench_complain(workbench, error);
}

/* ---- Listing ---- */

/* Adds the runs that are new here, and have not changed since the index was written. */
static void take_from_index(Workbench *workbench)
{
    json_auto_t *rows = index_read(workbench->workspace);
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        const char *name = text_at(row, "run");
        Stamp stamp = json_integer_value(json_object_get(row, "stamp"));
        if (stamp <= STAMP_MISSING || g_hash_table_contains(workbench->by_name, name) ||
            stamp != stamp_of_run(workbench->workspace, name, false))
            continue;
        json_object_del(row, "stamp");
        Run *run = run_new(workbench, name);
        if (run_adopt_brief(run, json_incref(row), stamp))
            workbench_add_run(workbench, run);
        else
            run_free(run);
    }
}

static void write_index(const Workbench *workbench)
{
    json_auto_t *rows = json_array();
    for (guint i = 0; i < workbench->runs->len; i++) {
        const Run *run = workbench->runs->pdata[i];
        if (run_is_live(run) || run->link->stamp <= STAMP_MISSING)
            continue;
        json_t *row = index_brief(run->summary);
        json_object_set_new(row, "stamp", json_integer(run->link->stamp));
        json_array_append_new(rows, row);
    }
    index_write(workbench->workspace, rows);
}

static int earlier_start(const void *a, const void *b)
{
    const Run *left = *(Run *const *)a, *right = *(Run *const *)b;
    return strcmp(text_at(left->summary, "started"), text_at(right->summary, "started"))
               ?: strcmp(left->name, right->name);
}

static void list_runs(Workbench *workbench)
{
    GPtrArray *runs = workbench->runs;
    Stamp stamp = stamp_of_file(workbench->workspace->runs, true);
    for (guint i = runs->len; i-- > 0;)
        look_at(workbench, ((Run *)runs->pdata[i])->name, READ_BRIEF);
    g_auto(GStrv) names = workspace_run_names(workbench->workspace);
    if (g_strv_length(names) >= runs->len + WORTH_INDEXING)
        take_from_index(workbench);
    guint known = runs->len, live = workbench->elsewhere->len;
    for (char **name = names; *name; name++)
        if (!g_hash_table_contains(workbench->by_name, *name))
            look_at(workbench, *name, READ_BRIEF);
    g_ptr_array_sort(runs, earlier_start);
    if (runs->len - known >= workbench->elsewhere->len - live + WORTH_INDEXING)
        write_index(workbench);
    workbench->listed = stamp;
}

void runs_follow(Workbench *workbench)
{
    Stamp stamp = stamp_of_file(workbench->workspace->runs, true);
    if (stamp != workbench->listed || stamp == STAMP_UNSURE)
        list_runs(workbench);
    GPtrArray *elsewhere = workbench->elsewhere;
    for (guint i = elsewhere->len; i-- > 0;) {
        Run *run = elsewhere->pdata[i];
        look_at(workbench, run->name, READ_WHOLE);
        if (!run_is_elsewhere(run))
            g_ptr_array_remove(elsewhere, run);
    }
}

const GPtrArray *workbench_runs(Workbench *workbench)
{
    if (!workbench->watched) /* else the clock keeps it up to date */
        runs_follow(workbench);
    return workbench->runs;
}

/* ---- One run ---- */

void workbench_load(Workbench *workbench, Run *run)
{
    g_autoptr(GError) error = NULL;
    if (run->link->charted || run->link->file || run->job || run->removed)
        return;
    if (!run_refresh(run, READ_WHOLE, &error))
        workbench_complain(workbench, error);
    run_read_curves(run);
}

bool runs_refuse_name(Workbench *workbench, const char *name, GError **error)
{
    g_autoptr(GPtrArray) members = group_members(workbench, name);
    if (members->len > 0)
        return FAIL(error, "%s is a group; name one of its runs, such as %s", name,
                    ((Run *)members->pdata[0])->name);
    if (sweep_exists(workbench, name))
        return FAIL(error, "%s is a sweep; `show %s` names the runs that it has kept", name, name);
    g_auto(GStrv) names = workspace_run_names(workbench->workspace);
    const char *nearest = nearest_name(name, (const char *const *)names);
    if (nearest && strcmp(nearest, name) != 0)
        return FAIL(error, "no run is named %s; did you mean %s?", name, nearest);
    return FAIL(error, "no run is named %s; `runs` lists them", name);
}

static Run *find_guest(const Workbench *workbench, const char *name)
{
    for (guint i = 0; i < workbench->guests->len; i++)
        if (g_str_equal(((Run *)workbench->guests->pdata[i])->name, name))
            return workbench->guests->pdata[i];
    return NULL;
}

Run *workbench_find(Workbench *workbench, const char *name, GError **error)
{
    if (!name && !workbench->selected) {
        (void)FAIL_USAGE(error, "no run is selected; name one, or start one with train");
        return NULL;
    }
    if (!name && workbench->selected->link->file)
        return workbench->selected;
    name = name ?: workbench->selected->name;
    g_autoptr(GError) cause = NULL;
    Run *run =
        workspace_check_name(name, NULL) ? fetch_run(workbench, name, READ_WHOLE, &cause) : NULL;
    if (cause && !is_missing(cause))
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!run && !(run = find_guest(workbench, name)) && error)
        runs_refuse_name(workbench, name, error);
    return run;
}
