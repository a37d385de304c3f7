#include "scripting/trials.h"

Board *trials_board(Desk *desk)
{
    return desk->board = board_update(desk->board, sweep_selected(desk->workbench));
}

static Board *find_board(Desk *desk, GError **error)
{
    Board *board = trials_board(desk);
    if (!board)
        (void)FAIL(error, "there is no sweep yet; `help sweep` says how to start one");
    return board;
}

static int step_of(const char *which)
{
    return g_str_equal(which, "next") - g_str_equal(which, "previous");
}

/* 0 unless it is a whole number from 1. */
static int number_of(const char *which)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(which, 10, 1, G_MAXINT, &number, NULL);
    return (int)number;
}

static bool choose_trial(Board *board, const char *which, GError **error)
{
    if (step_of(which))
        board_move(board, step_of(which));
    else if (g_str_equal(which, "best"))
        board_move(board, -(int)board->ranked->len);
    else if (board_rank_of(board, number_of(which)) >= 0)
        board->chosen = number_of(which);
    else
        return FAIL_USAGE(error, "%s has no trial %s; give a number, best, next or previous",
                          board->sweep->name, which);
    return true;
}

static bool choose_setting(Board *board, const char *which, GError **error)
{
    int count = board->space->count, rank = number_of(which) - 1;
    if (step_of(which) && count)
        rank = (board_setting_rank(board) + step_of(which) + count) % count;
    for (int i = 0; i < count; i++)
        if (g_str_equal(board->space->dimensions[board->order[i]].name, which))
            rank = i;
    if (rank < 0 || rank >= count)
        return FAIL_USAGE(error, "%s does not vary %s", board->sweep->name, which);
    board->setting = board->order[rank];
    return true;
}

static bool choose_sweep(Workbench *workbench, const char *which, GError **error)
{
    g_auto(GStrv) names = sweep_names(workbench);
    const Sweep *sweep = sweep_selected(workbench);
    int count = (int)g_strv_length(names);
    for (int i = 0; sweep && step_of(which) && i < count; i++)
        if (g_str_equal(names[i], sweep->name))
            return sweep_select(workbench, names[(i + step_of(which) + count) % count], error);
    return step_of(which) || sweep_select(workbench, which, error);
}

Job *trials_handle_board(const Call *call, GError **error)
{
    const char *sweep = call_option(call, "sweep"), *trial = call_option(call, "trial");
    const char *setting = call_option(call, "setting");
    if (sweep && !choose_sweep(call->workbench, sweep, error))
        return NULL;
    Board *board = find_board(call->desk, error);
    if (!board || (trial && !choose_trial(board, trial, error)) ||
        (setting && !choose_setting(board, setting, error)))
        return NULL;
    call->desk->view = VIEW_SWEEP;
    return done_if(true);
}

/* From an open trial to its run, if it has one, or else back to the leaderboard. */
static bool go_on(Desk *desk, Board *board, GError **error)
{
    const char *name = sweep_run_of(board->sweep, board->chosen);
    board->open = name != NULL;
    Run *run = name ? workbench_find(desk->workbench, name, error) : NULL;
    if (run) {
        workbench_select(desk->workbench, run);
        desk->view = VIEW_TRAIN;
    }
    return run || !name;
}

Job *trials_handle_trial(const Call *call, GError **error)
{
    Desk *desk = call->desk;
    const char *which = call->words[0];
    if (!g_strcmp0(which, "close")) {
        if (trials_board(desk) && desk->board->open)
            desk->board->open = false;
        else
            desk->view = VIEW_TRAIN;
        return done_if(true);
    }
    Board *board = find_board(desk, error);
    if (!board || (which && !choose_trial(board, which, error)))
        return NULL;
    if (!board_chosen(board))
        return done_if(FAIL(error, "%s has no trials yet", board->sweep->name));
    if (!which && board->open && desk->view == VIEW_SWEEP)
        return done_if(go_on(desk, board, error));
    board->chosen = board_chosen(board)->number;
    board->open = true;
    desk->view = VIEW_SWEEP;
    return done_if(true);
}

void trials_aim(Request *request, const Desk *desk)
{
    const Command *command = request->command;
    const Sweep *sweep = desk->view == VIEW_SWEEP ? sweep_selected(desk->workbench) : NULL;
    if (sweep && command->takes_sweep && command->arguments->kind == ARGUMENT_RUN &&
        !request->count)
        request_add(request, g_strdup(sweep->name));
}
