/* What the selected run attends to: one hop in the Train view, and all of them in its own. */
#include "tui/panels/panels.h"

#include "scripting/views.h"

static Heat *heat_of(const Scene *scene)
{
    return heat_new(workbench_attention(scene->desk->workbench));
}

/* With a gap, there is one above and below too. */
static int draw_spaced(Canvas inside, const Heat *heat, int hop, int gap)
{
    HeatStyle style = {hop, gap, hop == EVERY_HOP ? DETAIL_FULL : DETAIL_POLAR};
    return draw_heat(canvas_from(inside, 0, gap), heat, style) + 2 * gap;
}

int panel_attention_rows(Canvas canvas, const Scene *scene, bool airy)
{
    g_autoptr(Heat) heat = heat_of(scene);
    Canvas inside = canvas_frame(canvas_hidden(canvas), "");
    if (!heat->row_count)
        return airy ? 5 : 2; /* as for two aspects, so that little moves when they come */
    return draw_spaced(inside, heat, views_hop(scene->desk, heat->hop_count), airy);
}

static bool has_unknown(const Heat *heat)
{
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++)
        for (int i = 0; i < row->word_count; i++)
            if (row->words[i].unknown)
                return true;
    return false;
}

/* Draws the frame with its key to the marks, and returns the inside. */
static Canvas draw_frame(Canvas canvas, const Scene *scene, const Heat *heat, const char *title)
{
    Canvas inside = canvas_frame(canvas, heat->saliency ? "gradient saliency" : title);
    int start = text_width("gradient saliency") + 6;
    if (heat->has_paths && start + text_width(HEAT_PATH_KEY) + 4 <= canvas.width)
        canvas_right(canvas, canvas.width - 2, 0, INK_MUTED, " %s ", HEAT_PATH_KEY);
    if (!heat->row_count)
        panel_placeholder(inside, scene->run ? "explain a sentence, with its [terms] in brackets"
                                             : "start a run with: train data=demo");
    if (has_unknown(heat))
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
    g_autoptr(Heat) heat = heat_of(scene);
    int hop = views_hop(scene->desk, heat->hop_count);
    g_autofree char *title = g_strdup_printf("attention · hop %d of %d", hop + 1, heat->hop_count);
    Canvas inside = draw_frame(canvas, scene, heat, heat->hop_count > 1 ? title : "attention");
    bool airy = draw_spaced(canvas_hidden(inside), heat, hop, 1) <= inside.height;
    if (draw_spaced(inside, heat, hop, airy) > inside.height)
        panel_footnote(canvas, "more in view 2");
    else
        draw_scale(canvas, heat);
}

void panel_hops(Canvas canvas, Scene *scene)
{
    g_autoptr(Heat) heat = heat_of(scene);
    Canvas inside = draw_frame(canvas, scene, heat, "attention · every hop");
    int rows = draw_spaced(canvas_hidden(inside), heat, EVERY_HOP, 1) - 1;
    draw_spaced(panel_scroll(canvas, inside, scene, rows), heat, EVERY_HOP, 1);
    if (rows <= inside.height)
        draw_scale(canvas, heat);
}
