/* Looking after saved runs: their names, their notes, and their removal. */
#include "sessions/group.h"
#include "sessions/state.h"
#include "sessions/sweep.h"

bool workbench_rename(Workbench *workbench, Run *run, const char *name, GError **error)
{
    if (!workspace_check_name(name, error) || !group_check_name(workbench, name, error))
        return false;
    if (run_is_live(run))
        return run_refuse(run, "rename", error);
    if (run->link->shelf)
        return FAIL(error, "%s has its name from the talk's deck", run->name);
    g_autoptr(Lease) lease = lease_take(workbench->workspace, run->name, error);
    if (!lease || !lease_rename(lease, name, error))
        return false;
    g_clear_pointer(&lease, lease_free);
    Run *gone = g_hash_table_lookup(workbench->by_name, name);
    if (gone && gone != run)
        workbench_forget_run(workbench, gone);
    g_hash_table_remove(workbench->by_name, run->name);
    char *own = g_strdup(name);
    g_free(run->name);
    run->name = own;
    g_hash_table_replace(workbench->by_name, run->name, run);
    run->link->stamp = STAMP_UNSURE;
    return run_refresh(run, READ_WHOLE, error);
}

bool workbench_annotate(Workbench *workbench, Run *run, const char *notes, GError **error)
{
    json_auto_t *file = json_pack("{ss}", "notes", notes ?: "");
    if (!file)
        return FAIL_USAGE(error, "a note must be UTF-8 text");
    g_autofree char *path = run_file(run, RUN_NOTES);
    if (!store_json(path, file, error))
        return false;
    run_read_notes(run);
    workspace_touch(workbench->workspace);
    workbench->revision++;
    return true;
}

/* Adds the runs that a name stands for, and after them a sweep, to the keys of `doomed`. A damaged
 * run has only its folder to be known by. */
static bool gather(Workbench *workbench, const char *name, json_t *doomed, GError **error)
{
    g_autofree char *folder = workspace_run_file(workbench->workspace, name, NULL);
    if (workspace_check_name(name, NULL) && g_file_test(folder, G_FILE_TEST_IS_DIR))
        return json_object_set(doomed, name, json_null()) == 0;
    if (sweep_exists(workbench, name)) {
        sweep_kept_runs(workbench, name, doomed);
        return json_object_set(doomed, name, json_true()) == 0 &&
               sweep_check_idle(workbench, name, error);
    }
    g_autoptr(GPtrArray) members = group_members(workbench, name);
    for (guint i = 0; i < members->len; i++)
        json_object_set(doomed, ((Run *)members->pdata[i])->name, json_null());
    return members->len > 0 || runs_refuse_name(workbench, name, error);
}

static bool remove_run(Workbench *workbench, const char *name, GError **error)
{
    Lease *lease = lease_take(workbench->workspace, name, error);
    if (!lease || !lease_destroy(lease, error))
        return false;
    Run *run = g_hash_table_lookup(workbench->by_name, name);
    if (run)
        workbench_forget_run(workbench, run);
    return true;
}

json_t *workbench_remove(Workbench *workbench, const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", 0);
    json_auto_t *doomed = json_object();
    for (char **name = names; *name; name++)
        if (**name && !gather(workbench, *name, doomed, error))
            return NULL;
    const char *name;
    json_t *is_sweep;
    json_object_foreach (doomed, name, is_sweep) {
        const Run *run = workbench_find(workbench, name, NULL);
        if (run && run_is_live(run)) {
            run_refuse(run, "remove", error);
            return NULL;
        }
    }
    json_auto_t *removed = json_array();
    json_object_foreach (doomed, name, is_sweep) {
        if (!(json_is_true(is_sweep) ? sweep_remove : remove_run)(workbench, name, error))
            return NULL;
        json_array_append_new(removed, json_string(name));
    }
    return json_pack("{sO}", "removed", removed);
}
