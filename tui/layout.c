#include "tui/layout.h"

#include "scripting/browse.h"
#include "tui/panels/errors.h"
#include "tui/panels/sweep.h"

enum { CHARTS_LEAST = 9, CHARTS_AMPLE = 16, CHART_LEAST_WIDTH = 22, LOG_LEAST = 3 };

static Canvas indent(Canvas canvas)
{
    return canvas_part(canvas, 1, 0, canvas.width - 2, canvas.height);
}

static void draw_charts(Canvas canvas, const Scene *scene, Run *const *runs, int count)
{
    int loss = canvas.width >= 2 * CHART_LEAST_WIDTH ? canvas.width / 2 : 0;
    panel_chart(canvas_part(canvas, 0, 0, loss, canvas.height), scene, CHART_LOSS, runs, count);
    panel_chart(canvas_part(canvas, loss, 0, canvas.width - loss, canvas.height), scene,
                CHART_SCORE, runs, count);
}

/* Short of room, the loss goes first and then the matrix. */
static void draw_figures_row(Canvas canvas, const Scene *scene)
{
    int matrix = MAX(panel_confusion_least_width(scene), MIN(canvas.width / 3, 56));
    matrix = MIN(matrix, canvas.width / 2);
    if (matrix < 30)
        matrix = 0;
    int charts = canvas.width - matrix;
    draw_charts(canvas_part(canvas, 0, 0, charts, canvas.height), scene, &scene->run,
                scene->run != NULL);
    panel_confusion(canvas_part(canvas, charts, 0, matrix, canvas.height), scene);
}

static void draw_train(Canvas canvas, Scene *scene)
{
    int wanted = panel_attention_rows(canvas, scene, true) + FRAME;
    if (canvas.height - wanted < CHARTS_AMPLE)
        wanted = panel_attention_rows(canvas, scene, false) + FRAME;
    int share = MAX(canvas.height * 2 / 5, canvas.height - CHARTS_AMPLE);
    int rows = MIN(wanted, MAX(MIN(share, canvas.height - CHARTS_LEAST), 2 + FRAME));
    if (canvas.height - rows < CHARTS_LEAST)
        rows = canvas.height;
    panel_attention(canvas_cut_bottom(&canvas, rows), scene);
    draw_figures_row(canvas, scene);
}

static void draw_runs(Canvas canvas, Scene *scene)
{
    Desk *desk = scene->desk;
    int wanted = browse_roster(desk)->rows->len + 1 + FRAME;
    int spare = MIN(MAX(canvas.height - wanted, (canvas.height + 1) / 2), canvas.height * 2 / 3);
    Canvas below = canvas_cut_bottom(&canvas, spare >= CHARTS_LEAST ? spare : 0);
    if (desk->pages)
        browse_move(desk, desk->pages * MAX(canvas.height - 1 - FRAME, 1));
    scene->run = workbench_selected(desk->workbench);
    g_autoptr(GPtrArray) charted = browse_charted(desk);
    if (below.height && charted->len > 1)
        draw_charts(below, scene, (Run **)charted->pdata, charted->len);
    else if (below.height)
        draw_figures_row(below, scene);
    panel_runs(canvas, scene, charted);
}

/* Under a view lie its run's progress and the end of the log, which grows to hold a long answer. */
static void draw_body(Canvas canvas, Scene *scene)
{
    View view = scene->desk->view;
    int usual = view == VIEW_ATTENTION ? 1 + canvas.height / 20 : MAX(LOG_LEAST, canvas.height / 6);
    int rows = MAX(usual, log_wanted_rows(scene->log, indent(canvas)));
    bool crowded = rows > usual && rows > canvas.height - 1 - 2 * FRAME;
    if (view == VIEW_HELP) {
        panel_help(canvas, scene);
    } else if (view == VIEW_LOG || crowded || (view == VIEW_TRAIN && scene->desk->pages < 0)) {
        panel_status(indent(canvas_cut_bottom(&canvas, 1)), scene);
        panel_log(canvas, scene);
    } else {
        log_draw(scene->log, indent(canvas_cut_bottom(&canvas, rows)), 0);
        panel_status(indent(canvas_cut_bottom(&canvas, 1)), scene);
        (view == VIEW_TRAIN    ? draw_train
         : view == VIEW_ERRORS ? panel_errors
         : view == VIEW_SWEEP  ? panel_sweep
         : view == VIEW_RUNS   ? draw_runs
                               : panel_hops)(canvas, scene);
    }
}

void layout_draw(Canvas canvas, Scene *scene, int *cursor_x, int *cursor_y)
{
    Desk *desk = scene->desk;
    if (desk->view != scene->scrolled_view)
        scene->scroll = 0;
    scene->scrolled_view = desk->view;
    scene->run = workbench_selected(desk->workbench);
    scene->prompt = prompt_state();
    g_array_set_size(scene->targets, 0);

    panel_hints(indent(canvas_cut_bottom(&canvas, canvas.height > 4)), scene);
    int rows = MIN(panel_prompt_rows(canvas, scene), MAX(canvas.height / 3, 1));
    panel_prompt(canvas_cut_bottom(&canvas, rows), scene, cursor_x, cursor_y);
    panel_header(canvas_part(canvas, 0, 0, canvas.width, 1), scene);
    canvas = canvas_part(canvas, 0, 1, canvas.width, canvas.height - 1);
    draw_body(canvas, scene);
    panel_choices(canvas, scene);
    desk->pages = 0;
    outlines_sweep(scene->outlines);
}
