/* Where the Sweep view's panels go, and the row under them. */
#include "tui/panels/sweep.h"

enum { PANEL_LEAST = 8, PANEL_AMPLE = 9, TABLE_WIDTH = 46, SETTING_WIDTH = 8 };

static void draw_welcome(Canvas canvas)
{
    static const char *const examples[][2] = {
        {"sweep data=demo model=holo,tensor hops=1..4", "try every pair"},
        {"sweep data=demo lr=1e-4..1e-2 dropout=0..0.7", "search two ranges"},
        {"help sweep", "budgets, seeds and pruning"},
    };
    enum { COUNT = G_N_ELEMENTS(examples), NOTES = 47, WIDTH = 73 };
    Canvas inside = canvas_frame(canvas, "no sweep yet");
    Canvas text = canvas_part(inside, MAX((inside.width - WIDTH) / 2, 0),
                              MAX((inside.height - COUNT - 4) / 2, 0), inside.width, inside.height);
    canvas_text(text, 0, 0, INK_TEXT, "A sweep tries many settings, and finds the best on dev.");
    for (int i = 0; i < COUNT; i++) {
        canvas_text(text, 0, 2 + i, INK_ACCENT, examples[i][0]);
        canvas_text(text, NOTES, 2 + i, INK_MUTED, examples[i][1]);
    }
    canvas_text(text, 0, 3 + COUNT, INK_MUTED,
                "One that another process starts in this workspace shows here too.");
}

/* With the height, the curves lie under the best so far; without, at the right of the lower row.
 * An open trial's have the whole side. An objective has none. */
void panel_sweep(Canvas canvas, Scene *scene)
{
    Board *board = desk_board(scene->desk);
    if (!board) {
        draw_welcome(canvas);
        return;
    }
    bool curves = !json_is_true(json_object_get(board->definition, "objective"));
    bool tall = canvas.height >= 3 * PANEL_AMPLE;
    int lower =
        tall ? canvas.height / 3 + (canvas.height - 3 * PANEL_AMPLE) / 5 : canvas.height / 2;
    if (lower < PANEL_LEAST - 1 || !board->space->count)
        lower = 0;
    int upper = canvas.height - lower;
    int side = canvas.width >= 70 ? canvas.width * (canvas.width < 100 ? 35 : 42) / 100 : 0;
    if (side) /* the charts get what the leaderboard is unlikely to need */
        side = CLAMP(canvas.width - TABLE_WIDTH - SETTING_WIDTH * board->space->count, side,
                     canvas.width * 3 / 5);
    if (board->open && canvas.width >= 100)
        side = MAX(canvas.width / 2, canvas.width - 70);
    Canvas left = canvas_part(canvas, 0, 0, canvas.width - side, upper);
    Canvas right = canvas_part(canvas, left.width, 0, side, upper);
    Canvas below = canvas_part(canvas, 0, upper, canvas.width, lower);

    if (scene->desk->pages)
        board_move(board, scene->desk->pages * MAX(upper - 3, 1));
    if (board->open)
        panel_trial(left, scene, board);
    else
        panel_leaderboard(left, scene, board);

    if (side && curves && board->open) {
        panel_trial_curves(right, board);
    } else if (side && curves && tall) {
        panel_best_so_far(canvas_part(right, 0, 0, side, upper - upper / 2), scene, board);
        panel_trial_curves(canvas_part(right, 0, upper - upper / 2, side, upper / 2), board);
    } else if (side) {
        panel_best_so_far(right, scene, board);
        if (curves && lower) {
            panel_trial_curves(canvas_part(below, left.width, 0, side, lower), board);
            below = canvas_part(below, 0, 0, left.width, lower);
        }
    }
    if (lower)
        panel_effects(below, scene, board);
}

/* ---- The status row ---- */

/* What does not fit is left out whole. */
static int add_note(Canvas canvas, int x, const char *before, Pen pen, const char *text,
                    const char *after)
{
    if (x + 3 + text_width(before) + text_width(text) + text_width(after) > canvas.width)
        return x;
    x = canvas_print(canvas, x, 0, INK_MUTED, " · %s", before);
    return canvas_text(canvas, canvas_text(canvas, x, 0, pen, text), 0, INK_MUTED, after);
}

static int draw_gauge(Canvas canvas, const Board *board)
{
    const Sweep *sweep = board->sweep;
    int started = (int)board->rows->len;
    int x = canvas_print(canvas, 0, 0, INK_TEXT, "trial %s", digits_count(started).text);
    if (sweep->most_trials)
        x = canvas_print(canvas, x, 0, INK_TEXT, "/%s", digits_count(sweep->most_trials).text);
    double ended = started - board->counts[TRIAL_RUNNING] - board->counts[TRIAL_WAITING];
    double done = MAX(sweep->most_trials ? ended / sweep->most_trials : 0,
                      sweep->most_time > 0 ? sweep->seconds / sweep->most_time : 0);
    Ink ink = sweep->state <= SWEEP_FINALS     ? INK_ACCENT
              : sweep->state == SWEEP_FINISHED ? INK_GOOD
                                               : INK_WARNING;
    int width = CLAMP(canvas.width / 6, 8, 40);
    canvas_bar(canvas, x + 1, 0, width, ink, sweep->state == SWEEP_FINISHED ? 1 : done);
    return canvas_text(canvas, x + width + 3, 0, ink,
                       sweep->behind ? "reading" : sweep_state_names[sweep->state]);
}

bool panel_sweep_status(Canvas canvas, const Scene *scene)
{
    const Board *board = desk_board(scene->desk);
    if (!board)
        return false;
    const Sweep *sweep = board->sweep;
    const BoardRow *leader = board_leader(board);
    json_t *test = json_object_get(json_object_get(sweep->outcome, "best"), "test");
    int x = draw_gauge(canvas, board);
    if (leader) {
        double score = leader->place && leader->fresh.count ? leader->fresh.mean : leader->score;
        x = add_note(canvas, x, leader->place ? "winner " : "best ", BOLD,
                     board_digits(board, score).text, "");
    }
    if (json_is_object(test))
        x = add_note(canvas, x, "test ", BOLD, board_digits(board, number_at(test, "mean")).text,
                     "");
    if (board->counts[TRIAL_FAILED])
        x = add_note(canvas, x, "", INK_BAD, digits_count(board->counts[TRIAL_FAILED]).text,
                     " failed");
    if (board->counts[TRIAL_PRUNED])
        x = add_note(canvas, x, "", INK_MUTED, digits_count(board->counts[TRIAL_PRUNED]).text,
                     " pruned");
    if (sweep->workers)
        x = add_note(canvas, x, "", INK_MUTED, digits_count(sweep->workers).text,
                     sweep->workers > 1 ? " workers" : " worker");
    add_note(canvas, x, "", INK_MUTED, digits_duration(sweep->seconds).text, "");
    return true;
}
