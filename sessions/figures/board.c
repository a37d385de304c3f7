#include "sessions/figures/board.h"

#include "sessions/search/importance.h"

#include <math.h>

#define LARGEST 1e100 /* an axis must be able to subtract scores */

static Board *board_new(const Sweep *sweep)
{
    Board *board = g_new(Board, 1);
    *board = (Board){.space = sweep->space,
                     .rows = g_ptr_array_new_with_free_func(g_free),
                     .ranked = g_ptr_array_new(),
                     .setting = -1,
                     .definition = json_incref(sweep->definition),
                     .revision = sweep->revision - 1};
    board->search = search_new(board->space, SEARCH_TPE, 0);
    for (int d = 0; d < SPACE_MOST; d++)
        board->order[d] = d;
    return board;
}

void board_free(Board *board)
{
    search_free(board->search);
    g_ptr_array_unref(board->rows);
    g_ptr_array_unref(board->ranked);
    json_decref(board->definition);
    g_free(board);
}

/* ---- Keeping up ---- */

static bool has_ended(TrialState state)
{
    return state >= TRIAL_FINISHED;
}

static void read_trial(Board *board, BoardRow *row)
{
    static const Standing standings[] = {[TRIAL_FINISHED] = STANDING_DONE,
                                         [TRIAL_PRUNED] = STANDING_PRUNED,
                                         [TRIAL_FAILED] = STANDING_FAILED};
    const Trial *trial = board_trial(board, row);
    row->state = trial->state;
    row->score = trial->state == TRIAL_FAILED ? NAN : CLAMP(trial->score, -LARGEST, LARGEST);
    row->placed = point_from_json(board->space, trial->settings, &row->point);
    if (row->placed && has_ended(row->state))
        search_tell(board->search, row->number, &row->point, standings[row->state], row->score);
}

static void read_trials(Board *board)
{
    memset(board->counts, 0, sizeof board->counts);
    for (guint i = 0; i < board->sweep->trials->len; i++) {
        if (i == board->rows->len) {
            g_ptr_array_add(board->rows,
                            g_memdup2(&(BoardRow){.number = (int)i + 1}, sizeof(BoardRow)));
            g_ptr_array_add(board->ranked, board->rows->pdata[i]);
        }
        BoardRow *row = board->rows->pdata[i];
        if (!has_ended(row->state))
            read_trial(board, row);
        row->fresh = (Spread){0};
        row->place = 0;
        board->counts[row->state]++;
    }
}

static void read_finals(Board *board)
{
    for (guint i = 0; i < board->sweep->finals->len; i++) {
        const Trial *run = board->sweep->finals->pdata[i];
        if (run->state == TRIAL_FINISHED)
            spread_add(&((BoardRow *)board->rows->pdata[run->number - 1])->fresh, run->score);
    }
    size_t i;
    json_t *finalist;
    json_array_foreach (json_object_get(board->sweep->outcome, "finalists"), i, finalist) {
        int rank = board_rank_of(board, (int)number_at(finalist, "trial"));
        if (rank >= 0)
            ((BoardRow *)board->ranked->pdata[rank])->place = (int)i + 1;
    }
}

/* A pruned trial's score is of a few epochs, or one seed, so it ranks below every full one. */
static int tier(const BoardRow *row)
{
    if (row->place)
        return row->place;
    return G_MAXINT16 + (row->state == TRIAL_FAILED) + 2 * !!isnan(row->score) +
           (row->state == TRIAL_PRUNED);
}

static int by_standing(const void *a, const void *b)
{
    const BoardRow *left = *(BoardRow *const *)a, *right = *(BoardRow *const *)b;
    if (tier(left) != tier(right))
        return tier(left) - tier(right);
    return left->score > right->score   ? -1
           : left->score < right->score ? 1
                                        : left->number - right->number;
}

static int by_share(const void *a, const void *b, void *data)
{
    const double *shares = data;
    double left = shares[*(const int *)a], right = shares[*(const int *)b];
    return (left < right) - (left > right);
}

/* During the search, shares wait for a fiftieth more trials and then move part of the way, so that
 * panels seldom change places. */
static void weigh(Board *board)
{
    int ended = (int)board->rows->len - board->counts[TRIAL_RUNNING] - board->counts[TRIAL_WAITING];
    bool searching = board->sweep->state == SWEEP_SEARCHING;
    bool due =
        searching ? ended > board->weighed_at * 51 / 50 : ended > board->weighed_at || board->eased;
    double shares[SPACE_MOST];
    if (!due)
        return;
    board->weighed_at = ended;
    board->eased = searching && board->weighed;
    if (!importance_estimate(board->search, shares))
        return;
    board->weighed = true;
    for (int d = 0; d < board->space->count; d++)
        board->shares[d] += (board->eased ? 0.3 : 1) * (shares[d] - board->shares[d]);
    g_qsort_with_data(board->order, board->space->count, sizeof(int), by_share, board->shares);
}

Board *board_update(Board *board, const Sweep *sweep)
{
    if (board &&
        (!sweep || sweep->definition != board->definition || sweep->trials->len < board->rows->len))
        g_clear_pointer(&board, board_free);
    if (!sweep)
        return NULL;
    board = board ?: board_new(sweep);
    board->sweep = sweep;
    if (board->revision == sweep->revision)
        return board;
    board->revision = sweep->revision;
    read_trials(board);
    read_finals(board);
    g_ptr_array_sort(board->ranked, by_standing);
    weigh(board);
    return board;
}

/* ---- Choosing ---- */

int board_rank_of(const Board *board, int number)
{
    for (guint rank = 0; rank < board->ranked->len; rank++)
        if (board_row(board, (int)rank)->number == number)
            return (int)rank;
    return -1;
}

const BoardRow *board_chosen(const Board *board)
{
    int rank = board->chosen ? board_rank_of(board, board->chosen) : 0;
    return board->ranked->len ? board_row(board, MAX(rank, 0)) : NULL;
}

const BoardRow *board_leader(const Board *board)
{
    for (guint rank = 0; rank < board->ranked->len; rank++) {
        const BoardRow *row = board_row(board, (int)rank);
        if (row->place || (row->state == TRIAL_FINISHED && !isnan(row->score)))
            return row;
    }
    return NULL;
}

/* A step past the top follows the leader again. */
void board_move(Board *board, int rows)
{
    if (!board->ranked->len)
        return;
    int rank = board_rank_of(board, board_chosen(board)->number) + rows;
    int number = board_row(board, CLAMP(rank, 0, (int)board->ranked->len - 1))->number;
    board->chosen = rank < 0 && !board->open ? 0 : number;
}

int board_setting_rank(const Board *board)
{
    for (int rank = 0; rank < board->space->count; rank++)
        if (board->order[rank] == board->setting)
            return rank;
    return 0;
}
