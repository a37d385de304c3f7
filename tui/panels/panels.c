#include "tui/panels/panels.h"

void panel_placeholder(Canvas inside, const char *text)
{
    canvas_fit(inside, MAX(0, (inside.width - text_width(text)) / 2), (inside.height - 1) / 2,
               inside.width, INK_MUTED, text);
}

void panel_footnote(Canvas frame, const char *text)
{
    if (text_width(text) + 6 <= frame.width)
        canvas_right(frame, frame.width - 2, frame.height - 1, INK_MUTED, " %s ", text);
}

Plotted panel_framed_chart(Canvas canvas, const Chart *chart, bool waiting)
{
    Canvas inside = canvas_frame(canvas, chart->title);
    if (chart_is_empty(chart)) {
        panel_placeholder(inside, waiting ? "waiting for an epoch" : "no curve");
        return (Plotted){0};
    }
    draw_legend(canvas, text_width(chart->title) + 2, canvas.width - 2, chart);
    return draw_chart(inside, chart);
}

void panel_wheel(Canvas frame, const Scene *scene)
{
    targets_add_wheel(scene->targets, frame, "scroll up", "scroll down");
}

Canvas panel_scroll(Canvas frame, Canvas inside, Scene *scene, int rows)
{
    int most = MAX(rows - inside.height, 0);
    scene->scroll = CLAMP(scene->scroll + scene->desk->pages * MAX(inside.height - 1, 1), 0, most);
    panel_wheel(frame, scene);
    if (most)
        panel_footnote(frame, !scene->scroll         ? "PgDn ↓"
                              : scene->scroll < most ? "PgUp ↑  PgDn ↓"
                                                     : "PgUp ↑");
    return canvas_from(inside, 0, -scene->scroll);
}
