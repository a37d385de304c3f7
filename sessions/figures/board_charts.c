/* A sweep's scores as dots, and its trials' curves. */
#include "sessions/figures/board.h"

#include "engine/formulas.h"

#include <math.h>

enum { MOST_CURVES = 4 };

/* ---- Dots ---- */

/* Holds the scores of all trials, or of the finished ones if there are any. A few disasters would
 * flatten the rest, so the lower half of the range goes while it has under a tenth of them. */
static Scatter *scatter_of(const Board *board, bool all)
{
    g_autofree double *scores = g_new(double, board->rows->len);
    int count = 0;
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < board->rows->len; i++) {
        const BoardRow *row = board->rows->pdata[i];
        most = fmax(most, row->score);
        if (isnan(row->score) ||
            (!all && board->counts[TRIAL_FINISHED] && row->state != TRIAL_FINISHED))
            continue;
        scores[count++] = row->score;
        least = MIN(least, row->score);
    }
    for (int halvings = 0; halvings < 20 && least < most; halvings++) {
        int below = 0;
        for (int i = 0; i < count; i++)
            below += scores[i] < (least + most) / 2;
        if (10 * below >= count)
            break;
        least = (least + most) / 2;
    }
    Scatter *scatter = scatter_new();
    scatter->least = least;
    scatter->most = most;
    return scatter;
}

/* From the worst up, so that the best lie on top. `x` is NAN for a trial to leave out. */
static void add_dots(Scatter *scatter, const Board *board, int dimension,
                     double (*x)(const Board *, const BoardRow *, int))
{
    const BoardRow *chosen = board_chosen(board), *leader = board_leader(board);
    for (int rank = (int)board->ranked->len - 1; rank >= 0; rank--) {
        const BoardRow *row = board_row(board, rank);
        Ink ink = row->state == TRIAL_FINISHED ? INK_SERIES
                  : row->state == TRIAL_PRUNED ? INK_MUTED
                                               : INK_WARNING;
        DotKind kind = row == leader ? DOT_BEST : row == chosen ? DOT_CHOSEN : DOT_PLAIN;
        Dot dot = {x(board, row, dimension), row->score, ink, kind, row->number};
        if (row->state == TRIAL_FAILED)
            dot.y = -INFINITY, dot.ink = INK_BAD;
        bool sunk = row->state == TRIAL_PRUNED && kind == DOT_PLAIN && dot.y < scatter->least;
        if (!isnan(dot.x) && !isnan(dot.y) && !sunk)
            g_array_append_val(scatter->dots, dot);
    }
}

static double number_of(G_GNUC_UNUSED const Board *board, const BoardRow *row,
                        G_GNUC_UNUSED int dimension)
{
    return row->number;
}

Scatter *board_progress(const Board *board)
{
    Scatter *scatter = scatter_of(board, false);
    double best = -INFINITY;
    int last = 2;
    for (guint i = 0; i < board->rows->len; i++) {
        const BoardRow *row = board->rows->pdata[i];
        last = MAX(last, row->number);
        if (row->state == TRIAL_FINISHED && row->score > best) {
            best = row->score;
            g_array_append_vals(scatter->steps, &(Dot){row->number, best, .ink = INK_GOOD}, 1);
        }
    }
    scatter->x = (Axis){.least = 0, .most = last};
    scatter->whole = true;
    scatter->name = "trial";
    add_dots(scatter, board, 0, number_of);
    return scatter;
}

/* Trials with the same value are shaken apart a little, each always the same way. */
static double value_of(const Board *board, const BoardRow *row, int d)
{
    const Dimension *dimension = &board->space->dimensions[d];
    double shake =
        dimension->kind == DIMENSION_REAL ? 0 : (random_unit(d, row->number) - 0.5) * 0.45;
    return row->placed ? row->point.at[d] + shake : NAN;
}

Scatter *board_against(const Board *board, int dimension)
{
    const Dimension *it = &board->space->dimensions[dimension];
    Scatter *scatter = scatter_of(board, true);
    scatter->whole = it->kind != DIMENSION_REAL;
    double margin = scatter->whole ? 0.45 : 0;
    scatter->x = (Axis){it->low - margin, it->high + margin, .log = it->log};
    if (it->kind == DIMENSION_CHOICE)
        scatter->choices = g_new0(char *, json_array_size(it->values) + 1);
    for (size_t i = 0; i < json_array_size(it->values); i++) {
        g_autofree char *text = report_setting_text(json_array_get(it->values, i));
        scatter->choices[i] = *text ? g_path_get_basename(text) : g_strdup("none");
    }
    add_dots(scatter, board, dimension, value_of);
    return scatter;
}

/* ---- Curves ---- */

static void add_curve(Chart *chart, const Trial *trial, Ink ink, bool starred)
{
    g_autofree char *name = trial->fresh ? g_strdup_printf("%d/%d", trial->number, trial->fresh)
                                         : g_strdup_printf("%d", trial->number);
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
    CurvePoint best = {0, -INFINITY};
    for (guint i = 0; i < trial->curve->len; i++) {
        CurvePoint point = {i + 1, g_array_index(trial->curve, double, i)};
        g_array_append_val(points, point);
        best = point.value > best.value ? point : best;
    }
    if (points->len)
        chart_add(chart, name, ink, outline_of(NULL, points, 0))->best = starred ? best.epoch : 0;
}

static Chart *chart_of_open(const Board *board, const BoardRow *row)
{
    g_autofree char *measure = board_measure(board);
    Chart *chart = chart_new(measure);
    const BoardRow *leader = board_leader(board);
    if (leader && leader != row)
        add_curve(chart, board_trial(board, leader), INK_MUTED, false);
    for (guint i = 0, hue = 0; i < board->sweep->finals->len; i++) {
        const Trial *run = board->sweep->finals->pdata[i];
        if (run->number == row->number && ++hue < HUES)
            add_curve(chart, run, INK_SERIES + hue, false);
    }
    add_curve(chart, board_trial(board, row), INK_SERIES, true);
    return chart;
}

/* A trial keeps its hue while others come and go. The chosen one is behind them, to compare. */
static Chart *chart_of_running(const Board *board, const BoardRow *chosen)
{
    const GPtrArray *running = board->sweep->running;
    Chart *chart = chart_new("running");
    if (chosen->state != TRIAL_RUNNING)
        add_curve(chart, board_trial(board, chosen), INK_MUTED, false);
    for (guint i = 0; i < running->len && chart->series->len <= HUES; i++) {
        const Trial *trial = running->pdata[i];
        if (trial->state == TRIAL_RUNNING)
            add_curve(chart, trial, INK_SERIES + (trial->number + trial->fresh) % HUES, false);
    }
    return chart;
}

Chart *board_curves(const Board *board)
{
    const BoardRow *chosen = board_chosen(board);
    if (chosen && board->open)
        return chart_of_open(board, chosen);
    /* Between two trials none is running, and the panel should not flicker. */
    if (chosen && board->sweep->state <= SWEEP_FINALS)
        return chart_of_running(board, chosen);
    Chart *chart = chart_new("curves");
    for (int rank = MIN((int)board->ranked->len, MOST_CURVES - 1) - 1; rank >= 0; rank--)
        if (board_row(board, rank) != chosen)
            add_curve(chart, board_trial(board, board_row(board, rank)), INK_SERIES + 1 + rank,
                      false);
    if (chosen)
        add_curve(chart, board_trial(board, chosen), INK_SERIES, true);
    return chart;
}
