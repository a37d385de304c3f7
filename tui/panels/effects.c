/* The Sweep view's charts: scores in turn and against each setting, importance, and curves. */
#include "tui/panels/sweep.h"

#include "tui/draw/scatter.h"

enum { SCATTER_WIDTH = 24, SCATTER_HEIGHT = 10, BAR_LEAST = 5, PERCENT = 5 };

static void add_target(Canvas cell, int trial, void *targets)
{
    targets_add(targets, cell, GESTURE_CLICK, "board trial=%d", trial);
}

static void draw_dots(Canvas inside, const Scene *scene, const Scatter *scatter)
{
    if (scatter->least <= scatter->most)
        draw_scatter(inside, scatter, add_target, scene->targets);
    else
        panel_placeholder(inside, "no score yet");
}

void panel_best_so_far(Canvas canvas, const Scene *scene, const Board *board)
{
    g_autoptr(Scatter) scatter = board_progress(board);
    draw_dots(canvas_frame(canvas, "best so far"), scene, scatter);
}

void panel_trial_curves(Canvas canvas, const Board *board)
{
    g_autoptr(Chart) chart = board_curves(board);
    panel_framed_chart(canvas, chart, board->sweep->workers);
}

/* ---- Settings ---- */

static int longest_name(const Space *space)
{
    int width = 0;
    for (int d = 0; d < space->count; d++)
        width = MAX(width, text_width(space->dimensions[d].name));
    return MIN(width, 14);
}

/* The settings from `first` to before `end` have a chart beside it. */
static void draw_importance(Canvas canvas, const Scene *scene, const Board *board, int first,
                            int end)
{
    Canvas inside = canvas_frame(canvas, "importance");
    int count = board->space->count, names = longest_name(board->space);
    int top = CLAMP(board_setting_rank(board) - inside.height + 1, 0, count);
    for (int rank = top; rank < MIN(count, top + inside.height); rank++) {
        Canvas line = canvas_part(inside, 0, rank - top, inside.width, 1);
        int d = board->order[rank];
        Pen pen = d == board->setting           ? INK_ACCENT | BOLD
                  : rank >= first && rank < end ? INK_TEXT
                                                : INK_MUTED;
        canvas_fit(line, 0, 0, names, pen, board->space->dimensions[d].name);
        canvas_bar(line, names + 1, 0, line.width - names - 1 - PERCENT, INK_ACCENT,
                   board->weighed ? board->shares[d] / board->shares[board->order[0]] : 0);
        if (board->weighed)
            canvas_right(line, line.width, 0, pen, "%.0f%%", 100 * board->shares[d]);
        targets_add(scene->targets, line, GESTURE_CLICK, "board setting=%d", rank + 1);
    }
    if (!board->weighed)
        panel_footnote(canvas, "too few scores");
    else if (end - first < count)
        panel_footnote(canvas, "← → more");
}

void panel_effects(Canvas canvas, const Scene *scene, const Board *board)
{
    int count = board->space->count;
    int list = longest_name(board->space) + 5 + PERCENT + CLAMP(canvas.width / 12, BAR_LEAST, 20);
    list = MIN(MAX(list, 20), canvas.width);
    int room = canvas.width - list, most = room / SCATTER_WIDTH;
    int rows = count > most && canvas.height >= 2 * SCATTER_HEIGHT ? 2 : 1;
    int columns = MIN(most, (count + rows - 1) / rows);
    int shown = MIN(count, rows * columns);
    int first = CLAMP(board_setting_rank(board) - shown + 1, 0, count - shown);

    targets_add_wheel(scene->targets, canvas, "board setting=previous", "board setting=next");
    draw_importance(canvas_part(canvas, 0, 0, shown ? list : canvas.width, canvas.height), scene,
                    board, first, first + shown);
    for (int i = 0; i < shown; i++) {
        int row = i / columns, column = i % columns, across = MIN(columns, shown - row * columns);
        int x = room * column / across, y = canvas.height * row / rows, d = board->order[first + i];
        Canvas part = canvas_part(canvas, list + x, y, room * (column + 1) / across - x,
                                  canvas.height * (row + 1) / rows - y);
        g_autoptr(Scatter) scatter = board_against(board, d);
        draw_dots(canvas_frame(part, board->space->dimensions[d].name), scene, scatter);
    }
}
