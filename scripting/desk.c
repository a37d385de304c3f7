#include "scripting/desk.h"

enum { PATIENCE_US = 2 * G_USEC_PER_SEC };

Desk *desk_open(const char *workspace, GError **error)
{
    Workbench *workbench = workbench_open(workspace, error);
    if (!workbench)
        return NULL;
    Desk *desk = g_new0(Desk, 1);
    desk->workbench = workbench;
    desk->scripts = g_ptr_array_new();
    desk->runs = g_ptr_array_new();
    desk->marked = g_ptr_array_new();
    return desk;
}

void listing_clear(Listing *listing)
{
    g_free(listing->filter);
    g_free(listing->sort);
    g_clear_pointer(&listing->roster, roster_free);
}

static void forget(Job *job, void *desk)
{
    g_ptr_array_remove(((Desk *)desk)->scripts, job);
}

void desk_add_script(Desk *desk, Job *job)
{
    g_ptr_array_add(desk->scripts, job);
    job_then(job, forget, desk);
}

Job *desk_add_run(Desk *desk, Run *run)
{
    if (!run)
        return NULL;
    g_ptr_array_add(desk->runs, run);
    return job_ref(run->job);
}

Run *desk_live_run(const Desk *desk)
{
    const GPtrArray *runs = desk->runs;
    for (guint i = runs->len; i--;)
        if (run_is_live(runs->pdata[i]))
            return runs->pdata[i];
    return NULL;
}

void desk_stop(Desk *desk)
{
    for (guint i = 0; i < desk->scripts->len; i++)
        job_cancel(desk->scripts->pdata[i]);
    const GPtrArray *runs = desk->runs;
    for (guint i = 0; i < runs->len; i++)
        if (run_is_live(runs->pdata[i]))
            workbench_stop(desk->workbench, runs->pdata[i], NULL);
}

bool desk_close(Desk *desk)
{
    desk->quitting = true;
    desk_stop(desk);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
    while (desk->scripts->len) {
        if (desk_live_run(desk))
            deadline = g_get_monotonic_time() + PATIENCE_US;
        if (g_get_monotonic_time() > deadline)
            return false;
        loop_turn(workbench_loop(desk->workbench), NULL, 0, 100);
    }
    workbench_close(desk->workbench);
    g_ptr_array_unref(desk->scripts);
    g_ptr_array_unref(desk->runs);
    g_ptr_array_unref(desk->marked);
    listing_clear(&desk->listing);
    json_decref(desk->terminal);
    g_free(desk);
    return true;
}
