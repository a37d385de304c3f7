/* Loss and score, epoch by epoch, of the selected run or of several. */
#include "tui/panels/panels.h"

static void note_lens(Canvas frame, const Lens *lens)
{
    g_autoptr(GString) note = g_string_new(NULL);
    if (lens->smoothing_chosen)
        g_string_append_printf(note, "smooth %g", lens->half_life);
    if (lens->to > 0)
        g_string_append_printf(note, "%szoomed", note->len ? " · " : "");
    if (note->len)
        panel_footnote(frame, note->str);
}

void panel_chart(Canvas canvas, const Scene *scene, ChartKind kind, Run *const *runs, int count)
{
    if (!canvas.width)
        return;
    g_autoptr(Chart) chart = chart_of_runs(kind, runs, count, scene->desk->lens, scene->outlines);
    Canvas inside = canvas_frame(canvas, chart->title);
    if (chart_is_empty(chart)) {
        panel_placeholder(inside,
                          count && run_is_live(*runs) ? "waiting for an epoch" : "no curve");
        return;
    }
    draw_legend(canvas, text_width(chart->title) + 2, canvas.width - 2, chart);
    note_lens(canvas, &chart->lens);
    targets_add_chart(scene->targets, draw_chart(inside, chart));
}
