#include "scripting/desk.h"

#include "sessions/figures/board.h"

#include "scripting/talk/talk.h"
enum { PATIENCE_US = 2 * G_USEC_PER_SEC };

Desk *desk_open(Workbench *workbench)
{
    if (!workbench)
        return NULL;
    Desk *desk = g_new0(Desk, 1);
    desk->workbench = workbench;
    desk->attention = workbench_attention(workbench);
    desk->theme = theme_recall(workbench_folder(workbench));
    desk->errors = browser_new(workbench);
    desk->scripts = g_ptr_array_new();
    desk->attendants = g_ptr_array_new();
    desk->marked = g_ptr_array_new();
    return desk;
}

void listing_clear(Listing *listing)
{
    g_free(listing->filter);
    g_free(listing->sort);
    g_clear_pointer(&listing->roster, roster_free);
}

static void forget(Job *job, void *jobs)
{
    g_ptr_array_remove(jobs, job);
}

void desk_add_script(Desk *desk, Job *job)
{
    g_ptr_array_add(desk->scripts, job);
    job_then(job, forget, desk->scripts);
}

void desk_add_attendant(Desk *desk, Job *job)
{
    g_ptr_array_add(desk->attendants, job);
    job_then(job, forget, desk->attendants);
}

Run *desk_live_run(const Desk *desk)
{
    const GPtrArray *runs = workbench_training(desk->workbench);
    for (guint i = runs->len; i--;)
        if (i == 0 || ((Run *)runs->pdata[i])->state != RUN_QUEUED)
            return runs->pdata[i];
    return NULL;
}

Board *desk_board(Desk *desk)
{
    return desk->board = board_update(desk->board, sweep_selected(desk->workbench));
}

void desk_stop(Desk *desk)
{
    for (guint i = 0; i < desk->scripts->len; i++)
        job_cancel(desk->scripts->pdata[i]);
    const GPtrArray *runs = workbench_training(desk->workbench);
    for (guint i = 0; i < runs->len; i++)
        job_cancel(((Run *)runs->pdata[i])->job);
}

bool desk_close(Desk *desk)
{
    talk_close(desk);
    desk->quitting = true;
    desk_stop(desk);
    for (guint i = 0; i < desk->attendants->len; i++)
        job_cancel(desk->attendants->pdata[i]);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
    while (desk->scripts->len || desk->attendants->len) {
        if (desk_live_run(desk))
            deadline = g_get_monotonic_time() + PATIENCE_US;
        if (g_get_monotonic_time() > deadline)
            return false;
        loop_turn(workbench_loop(desk->workbench), NULL, 0, 100);
    }
    workbench_close(desk->workbench);
    g_ptr_array_unref(desk->scripts);
    g_ptr_array_unref(desk->attendants);
    g_ptr_array_unref(desk->marked);
    listing_clear(&desk->listing);
    g_clear_pointer(&desk->board, board_free);
    browser_free(desk->errors);
    json_decref(desk->terminal);
    g_free(desk->line_to_edit);
    g_free(desk);
    return true;
}
