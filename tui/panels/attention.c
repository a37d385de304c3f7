/* What the selected run attends to: one hop in the Train view, and all of them in its own. */
#include "tui/panels/panels.h"

#include "scripting/views.h"

static Heat *heat_of(const Scene *scene)
{
    return heat_new(workbench_attention(scene->desk->workbench));
}

static int rows_of(Canvas frame, const Heat *heat, int hop)
{
    return draw_heat(canvas_from(canvas_frame(canvas_hidden(frame), ""), 0, 0), heat, hop);
}

int panel_attention_rows(Canvas canvas, const Scene *scene)
{
    g_autoptr(Heat) heat = heat_of(scene);
    return rows_of(canvas, heat, views_hop(scene->desk, heat->hop_count));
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
    Canvas inside = canvas_frame(canvas, title);
    if (!heat->row_count)
        panel_placeholder(inside, scene->run ? "explain a sentence, with its [terms] in brackets"
                                             : "start a run with: train data=demo");
    if (has_unknown(heat))
        canvas_text(canvas, 2, canvas.height - 1, INK_MUTED, " ° unknown word ");
    if (heat->hop_count && !canvas.grid->plain && canvas.width >= 60) {
        int x = canvas_right(canvas, canvas.width - 2, 0, INK_MUTED, " more ") - 2 * SHADES;
        canvas_right(canvas, x, 0, INK_MUTED, " less ");
        for (int shade = 0; shade < SHADES; shade++)
            canvas_text(canvas, x + 2 * shade, 0, INK_HEAT + shade, "  ");
    }
    return inside;
}

void panel_attention(Canvas canvas, const Scene *scene)
{
    g_autoptr(Heat) heat = heat_of(scene);
    int hop = views_hop(scene->desk, heat->hop_count);
    g_autofree char *title = g_strdup_printf("attention · hop %d of %d", hop + 1, heat->hop_count);
    Canvas inside = draw_frame(canvas, scene, heat, heat->hop_count > 1 ? title : "attention");
    if (draw_heat(canvas_from(inside, 0, 0), heat, hop) > inside.height)
        panel_footnote(canvas, "more in view 2");
}

void panel_hops(Canvas canvas, Scene *scene)
{
    g_autoptr(Heat) heat = heat_of(scene);
    Canvas inside = draw_frame(canvas, scene, heat, "attention · every hop");
    int rows = rows_of(canvas, heat, EVERY_HOP), margin = rows + 2 <= inside.height;
    draw_heat(canvas_from(panel_scroll(canvas, inside, scene, rows), 0, margin), heat, EVERY_HOP);
}
