/* Downloading by name, and listing what can be. */
#include "datasets/fetch.h"
#include "sessions/state.h"

typedef struct {
    char *name;
    const Places *places;
    CatalogueEntry *entry;
} Fetching;

/* The paths of the entry's files that are here. */
static json_t *files_here(const Places *places, const CatalogueEntry *entry)
{
    json_t *paths = json_array();
    for (guint i = 0; i < entry->files->len; i++) {
        g_autofree char *path =
            catalogue_locate(places, &g_array_index(entry->files, CatalogueFile, i));
        g_autofree char *shown = path ? g_filename_display_name(path) : NULL;
        if (shown)
            json_array_append_new(paths, json_string(shown));
    }
    return paths;
}

static json_t *list_entries(const Places *places)
{
    json_t *list = json_array();
    g_auto(GStrv) names = catalogue_names(places, NULL);
    for (char **name = names; *name; name++) {
        g_autoptr(CatalogueEntry) entry = catalogue_entry(places, *name, NULL);
        if (!entry)
            continue;
        json_int_t bytes = 0;
        for (guint i = 0; i < entry->files->len; i++)
            bytes += g_array_index(entry->files, CatalogueFile, i).bytes;
        json_auto_t *here = files_here(places, entry);
        json_array_append_new(list, json_pack("{ss ss sI sb}", "name", *name, "title", entry->title,
                                              "bytes", bytes, "here",
                                              json_array_size(here) == entry->files->len));
    }
    return list;
}

static json_t *work(void *data, Progress *progress, GError **error)
{
    const Fetching *fetching = data;
    int downloaded = 0;
    if (!fetch_entry(fetching->places, fetching->entry, &downloaded, progress, error))
        return NULL;
    return json_pack("{ss si so}", "name", fetching->name, "downloaded", downloaded, "files",
                     files_here(fetching->places, fetching->entry));
}

static void fetching_free(void *data)
{
    Fetching *fetching = data;
    catalogue_entry_free(fetching->entry);
    g_free(fetching->name);
    g_free(fetching);
}

Job *workbench_fetch(Workbench *workbench, const char *name)
{
    const Places *places = workbench_places(workbench);
    if (!name)
        return job_ready(list_entries(places), NULL);
    GError *error = NULL;
    CatalogueEntry *entry = catalogue_entry(places, name, &error);
    if (!entry)
        return job_ready(NULL, error);
    workbench_note(workbench, "%s: %s", name, entry->title);
    workbench_note(workbench, "Credit: %s", entry->credit);
    workbench_note(workbench, "Terms: %s", entry->terms);
    if (entry->note)
        workbench_note(workbench, "%s", entry->note);
    Fetching *fetching = g_memdup2(&(Fetching){g_strdup(name), places, entry}, sizeof(Fetching));
    return workbench_start_job(workbench, work, fetching, fetching_free);
}
