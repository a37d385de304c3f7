#include "sessions/workspace/inbox.h"

#include <dirent.h>
#include <glib/gstdio.h>

char *inbox_post(const Workspace *workspace, const char *run, json_t *order, GError **error)
{
    g_autofree char *inbox = workspace_run_file(workspace, run, RUN_INBOX);
    g_autofree char *name = unique_name();
    g_autofree char *path = g_strdup_printf("%s/%s.json", inbox, name);
    (void)g_mkdir(inbox, 0777);
    return store_json_lightly(path, order, error) ? g_steal_pointer(&path) : NULL;
}

static int is_order(const struct dirent *entry)
{
    return g_str_has_suffix(entry->d_name, ".json");
}

void inbox_collect(const Workspace *workspace, const char *run,
                   void obey(json_t *order, void *data), void *data)
{
    g_autofree char *inbox = workspace_run_file(workspace, run, RUN_INBOX);
    g_autofree struct dirent **entries = NULL;
    int count = scandir(inbox, &entries, is_order, alphasort);
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *path = g_build_filename(inbox, entry->d_name, NULL);
        json_auto_t *order = load_json(path, NULL);
        if (order) {
            obey(order, data);
            g_remove(path);
        }
    }
}
