/* Settings would be most of the file, so a row has instead "unlike": those that differ from the row
 * before. */
#include "sessions/workspace/index.h"

#include "sessions/fields.h"

json_t *index_brief(json_t *summary)
{
    static const char *const keys[] = {
        "run",     "state",      "started", "settings", "group",    "parent",     "notes",
        "changes", "elsewhere",  "source",  "measure",  "coverage", "parameters", "epochs",
        "epoch_s", "best_epoch", "seconds", "dev",      "test",     "error",      NULL};
    static const char *const numbers[] = {"f1", "accuracy", "loss", NULL};
    json_t *brief = fields_only(summary, keys);
    for (const char *const *part = (const char *[]){"dev", "test", NULL}; *part; part++)
        if (json_is_object(json_object_get(summary, *part)))
            json_object_set_new(brief, *part,
                                fields_only(json_object_get(summary, *part), numbers));
    return brief;
}

json_t *index_read(const Workspace *workspace)
{
    g_autofree char *path = workspace_file(workspace, WORKSPACE_INDEX);
    json_auto_t *file = load_json(path, NULL);
    json_t *rows = json_object_get(file, "runs");
    if (!g_str_equal(text_at(file, "dymem"), DYMEM_VERSION))
        return NULL;
    size_t i;
    json_t *row, *before = NULL;
    json_array_foreach (rows, i, row) {
        if (before && json_object_get(row, "unlike")) {
            json_t *settings = json_copy(before);
            json_object_update(settings, json_object_get(row, "unlike"));
            json_object_set_new(row, "settings", settings);
            json_object_del(row, "unlike");
        }
        before = json_object_get(row, "settings");
    }
    return json_incref(rows);
}

static json_t *differences(json_t *settings, json_t *before)
{
    json_t *unlike = json_object(), *value;
    const char *name;
    json_object_foreach (settings, name, value)
        if (!json_equal(value, json_object_get(before, name)))
            json_object_set(unlike, name, value);
    return unlike;
}

void index_write(const Workspace *workspace, json_t *rows)
{
    for (size_t i = json_array_size(rows); i-- > 1;) {
        json_t *row = json_array_get(rows, i);
        json_t *unlike = differences(json_object_get(row, "settings"),
                                     json_object_get(json_array_get(rows, i - 1), "settings"));
        json_object_set_new(row, "unlike", unlike);
        json_object_set_new(row, "settings", json_null()); /* which keeps its place */
    }
    g_autofree char *path = workspace_file(workspace, WORKSPACE_INDEX);
    json_auto_t *file = json_pack("{ss sO}", "dymem", DYMEM_VERSION, "runs", rows);
    store_json_lightly(path, file, NULL);
}
