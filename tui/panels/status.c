/* The row that says how far things are. */
#include "tui/panels/sweep.h"

void panel_status(Canvas canvas, const Scene *scene)
{
    if (scene->desk->view == VIEW_SWEEP && panel_sweep_status(canvas, scene))
        return;
    const char *name;
    const Job *job = console_awaited(scene->console, &name);
    if (job && (job_progress(job)->stage || !scene->run || !run_is_live(scene->run)))
        draw_job_progress(canvas, name, job);
    else if (scene->run)
        draw_run_progress(canvas, scene->run);
}
