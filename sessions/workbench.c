/* Opening and closing the workbench, its list of runs, and the selection. */
#include "sessions/state.h"

#include <string.h>
#include <sys/stat.h>

Workbench *workbench_open(const char *folder, GError **error)
{
    Workspace *workspace = workspace_open(folder, error);
    if (!workspace)
        return NULL;
    Workbench *workbench = g_new(Workbench, 1);
    *workbench = (Workbench){.workspace = workspace,
                             .loop = loop_new(),
                             .cores.total = cores_available(),
                             .jobs = g_ptr_array_new(),
                             .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                             .runs = g_ptr_array_new(),
                             .owned = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                             .view = json_object(),
                             .attention = {.pins = json_array(), .rows = json_array()}};
    return workbench;
}

void workbench_close(Workbench *workbench)
{
    workbench->closing = true;
    while (workbench->jobs->len > 0) {
        for (guint i = 0; i < workbench->jobs->len; i++)
            job_cancel(workbench->jobs->pdata[i]);
        loop_turn(workbench->loop, NULL, 0, -1);
    }
    if (workbench->watched)
        view_store(workbench);
    json_decref(workbench->view);
    attention_clear(&workbench->attention);
    g_ptr_array_unref(workbench->jobs);
    g_hash_table_unref(workbench->by_name);
    g_ptr_array_unref(workbench->runs);
    g_ptr_array_unref(workbench->owned);
    loop_free(workbench->loop);
    workspace_free(workbench->workspace);
    g_free(workbench);
}

Loop *workbench_loop(const Workbench *workbench)
{
    return workbench->loop;
}

const char *workbench_folder(const Workbench *workbench)
{
    return workbench->workspace->folder;
}

const Places *workbench_places(const Workbench *workbench)
{
    return &workbench->workspace->places;
}

uint64_t workbench_revision(const Workbench *workbench)
{
    return workbench->revision;
}

void workbench_on_note(Workbench *workbench, NoteHandler *handler, void *data)
{
    workbench->note = handler;
    workbench->note_data = data;
}

void workbench_note(Workbench *workbench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (workbench->note)
        workbench->note(note, workbench->note_data);
}

static void job_ended(Job *job, void *data)
{
    g_ptr_array_remove_fast(((Workbench *)data)->jobs, job);
}

Job *workbench_start_job(Workbench *workbench, JobWork *work, void *data)
{
    Job *job = job_start(workbench->loop, work, data);
    g_ptr_array_add(workbench->jobs, job);
    job_then(job, job_ended, workbench);
    return job;
}

/* ---- The list of runs ---- */

void workbench_add_run(Workbench *workbench, Run *run)
{
    /* The name can be known already only if its folder has been deleted since. */
    g_ptr_array_remove(workbench->runs, g_hash_table_lookup(workbench->by_name, run->name));
    g_hash_table_replace(workbench->by_name, run->name, run);
    g_ptr_array_add(workbench->runs, run);
    g_ptr_array_add(workbench->owned, run);
    workbench->listed = (struct timespec){0};
    workbench->revision++;
}

void workbench_forget_run(Workbench *workbench, Run *run)
{
    if (g_ptr_array_remove(workbench->runs, run))
        g_hash_table_remove(workbench->by_name, run->name);
    Run *before = run->link->selected_before;
    while (before && !g_ptr_array_find(workbench->runs, before, NULL))
        before = before->link->selected_before;
    if (workbench->selected == run)
        workbench_select(workbench, before);
}

/* The run of that name, read from disk if it is new here or may have ended since. */
static Run *fetch_run(Workbench *workbench, const char *name, GError **error)
{
    Run *run = g_hash_table_lookup(workbench->by_name, name);
    if (run)
        return run->state != RUN_INTERRUPTED || run_load(run, error) ? run : NULL;
    run = run_new(workbench, name);
    if (!run_load(run, error)) {
        run_free(run);
        return NULL;
    }
    workbench_add_run(workbench, run);
    return run;
}

static const char *start_of(const void *slot)
{
    return json_string_value(json_object_get((*(Run *const *)slot)->summary, "started"));
}

static int earlier_start(const void *a, const void *b)
{
    return g_strcmp0(start_of(a), start_of(b));
}

const GPtrArray *workbench_runs(Workbench *workbench)
{
    struct stat folder;
    if (stat(workbench->workspace->runs, &folder) != 0 ||
        (folder.st_mtim.tv_sec == workbench->listed.tv_sec &&
         folder.st_mtim.tv_nsec == workbench->listed.tv_nsec))
        return workbench->runs;
    g_auto(GStrv) names = workspace_run_names(workbench->workspace);
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        if (!fetch_run(workbench, *name, &error) && !is_missing(error))
            workbench_note(workbench, "%s", error->message);
    }
    g_ptr_array_sort(workbench->runs, earlier_start);
    workbench->listed = folder.st_mtim;
    return workbench->runs;
}

void workbench_load(Workbench *workbench G_GNUC_UNUSED, Run *run)
{
    if (run->link->file)
        return;
    run_load_curves(run);
}

Run *workbench_find(Workbench *workbench, const char *name, GError **error)
{
    if (!name) {
        if (!workbench->selected)
            (void)FAIL_USAGE(error, "no run is selected; name one, or start one with train");
        return workbench->selected;
    }
    g_autoptr(GError) cause = NULL;
    Run *run = workspace_check_name(name, NULL) ? fetch_run(workbench, name, &cause) : NULL;
    if (run)
        return run;
    g_auto(GStrv) names = workspace_run_names(workbench->workspace);
    const char *nearest = nearest_name(name, (const char *const *)names);
    if (cause && !is_missing(cause))
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (nearest && strcmp(nearest, name) != 0)
        (void)FAIL(error, "no run is named %s; did you mean %s?", name, nearest);
    else
        (void)FAIL(error, "no run is named %s; `runs` lists them", name);
    return NULL;
}

/* ---- The selection ---- */

Run *workbench_selected(const Workbench *workbench)
{
    return workbench->selected;
}

void workbench_spare_memory(Workbench *workbench, Run *run)
{
    if (run && run->link->reloadable && run != workbench->selected && run != workbench->asked)
        g_clear_pointer(&run->link->predictor, predictor_unref);
}

static void set_watched(Run *run, bool watched)
{
    if (run && run->job)
        run->link->assignment.mailbox->watched = watched;
}

void workbench_select(Workbench *workbench, Run *run)
{
    Run *before = workbench->selected;
    workbench->selected = run;
    workbench->revision++;
    set_watched(before, false);
    set_watched(run, workbench->watched);
    workbench_spare_memory(workbench, before);
    if (run)
        run_load_curves(run);
    attention_refresh(workbench);
}

void workbench_watch(Workbench *workbench)
{
    workbench->watched = true;
    attention_load_pins(workbench);
    const GPtrArray *runs = workbench_runs(workbench);
    Run *newest = runs->len ? runs->pdata[runs->len - 1] : NULL;
    workbench_select(workbench, view_restore(workbench) ?: newest);
}
