/* A sweep's leaderboard, and one trial's facts. */
#include "sessions/figures/board.h"

#include <math.h>

#define SHORTEST 0.005 /* seconds: any less would read as none */

char *board_measure(const Board *board)
{
    const char *measure = text_at(board->sweep->data, "measure");
    return *measure ? g_strconcat("dev ", measure, NULL) : g_strdup("score");
}

/* Training's scores are percentages, but an objective's may be of any size. */
Digits board_digits(const Board *board, double score)
{
    Digits digits = {"–"};
    bool objective = json_is_true(json_object_get(board->definition, "objective"));
    if (!isnan(score))
        g_snprintf(digits.text, sizeof digits.text, objective ? "%#.5g" : "%.2f", score + 0.0);
    return digits;
}

static Ink state_ink(TrialState state)
{
    static const Ink inks[] = {[TRIAL_RUNNING] = INK_ACCENT,
                               [TRIAL_WAITING] = INK_WARNING,
                               [TRIAL_FINISHED] = INK_GOOD,
                               [TRIAL_PRUNED] = INK_MUTED,
                               [TRIAL_FAILED] = INK_BAD};
    return inks[state];
}

static const char *state_name(const BoardRow *row)
{
    return row->place == 1    ? "winner"
           : row->fresh.count ? "finalist"
                              : trial_state_names[row->state];
}

static void add_spread(Tabular *table, const Board *board, double mean, double deviation, bool many)
{
    if (many)
        tabular_add(table, INK_TEXT, "%s ± %.*f", board_digits(board, mean).text,
                    deviation < 0.01 && deviation > 0 ? 4 : 2, deviation);
    else
        tabular_add(table, INK_TEXT, "%s", board_digits(board, mean).text);
}

static void add_fresh(Tabular *table, const Board *board, const Spread *fresh)
{
    if (fresh->count)
        add_spread(table, board, fresh->mean, spread_deviation(fresh), fresh->count > 1);
    else
        tabular_add(table, INK_TEXT, "%s", "");
}

static void add_value(Tabular *table, Ink ink, const Trial *trial, const Dimension *dimension)
{
    json_t *value = json_object_get(trial->settings, dimension->name);
    g_autofree char *text = report_setting_text(value);
    tabular_add(table, value ? ink : INK_FAINT, "%s", value ? text : "·");
}

static void add_row(Tabular *table, const Board *board, const BoardRow *row)
{
    const Trial *trial = board_trial(board, row);
    Ink ink = row->state == TRIAL_PRUNED || row->state == TRIAL_FAILED ? INK_MUTED : INK_TEXT;
    tabular_add(table, ink, "%d", row->number);
    tabular_add(table, state_ink(row->state), "%s", state_name(row));
    tabular_add(table, ink, "%s", board_digits(board, row->score).text);
    if (board->sweep->finals->len)
        add_fresh(table, board, &row->fresh);
    for (int i = 0; i < board->space->count; i++)
        add_value(table, ink, trial, &board->space->dimensions[board->order[i]]);
    tabular_add(table, INK_MUTED, "%s",
                trial->seconds >= SHORTEST ? digits_duration(trial->seconds).text : "");
}

Tabular *board_table(const Board *board, int first, int count)
{
    Tabular *table = tabular_new(">trial|state|>score", false);
    if (board->sweep->finals->len)
        tabular_add_column(table, "fresh seeds", true);
    for (int i = 0; i < board->space->count; i++) {
        const Dimension *dimension = &board->space->dimensions[board->order[i]];
        tabular_add_column(table, dimension->name, dimension->ordered);
    }
    tabular_add_column(table, "time", true);
    for (int rank = first; rank < MIN(first + count, (int)board->ranked->len); rank++)
        add_row(table, board, board_row(board, rank));
    return table;
}

/* ---- One trial ---- */

static void add_name(Tabular *table, const char *name)
{
    tabular_add(table, INK_MUTED, "%s", name);
}

static void add_scores(Tabular *table, const Board *board, const BoardRow *row)
{
    g_autofree char *measure = board_measure(board);
    add_name(table, measure);
    tabular_add(table, INK_TEXT, "%s", board_digits(board, row->score).text);
    if (row->fresh.count) {
        tabular_add(table, INK_MUTED, "%d fresh seed%s", row->fresh.count,
                    row->fresh.count > 1 ? "s" : "");
        add_fresh(table, board, &row->fresh);
    }
    json_t *test = json_object_get(json_object_get(board->sweep->outcome, "best"), "test");
    if (row->place == 1 && json_is_object(test)) {
        add_name(table, "test");
        add_spread(table, board, number_at(test, "mean"), number_at(test, "deviation"),
                   row->fresh.count > 1);
    }
}

Tabular *board_facts(const Board *board, const BoardRow *row, bool with_settings)
{
    const Trial *trial = board_trial(board, row);
    Tabular *table = tabular_new("|", true);
    add_name(table, "state");
    tabular_add(table, state_ink(row->state), "%s", state_name(row));
    if (*text_at(trial->facts, "error")) {
        add_name(table, "error");
        tabular_add(table, INK_BAD, "%s", text_at(trial->facts, "error"));
    } else {
        add_scores(table, board, row);
    }
    if (with_settings) {
        g_autofree char *settings = report_settings_text(trial->settings);
        add_name(table, "settings");
        tabular_add(table, INK_TEXT, "%s", settings);
    }
    const char *run = sweep_run_of(board->sweep, row->number);
    if (run) {
        add_name(table, "run");
        tabular_add(table, INK_ACCENT, "%s", run);
    }
    if (trial->curve->len) {
        add_name(table, "epochs");
        tabular_add(table, INK_TEXT, "%u", trial->curve->len);
    }
    if (trial->seconds >= SHORTEST) {
        add_name(table, "time");
        tabular_add(table, INK_TEXT, "%s", digits_duration(trial->seconds).text);
    }
    add_name(table, "worker");
    tabular_add(table, INK_TEXT, "%s, attempt %d", trial->worker, trial->attempt);
    return table;
}

static void add_searched(Tabular *table, const Dimension *dimension)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(dimension->values); i++) {
        g_autofree char *choice = report_setting_text(json_array_get(dimension->values, i));
        g_string_append_printf(text, "%s%s", i ? "," : "", choice);
    }
    if (!dimension->values)
        g_string_printf(text, "%s..%s%s", digits_real(dimension->low).text,
                        digits_real(dimension->high).text, dimension->log ? ", log" : "");
    tabular_add(table, INK_MUTED, "%s", text->str);
}

Tabular *board_settings(const Board *board, const BoardRow *row)
{
    const BoardRow *leader = board_leader(board);
    bool compared = leader && leader != row;
    Tabular *table =
        tabular_new(compared ? "setting|here|best trial|searched" : "setting|here|searched", false);
    for (int i = 0; i < board->space->count; i++) {
        const Dimension *dimension = &board->space->dimensions[board->order[i]];
        tabular_add(table, INK_TEXT, "%s", dimension->name);
        add_value(table, INK_ACCENT, board_trial(board, row), dimension);
        if (compared)
            add_value(table, INK_TEXT, board_trial(board, leader), dimension);
        add_searched(table, dimension);
    }
    return table;
}
