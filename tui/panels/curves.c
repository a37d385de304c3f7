/* The selected run's loss and score, epoch by epoch. */
#include "tui/panels/panels.h"

static void draw_panel(Canvas canvas, const Run *run, Chart *(*chart_of)(const Run *),
                       const char *title)
{
    g_autoptr(Chart) chart = run ? chart_of(run) : NULL;
    title = chart ? chart->title : title;
    Canvas inside = canvas_frame(canvas, title);
    if (!chart || chart_is_empty(chart)) {
        panel_placeholder(inside, run && run_is_live(run) ? "waiting for an epoch" : "no curve");
        return;
    }
    draw_legend(canvas, text_width(title) + 2, canvas.width - 2, chart);
    draw_chart(inside, chart);
}

void panel_loss(Canvas canvas, const Scene *scene)
{
    draw_panel(canvas, scene->run, chart_of_loss, "loss");
}

void panel_score(Canvas canvas, const Scene *scene)
{
    draw_panel(canvas, scene->run, chart_of_score, "F1");
}
