/* Opening and closing the workbench, its clock, and the selection. */
#include "sessions/attention.h"
#include "sessions/state.h"

enum { TICK_MS = 250 };

/* No file tells of its changes over NFS, so what other processes do is looked for. */
static void tick(void *data)
{
    Workbench *workbench = data;
    live_tend(workbench);
    attention_tick(workbench);
    if (workbench->watched && !workbench->closing) {
        runs_follow(workbench);
        sweeps_follow(workbench);
    }
}

Workbench *workbench_visit(const char *folder)
{
    /* GLib makes a lock with the first error, which TSan takes for a race if two runs need it. */
    g_error_free(g_error_new_literal(DYMEM_ERROR, ERROR_FAILED, ""));
    Workbench *workbench = g_new(Workbench, 1);
    *workbench =
        (Workbench){.workspace = workspace_new(folder),
                    .loop = loop_new(),
                    .cores.total = cores_available(),
                    .jobs = g_ptr_array_new(),
                    .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                    .runs = g_ptr_array_new(),
                    .owned = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                    .training = g_ptr_array_new(),
                    .elsewhere = g_ptr_array_new(),
                    .outings = g_ptr_array_new(),
                    .guests = g_ptr_array_new(),
                    .complaints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .view = json_object(),
                    .attentions = g_ptr_array_new()};
    workbench->attention = attention_new(workbench);
    loop_repeat(workbench->loop, TICK_MS, tick, workbench);
    return workbench;
}

Workbench *workbench_open(const char *folder, GError **error)
{
    Workbench *workbench = workbench_visit(folder);
    if (workspace_make(workbench->workspace, error))
        return workbench;
    workbench_close(workbench);
    return NULL;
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
    while (workbench->attentions->len)
        attention_free(workbench->attentions->pdata[0]);
    g_ptr_array_unref(workbench->attentions);
    g_ptr_array_unref(workbench->jobs);
    g_hash_table_unref(workbench->by_name);
    g_ptr_array_unref(workbench->runs);
    g_ptr_array_unref(workbench->owned);
    g_ptr_array_unref(workbench->training);
    g_ptr_array_unref(workbench->elsewhere);
    g_ptr_array_unref(workbench->outings);
    sweeps_forget(workbench);
    g_ptr_array_unref(workbench->guests);
    g_hash_table_unref(workbench->complaints);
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

typedef struct {
    Workbench *workbench;
    char *text;
} Note;

static void deliver_note(void *data)
{
    g_autofree Note *note = data;
    g_autofree char *text = note->text;
    workbench_note(note->workbench, "%s", text);
}

void workbench_post_note(Workbench *workbench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Note note = {workbench, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    loop_post(workbench->loop, deliver_note, g_memdup2(&note, sizeof note));
}

void workbench_complain(Workbench *workbench, const GError *error)
{
    if (g_hash_table_add(workbench->complaints, g_strdup(error->message)))
        workbench_note(workbench, "%s", error->message);
}

static void job_ended(Job *job, void *data)
{
    g_ptr_array_remove_fast(((Workbench *)data)->jobs, job);
}

Job *workbench_start_job(Workbench *workbench, JobWork *work, void *data, LoopCall *end)
{
    Job *job = job_start(workbench->loop, work, data, end);
    g_ptr_array_add(workbench->jobs, job);
    job_then(job, job_ended, workbench);
    return job;
}

/* ---- The selection ---- */

Run *workbench_selected(const Workbench *workbench)
{
    return workbench->selected;
}

static bool is_shown(const Workbench *workbench, const Run *run)
{
    return run == workbench->selected || attention_shows(workbench, run);
}

void workbench_spare_memory(Workbench *workbench, Run *run)
{
    if (run && run->link->reloadable && run != workbench->asked && !is_shown(workbench, run))
        g_clear_pointer(&run->link->predictor, predictor_unref);
}

void workbench_review(Workbench *workbench, Run *run)
{
    if (run && run->job)
        run->link->live.assignment.mailbox->watched =
            workbench->watched && is_shown(workbench, run);
    workbench_spare_memory(workbench, run);
}

void workbench_select(Workbench *workbench, Run *run)
{
    Run *before = workbench->selected;
    workbench->selected = run;
    workbench->revision++;
    workbench_review(workbench, before);
    workbench_review(workbench, run);
    if (run)
        workbench_load(workbench, run);
    attention_follow(workbench, NULL);
}

void workbench_watch(Workbench *workbench)
{
    const GPtrArray *runs = workbench_runs(workbench);
    workbench->watched = true;
    attention_load_pins(workbench);
    Run *newest = runs->len ? runs->pdata[runs->len - 1] : NULL;
    workbench_select(workbench, view_restore(workbench) ?: newest);
}
