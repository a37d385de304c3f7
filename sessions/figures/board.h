/* What the Sweep view shows of a sweep: its trials in order, each setting's importance, and what
 * the user has chosen. It takes in only the trials that have changed. Main thread only. */
#pragma once

#include "sessions/figures/chart.h"
#include "sessions/figures/report.h"
#include "sessions/figures/scatter.h"
#include "sessions/figures/tabular.h"
#include "sessions/spread.h"
#include "sessions/sweep.h"

typedef struct {
    int number;
    TrialState state;
    double score; /* or NAN */
    Spread fresh; /* of a finalist's runs that have finished */
    int place;    /* among the finalists, from 1, once there is a winner; else 0 */
    bool placed;  /* whether `point` could be read */
    Point point;
} BoardRow;

typedef struct Board {
    const Sweep *sweep; /* as last given, and valid for as long */
    const Space *space; /* the sweep's */
    GPtrArray *rows;    /* of BoardRow, as the sweep has them */
    GPtrArray *ranked;  /* the same, best first */
    int counts[TRIAL_FAILED + 1];

    bool weighed;              /* whether there are shares yet */
    double shares[SPACE_MOST]; /* of importance, by dimension */
    int order[SPACE_MOST];     /* the dimensions, the most important first */

    int chosen;  /* a trial's number, or 0 to follow the leader */
    bool open;   /* its details take the leaderboard's place */
    int setting; /* the dimension chosen, or -1 for the most important */

    json_t *definition; /* held, so that no other sweep's can have its address */
    uint64_t revision;
    struct Search *search;
    int weighed_at; /* how many trials had ended when the shares were last moved */
    bool eased;     /* they went only part of the way */
} Board;

/* Takes `board`, which may be NULL, and returns one that is up to date; NULL if `sweep` is. */
Board *board_update(Board *board, const Sweep *sweep);
void board_free(Board *board);

static inline const BoardRow *board_row(const Board *board, int rank)
{
    return board->ranked->pdata[rank];
}

static inline const Trial *board_trial(const Board *board, const BoardRow *row)
{
    return board->sweep->trials->pdata[row->number - 1];
}

/* From 0; -1 if there is no such trial. */
int board_rank_of(const Board *board, int number);

/* NULL only if there are no trials. */
const BoardRow *board_chosen(const Board *board);

/* The best of the finished trials, or the winner; NULL if there is none. */
const BoardRow *board_leader(const Board *board);

/* Chooses the trial so many rows further down, or the nearest there is. */
void board_move(Board *board, int rows);

/* Where the chosen setting comes in `order`. */
int board_setting_rank(const Board *board);

/* ---- Figures ---- */

/* Such as "dev macro-F1". */
char *board_measure(const Board *board);

/* With as many digits as the sweep's scores need. */
Digits board_digits(const Board *board, double score);

/* At most `count` rows from `first`. Settings come by importance, the least last. */
Tabular *board_table(const Board *board, int first, int count);

/* A trial's state and scores, and if `with_settings` those too, on one row. */
Tabular *board_facts(const Board *board, const BoardRow *row, bool with_settings);

/* Its settings, beside the leader's and what was searched. */
Tabular *board_settings(const Board *board, const BoardRow *row);

/* Each trial's score in turn, under the best so far; and scores against one dimension. */
Scatter *board_progress(const Board *board);
Scatter *board_against(const Board *board, int dimension);

/* The open trial's runs; or else those that are running, or the leaders. */
Chart *board_curves(const Board *board);
