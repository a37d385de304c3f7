#include "tui/stage/slides.h"

#include "sessions/fields.h"
#include "tui/draw/banner.h"
#include "tui/draw/prose.h"
#include "tui/panels/attention.h"

enum { MEASURE = 76, LARGEST_SCALE = 4, TWO_CHARTS_FROM = 100, CHART_LEAST = 6, HOPS_FROM = 22 };

/* The place for `rows` rows: a little above the middle, where the eye puts it. */
static Canvas settle(Canvas canvas, int rows)
{
    int top = MAX(canvas.height - rows, 0) * 2 / 5;
    return canvas_part(canvas, 0, top, canvas.width, canvas.height - top);
}

static void mark_if_cut(Canvas canvas, int rows)
{
    if (rows > canvas.height)
        canvas_right(canvas, canvas.width, canvas.height - 1, INK_MUTED, " …");
}

/* ---- Words ---- */

/* With a scale of 0, in ordinary letters. Gives 0 if the title cannot be set at that scale. */
static int draw_title_at(Canvas canvas, const Slide *slide, int scale)
{
    const char *title = text_at(slide->fields, "heading"), *text = text_at(slide->fields, "text");
    int y = scale ? draw_banner(canvas, INK_ACCENT, title, scale, true)
                  : draw_prose(canvas, title, (ProseStyle){INK_ACCENT | BOLD, .centred = true});
    if (!y && scale)
        return 0;
    if (!scale) {
        int width = MIN(text_width(title) + 4, canvas.width);
        canvas_fill(canvas, (canvas.width - width) / 2, y++, width, INK_ACCENT, U'━');
    }
    if (!*text)
        return y;
    y += 1 + scale / 2;
    return y + draw_prose(canvas_from(canvas, 0, y), text, (ProseStyle){INK_TEXT, true, 1});
}

void slide_draw_title(Canvas canvas, const Slide *slide)
{
    int scale = LARGEST_SCALE + 1, rows;
    do
        rows = draw_title_at(canvas_hidden(canvas), slide, --scale);
    while (scale && (!rows || rows > canvas.height - (scale > 1) * canvas.height / 8));
    draw_title_at(settle(canvas, rows), slide, scale);
}

void slide_draw_text(Canvas canvas, const Slide *slide)
{
    const char *text = text_at(slide->fields, "text");
    Canvas column = canvas_part(canvas, 0, 0, MIN(canvas.width, MEASURE), canvas.height);
    ProseStyle style = {INK_TEXT, .air = 2};
    while (style.air && draw_prose(canvas_hidden(column), text, style) > canvas.height)
        style.air--;
    int rows = draw_prose(canvas_hidden(column), text, style);
    draw_prose(settle(column, rows), text, style);
    mark_if_cut(canvas, rows);
}

/* ---- Attention ---- */

/* On one row, the figure's title and as many of its keys as fit. */
static void draw_key_row(Canvas canvas, const Attention *view)
{
    g_autoptr(Heat) heat = attention_heat(view);
    int start = canvas_text(canvas, 0, 0, INK_MUTED, heat->title), end = canvas.width + 1;
    for (int i = heat->key_count; i-- > 0;) {
        int width = draw_heat_key(canvas_hidden(canvas), &heat->keys[i]);
        if (width && end - width > start)
            draw_heat_key(canvas_from(canvas, end -= width, 0), &heat->keys[i]);
    }
}

typedef struct {
    int hop;    /* for views that leave it to the room */
    bool keyed; /* each view has its key row */
    int gap;
    bool terse;
} Spacing;

static Spacing tightest(const Exhibit *exhibit, bool terse)
{
    /* Only their key rows tell stacked views apart. */
    return (Spacing){LAST_HOP, .keyed = exhibit->count > 1, .terse = terse};
}

static int draw_views(Canvas canvas, const Exhibit *exhibit, Spacing spacing, Targets *targets)
{
    int y = 0;
    for (int i = 0; i < exhibit->count; i++) {
        Attention view = *exhibit->views[i];
        view.options.hop = view.options.hop == FITTING_HOPS ? spacing.hop : view.options.hop;
        view.options.terse = spacing.terse;
        y += i ? spacing.gap + 1 : 0;
        if (spacing.keyed)
            draw_key_row(canvas_from(canvas, 0, y), &view);
        y += spacing.keyed + spacing.gap;
        Canvas room = canvas_from(canvas, 0, y);
        /* This height only picks a style. Views that are stacked all get the tightest. */
        room.height = exhibit->count > 1 ? 1 : canvas.height - y;
        y += panel_attention_bare(room, &view, i ? NULL : targets);
    }
    return y;
}

int slide_attention_least_rows(Canvas canvas, const Scene *scene)
{
    const Exhibit *exhibit = &scene->desk->talk->exhibit;
    canvas.height = 1;
    return draw_views(canvas_hidden(canvas), exhibit, tightest(exhibit, true), NULL);
}

void slide_draw_attention(Canvas canvas, const Scene *scene)
{
    const Exhibit *exhibit = &scene->desk->talk->exhibit;
    const Spacing spacings[] = {{canvas.height >= HOPS_FROM ? EVERY_HOP : LAST_HOP, true, .gap = 1},
                                {LAST_HOP, true, .gap = 1},
                                {LAST_HOP, true, .gap = 0},
                                tightest(exhibit, false),
                                tightest(exhibit, true)};
    int rows = G_MAXINT;
    size_t tried = 0;
    while (rows > canvas.height && tried < G_N_ELEMENTS(spacings))
        rows = draw_views(canvas_hidden(canvas), exhibit, spacings[tried++], NULL);
    if (rows > canvas.height) { /* on a row of its own, as the last column holds numbers */
        mark_if_cut(canvas, rows);
        canvas_cut_bottom(&canvas, 1);
    }
    draw_views(settle(canvas, rows), exhibit, spacings[tried - 1], scene->targets);
}

/* ---- Charts ---- */

static void draw_curves(Canvas canvas, const Scene *scene, ChartKind kind)
{
    const Talk *talk = scene->desk->talk;
    g_autoptr(Chart) chart = chart_of_runs(kind, talk_runs(talk), talk_slide(talk)->runs->len,
                                           (Lens){0}, scene->outlines);
    if (!chart_is_empty(chart))
        draw_titled_chart(canvas, chart);
}

static void draw_both(Canvas canvas, const Scene *scene)
{
    int gap = 2 + canvas.width / 40, width = (canvas.width - gap) / 2;
    draw_curves(canvas_part(canvas, 0, 0, width, canvas.height), scene, CHART_LOSS);
    draw_curves(canvas_part(canvas, width + gap, 0, width, canvas.height), scene, CHART_SCORE);
}

void slide_draw_curves(Canvas canvas, const Scene *scene)
{
    const char *show = text_at(talk_slide(scene->desk->talk)->fields, "show");
    if (g_str_equal(show, "both"))
        draw_both(canvas, scene);
    else
        draw_curves(canvas, scene, g_str_equal(show, "loss") ? CHART_LOSS : CHART_SCORE);
}

void slide_draw_training(Canvas canvas, const Scene *scene)
{
    const Talk *talk = scene->desk->talk;
    const Attention *view = talk->exhibit.count ? talk->exhibit.views[0] : NULL;
    int gap = canvas.height >= 16, bottom = canvas.height - 1;
    draw_run_progress(canvas_part(canvas, 0, bottom, canvas.width, 1), *talk_runs(talk));
    bottom -= gap;
    if (view) {
        Canvas tight = canvas_part(canvas, 0, 0, canvas.width, 1);
        /* For a moment the run has no weights, which is not worth telling an audience. */
        bool answered = json_object_get(json_array_get(attention_rows(view), 0), "label");
        int rows = answered ? panel_attention_bare(canvas_hidden(tight), view, NULL) : 2;
        rows = MIN(rows, MAX(bottom - CHART_LEAST, 1));
        if (answered)
            panel_attention_bare(canvas_part(canvas, 0, bottom - rows, canvas.width, rows), view,
                                 NULL);
        bottom -= rows + gap;
    }
    canvas = canvas_part(canvas, 0, 0, canvas.width, bottom);
    if (canvas.width >= TWO_CHARTS_FROM)
        draw_both(canvas, scene);
    else
        draw_curves(canvas, scene, CHART_SCORE);
}

void slide_draw_confusion(Canvas canvas, const Slide *slide)
{
    g_autoptr(Matrix) matrix = matrix_new(((const Run *)slide->runs->pdata[0])->scores);
    draw_matrix(canvas, matrix);
}
