/* Commands and keys of the Sweep view. */
#include "scripting/commands/areas.h"

#include "sessions/figures/board.h"

static Board *find_board(Desk *desk, GError **error)
{
    Board *board = desk_board(desk);
    if (!board)
        (void)FAIL(error, "there is no sweep yet; `help sweep` says how to start one");
    return board;
}

static bool choose_trial(Board *board, const char *which, GError **error)
{
    if (word_step(which))
        board_move(board, word_step(which));
    else if (g_str_equal(which, "best"))
        board_move(board, -(int)board->ranked->len);
    else if (board_rank_of(board, word_number(which, G_MAXINT)) >= 0)
        board->chosen = word_number(which, G_MAXINT);
    else
        return FAIL_USAGE(error, "%s has no trial %s; give a number, best, next or previous",
                          board->sweep->name, which);
    return true;
}

static bool choose_setting(Board *board, const char *which, GError **error)
{
    int count = board->space->count, rank = word_number(which, G_MAXINT) - 1;
    if (word_step(which) && count)
        rank = (board_setting_rank(board) + word_step(which) + count) % count;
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
    if (!word_step(which))
        return sweep_select(workbench, which, error);
    g_auto(GStrv) names = sweep_names(workbench);
    const Sweep *sweep = sweep_selected(workbench);
    int count = (int)g_strv_length(names);
    int now = sweep ? names_index((const char *const *)names, sweep->name) : -1;
    return now < 0 ||
           sweep_select(workbench, names[(now + word_step(which) + count) % count], error);
}

static Job *handle_board(const Call *call, GError **error)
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

static Job *handle_trial(const Call *call, GError **error)
{
    Desk *desk = call->desk;
    const char *which = call->words[0];
    if (!g_strcmp0(which, "close")) {
        if (desk_board(desk) && desk->board->open)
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

// clang-format off
const Command trials_commands[] = {
    {"board", .options =
     {{"sweep", .help = "A sweep's name, next or previous"},
      {"trial", .help = "A trial's number, best, next or previous"},
      {"setting", .help = "The one to chart: a name, a place by importance, next or previous"}},
     .summary = "Choose what the Sweep view shows",
     .example = "board trial=12 setting=lr",
     .handler = handle_board, .screen_only = true},
    {"trial", {{ARGUMENT_WORD, "WHICH", .optional = true}},
     .summary = "Open a trial of the selected sweep",
     .details = "WHICH is a number, best, next, previous or close; by default the chosen trial. If "
                "that is open already and its model was kept, it goes on to its run.",
     .example = "trial 12",
     .handler = handle_trial, .screen_only = true},
    {0},
};

const Binding sweeps_keys[] = {
    {"Up", "board trial=previous", .help = "Choose the trial above", .idle = true},
    {"Down", "board trial=next", .help = "Choose the trial below", .hint = "trial", .idle = true},
    {"Enter", "trial", .help = "Open it, and then its run", .hint = "open", .idle = true},
    {"Esc", "trial close", .help = "Close it"},
    {"Left", "board setting=previous", .help = "Chart a more important setting", .idle = true},
    {"Right", "board setting=next", .help = "Chart a less important one", .hint = "setting",
     .idle = true},
    {"F7", "board sweep=previous", .help = "Show the previous sweep"},
    {"F8", "board sweep=next", .help = "Show the next sweep", .hint = "next sweep"},
    {0},
};
// clang-format on
