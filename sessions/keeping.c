/* Looking after saved runs: their names and notes. */
#include "sessions/state.h"

#include <errno.h>
#include <stdio.h>

bool workbench_rename(Workbench *workbench, Run *run, const char *name, GError **error)
{
    if (!workspace_check_name(name, error))
        return false;
    if (run_is_live(run))
        return FAIL(error, "cannot rename %s: it is %s", run->name, run_state_names[run->state]);
    g_autofree char *from = workspace_run_file(workbench->workspace, run->name, NULL);
    g_autofree char *to = workspace_run_file(workbench->workspace, name, NULL);
    if (g_file_test(to, G_FILE_TEST_EXISTS))
        return FAIL(error, "a run named %s exists already; choose another name", name);
    if (rename(from, to) != 0)
        return FAIL(error, "cannot rename %s: %s", from, g_strerror(errno));
    g_hash_table_remove(workbench->by_name, run->name);
    g_free(run->name);
    run->name = g_strdup(name);
    g_hash_table_replace(workbench->by_name, run->name, run);
    return run_load(run, error);
}

bool workbench_annotate(Workbench *workbench, Run *run, const char *notes, GError **error)
{
    json_auto_t *file = json_pack("{ss}", "notes", notes ?: "");
    if (!file)
        return FAIL_USAGE(error, "a note must be UTF-8 text");
    g_autofree char *path = workspace_run_file(workbench->workspace, run->name, RUN_NOTES);
    if (!store_json(path, file, error))
        return false;
    run_load_notes(run);
    workbench->revision++;
    return true;
}
