/* A sweep's trials, best first, and the one that is open. */
#include "tui/panels/sweep.h"

enum { GUTTER = 2 };

static void add_wheel(Canvas canvas, const Scene *scene)
{
    targets_add_wheel(scene->targets, canvas, "board trial=previous", "board trial=next");
}

/* A click chooses a trial, and a second one opens it. */
static void draw_marks(Canvas line, const Scene *scene, const BoardRow *row, bool chosen)
{
    if (chosen) {
        canvas_put(line, 0, 0, INK_ACCENT | BOLD, U'▸');
        canvas_emphasise(canvas_part(line, GUTTER, 0, line.width, 1), true);
    }
    targets_add(scene->targets, line, GESTURE_CLICK, chosen ? "trial %d" : "board trial=%d",
                row->number);
}

void panel_leaderboard(Canvas canvas, Scene *scene, Board *board)
{
    const Sweep *sweep = board->sweep;
    const char *source = text_at(sweep->data, "source");
    g_autofree char *measure = board_measure(board);
    g_autofree char *title = g_strconcat(sweep->name, " · ", text_at(board->definition, "search"),
                                         *source ? " · " : NULL, source, " · ", measure, NULL);
    Canvas inside = canvas_frame(canvas, title);
    int count = (int)board->ranked->len, page = MAX(inside.height - 1, 1);
    if (!count) {
        panel_placeholder(inside, sweep->workers ? "waiting for a trial" : "no trial has started");
        return;
    }
    add_wheel(canvas, scene);
    int chosen = board_rank_of(board, board_chosen(board)->number);
    scene->scroll = CLAMP(scene->scroll, chosen - page + 1, chosen);
    scene->scroll = CLAMP(scene->scroll, 0, MAX(count - page, 0));
    g_autofree char *note =
        g_strdup_printf("%s of %s", digits_count(chosen + 1).text, digits_count(count).text);
    panel_footnote(canvas, note);

    g_autoptr(Tabular) table = board_table(board, scene->scroll, page);
    draw_table(canvas_from(inside, GUTTER, 0), table);
    for (int y = 1; y < tabular_rows(table); y++) {
        int rank = scene->scroll + y - 1;
        draw_marks(canvas_part(inside, 0, y, inside.width, 1), scene, board_row(board, rank),
                   rank == chosen);
    }
}

void panel_trial(Canvas canvas, const Scene *scene, const Board *board)
{
    const BoardRow *row = board_chosen(board);
    g_autofree char *title =
        g_strdup_printf("%s · trial %d · ranked %s of %s", board->sweep->name, row->number,
                        digits_count(board_rank_of(board, row->number) + 1).text,
                        digits_count(board->ranked->len).text);
    Canvas inside = canvas_frame(canvas, title);
    g_autoptr(Tabular) facts = board_facts(board, row, false);
    g_autoptr(Tabular) settings = board_settings(board, row);
    int below = draw_table(canvas_hidden(inside), facts) + 1;
    bool roomy = below + tabular_rows(settings) <= inside.height;
    g_autoptr(Tabular) all = roomy ? NULL : board_facts(board, row, true);
    draw_table(inside, all ?: facts);
    if (roomy)
        draw_table(canvas_from(inside, 0, below), settings);
    panel_footnote(canvas, sweep_run_of(board->sweep, row->number)
                               ? "Enter opens its run · Esc back"
                               : "Esc back");
    add_wheel(canvas, scene);
    targets_add(scene->targets, canvas, GESTURE_CLICK, "trial close");
}
