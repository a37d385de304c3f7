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
    Plotted plotted = panel_framed_chart(canvas, chart, count && run_is_live(*runs));
    if (!plotted.area.width)
        return;
    note_lens(canvas, &chart->lens);
    targets_add_chart(scene->targets, plotted);
}
