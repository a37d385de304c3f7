/* What the workbench remembers of its screen: view.json holds {"selected", "view"}. */
#include "sessions/state.h"

Run *view_restore(Workbench *workbench)
{
    g_autofree char *path = workspace_file(workbench->workspace, WORKSPACE_VIEW);
    g_autoptr(GError) error = NULL;
    json_auto_t *saved = load_json(path, &error);
    if (!saved && !is_missing(error))
        workbench_note(workbench, "%s", error->message);
    json_object_update(workbench->view, json_object_get(saved, "view"));
    const char *name = json_string_value(json_object_get(saved, "selected"));
    return name ? workbench_find(workbench, name, NULL) : NULL;
}

json_t *workbench_view(const Workbench *workbench)
{
    return workbench->view;
}

void view_store(Workbench *workbench)
{
    const Run *run = workbench->selected;
    json_auto_t *state =
        json_pack("{ss? sO}", "selected", run ? run->name : NULL, "view", workbench->view);
    g_autofree char *path = workspace_file(workbench->workspace, WORKSPACE_VIEW);
    store_json(path, state, NULL); /* a workspace that is read-only or full can still be browsed */
}
