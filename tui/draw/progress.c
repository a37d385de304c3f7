#include "tui/draw/draw.h"

#include "sessions/figures/report.h"

#include <math.h>

static int draw_gauge(Canvas canvas, int x, Ink ink, double fraction)
{
    int width = CLAMP(canvas.width / 5, 8, 40);
    canvas_bar(canvas, x + 1, 0, width, ink, fraction);
    return x + width + 3;
}

void draw_job_progress(Canvas canvas, const char *name, const Job *job)
{
    const Progress *progress = job_progress(job);
    const char *stage = progress->stage;
    double fraction = progress->fraction;
    int x = canvas_text(canvas, 0, 0, INK_ACCENT, name);
    x = canvas_print(canvas, x, 0, INK_TEXT, " %s", stage ?: "working");
    if (stage && fraction >= 0)
        canvas_print(canvas, draw_gauge(canvas, x, INK_ACCENT, fraction), 0, INK_MUTED, "%.0f%%",
                     100 * fraction);
}

void draw_run_progress(Canvas canvas, const Run *run)
{
    if (run->state == RUN_PREPARING && run->job) {
        draw_job_progress(canvas, run->name, run->job);
        return;
    }
    const char *state = run_state_names[run->state];
    json_t *dev = json_object_get(run->summary, "dev");
    json_t *test = json_object_get(run->summary, "test");
    int epochs = run->settings->epochs, digits = snprintf(NULL, 0, "%d", epochs);
    double done = run_is_live(run) ? run->epoch : number_at(run->summary, "epochs");
    int x = canvas_print(canvas, 0, 0, INK_TEXT, "epoch %*.0f/%d", digits, ceil(done), epochs);
    x = draw_gauge(canvas, x, report_state_ink(state),
                   run->state == RUN_FINISHED ? 1 : done / epochs);
    if (run->state != RUN_TRAINING)
        x = canvas_text(canvas, x, 0, report_state_ink(state), state);
    else
        x = canvas_print(canvas, x, 0, INK_MUTED, "%s left",
                         digits_duration(run->seconds_left).text);
    if (json_is_object(dev)) {
        x = canvas_text(canvas, x, 0, INK_MUTED, " · best dev F1 ");
        x = canvas_print(canvas, x, 0, BOLD, "%.1f", number_at(dev, "f1"));
        if (x + text_width(" at epoch ") + digits <= canvas.width)
            x = canvas_print(canvas, x, 0, INK_MUTED, " at epoch %g",
                             number_at(run->summary, "best_epoch"));
    }
    if (json_is_object(test) && x + 13 <= canvas.width)
        canvas_print(canvas, canvas_text(canvas, x, 0, INK_MUTED, " · test "), 0, BOLD, "%.1f",
                     number_at(test, "f1"));
}
