/* What the selected run attends to: one hop in the Train view, and all of them in its own. */
#include "tui/panels/panels.h"

static Heat *heat_of(const Scene *scene, int hop)
{
    return heat_new(workbench_attention(scene->desk->workbench), (HeatOptions){.hop = hop});
}

/* With a gap, there is one above and below too. */
static int draw_spaced(Canvas inside, const Heat *heat, int gap)
{
    HeatStyle style = {gap, heat->options.hop == EVERY_HOP ? DETAIL_FULL : DETAIL_POLAR};
    return draw_heat(canvas_from(inside, 0, gap), heat, style) + 2 * gap;
}

int panel_attention_rows(Canvas canvas, const Scene *scene, bool airy)
{
    g_autoptr(Heat) heat = heat_of(scene, scene->desk->hop - 1);
    Canvas inside = canvas_frame(canvas_hidden(canvas), "");
    if (!heat->row_count)
        return airy ? 5 : 2; /* as for two aspects, so that little moves when they come */
    return draw_spaced(inside, heat, airy);
}

/* Draws the frame with its key to the marks, and returns the inside. */
static Canvas draw_frame(Canvas canvas, const Scene *scene, const Heat *heat)
{
    Canvas inside = canvas_frame(canvas, heat->title);
    int start = text_width("gradient saliency") + 6;
    if (heat->has_paths && start + text_width(HEAT_PATH_KEY) + 4 <= canvas.width)
        canvas_right(canvas, canvas.width - 2, 0, INK_MUTED, " %s ", HEAT_PATH_KEY);
    if (!heat->row_count)
        panel_placeholder(inside, scene->run ? "explain a sentence, with its [terms] in brackets"
                                             : "start a run with: train data=demo");
    if (heat->has_unknown)
        canvas_text(canvas, 2, canvas.height - 1, INK_MUTED, " ° unknown word ");
    return inside;
}

static void draw_scale(Canvas frame, const Heat *heat)
{
    if (!heat->hop_count || frame.grid->plain || frame.width < 60)
        return;
    int y = frame.height - 1;
    int x = canvas_right(frame, frame.width - 2, y, INK_MUTED, " more ") - 2 * SHADES;
    canvas_right(frame, x, y, INK_MUTED, " less ");
    for (int shade = 0; shade < SHADES; shade++)
        canvas_text(frame, x + 2 * shade, y, INK_HEAT + shade, "  ");
}

void panel_attention(Canvas canvas, const Scene *scene)
{
    g_autoptr(Heat) heat = heat_of(scene, scene->desk->hop - 1);
    Canvas inside = draw_frame(canvas, scene, heat);
    bool airy = draw_spaced(canvas_hidden(inside), heat, 1) <= inside.height;
    if (draw_spaced(inside, heat, airy) > inside.height)
        panel_footnote(canvas, "more in view 2");
    else
        draw_scale(canvas, heat);
}

void panel_hops(Canvas canvas, Scene *scene)
{
    g_autoptr(Heat) heat = heat_of(scene, EVERY_HOP);
    Canvas inside = draw_frame(canvas, scene, heat);
    int rows = draw_spaced(canvas_hidden(inside), heat, 1) - 1;
    draw_spaced(panel_scroll(canvas, inside, scene, rows), heat, 1);
    if (rows <= inside.height)
        draw_scale(canvas, heat);
}
