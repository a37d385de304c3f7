/* Removing imported vectors that no run needs. */
#include "sessions/fields.h"
#include "sessions/material.h"
#include "sessions/state.h"
#include "sessions/sweep.h"

/* Stands for the store of a run that has yet to say which it uses. */
#define ANY_STORE "*"

typedef struct {
    const Workspace *workspace;
    char *path; /* of the vector file; NULL for every unused store */
} Clearing;

/* {store: the name of a run that needs it}. */
static json_t *users_of_stores(const Workspace *workspace, GError **error)
{
    json_auto_t *users = json_object();
    g_auto(GStrv) names = workspace_run_names(workspace);
    for (char **name = names; *name; name++) {
        g_autofree char *path = workspace_run_file(workspace, *name, RUN_RECORD);
        g_autoptr(GError) cause = NULL;
        json_auto_t *record = load_json(path, &cause);
        if (!record && !is_missing(cause)) {
            (void)FAIL(error, "cannot tell which vectors %s needs: %s", *name, cause->message);
            return NULL;
        }
        const char *id = text_at(json_object_get(record, "checksums"), "vectors");
        if (*text_at(json_object_get(record, "settings"), "vectors"))
            json_object_set_new(users, *id ? id : ANY_STORE, json_string(*name));
    }
    return json_incref(users);
}

static GStrv stores_meant(const Clearing *clearing, Progress *progress, GError **error)
{
    const char *folder = clearing->workspace->vectors;
    if (!clearing->path)
        return vectors_stores(folder);
    g_autoptr(Vectors) vectors = vectors_import(clearing->path, folder, progress, error);
    return vectors ? g_strdupv((char *[]){(char *)vectors_id(vectors), NULL}) : NULL;
}

static json_t *clear(void *data, Progress *progress, GError **error)
{
    const Clearing *clearing = data;
    g_auto(GStrv) ids = stores_meant(clearing, progress, error);
    json_auto_t *users = ids ? users_of_stores(clearing->workspace, error) : NULL;
    if (!users)
        return NULL;
    json_auto_t *removed = json_array();
    for (char **id = ids; *id; id++) {
        const char *user = text_at(users, *id), *unsure = text_at(users, ANY_STORE);
        if (*user && !clearing->path)
            continue;
        if (*user)
            (void)FAIL(error, "cannot remove the vectors of %s: the run %s needs them",
                       clearing->path, user);
        else if (*unsure)
            (void)FAIL(error, "cannot remove vectors: the run %s has yet to read its own", unsure);
        else if (vectors_remove(*id, clearing->workspace->vectors, error))
            json_array_append_new(removed, json_sprintf("vectors %s", *id));
        if (*error)
            return NULL;
    }
    return json_pack("{sO}", "removed", removed);
}

static void cleared(void *data)
{
    g_autofree Clearing *clearing = data;
    g_free(clearing->path);
}

Job *workbench_remove_vectors(Workbench *workbench, const char *name, GError **error)
{
    g_auto(GStrv) sweeps = sweep_names(workbench);
    for (char **sweep = sweeps; *sweep; sweep++)
        if (!sweep_check_idle(workbench, *sweep, NULL))
            return (void)FAIL(error, "cannot remove vectors while the sweep %s has workers",
                              *sweep),
                   NULL;
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    settings->vectors = g_str_equal(name, "unused") ? NULL : g_strdup(name);
    if (!material_locate(settings, workbench->workspace, error))
        return NULL;
    Clearing *clearing = g_new(Clearing, 1);
    *clearing = (Clearing){workbench->workspace, g_steal_pointer(&settings->vectors)};
    return workbench_start_job(workbench, clear, clearing, cleared);
}
