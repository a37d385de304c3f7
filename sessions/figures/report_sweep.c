/* A sweep's value, and the list of sweeps. */
#include "sessions/figures/report.h"

#include "sessions/tally.h"

enum { TRIALS_SHOWN = 10 };

static bool is_objective(json_t *sweep)
{
    return json_is_true(json_object_get(json_object_get(sweep, "definition"), "objective"));
}

/* An objective's scores may be of any size. */
static Digits score_text(json_t *sweep, json_t *holder, const char *key)
{
    Digits digits = {""};
    if (json_is_number(json_object_get(holder, key)))
        g_snprintf(digits.text, sizeof digits.text, is_objective(sweep) ? "%.6g" : "%.1f",
                   number_at(holder, key));
    return digits;
}

static void append_spread(GString *line, json_t *sweep, const char *what, json_t *holder,
                          const char *key)
{
    g_string_append_printf(line, ", %s %s", what, score_text(sweep, holder, key).text);
    if (json_object_get(holder, "deviation"))
        g_string_append_printf(line, " ± %s", score_text(sweep, holder, "deviation").text);
}

static Ink state_ink(const char *state)
{
    return g_str_equal(state, "finals")   ? INK_ACCENT
           : g_str_equal(state, "pruned") ? INK_MUTED
                                          : report_state_ink(state);
}

static void add_headline(json_t *sweep, Figures *figures)
{
    json_t *best = json_object_get(sweep, "best"), *test = json_object_get(best, "test");
    const char *state = text_at(sweep, "state"),
               *measure = is_objective(sweep) ? "score" : "dev F1";
    long tried = (long)number_at(sweep, "tried");
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s: %s trial%s in %s", text_at(sweep, "sweep"),
                    g_str_equal(state, "finals") ? "in its finals" : state,
                    digits_count(tried).text, tried == 1 ? "" : "s",
                    digits_duration(number_at(sweep, "seconds")).text);
    if (best) {
        g_string_append_printf(line, "; trial %.0f wins", number_at(best, "trial"));
        append_spread(line, sweep, measure, best, "score");
    } else if (json_object_get(sweep, "score")) {
        g_string_append_printf(line, "; best %s so far %s", measure,
                               score_text(sweep, sweep, "score").text);
    }
    if (test)
        append_spread(line, sweep, "test F1", test, "mean");
    figures_say(figures, json_object_get(sweep, "error") ? INK_BAD : state_ink(state), "%s",
                line->str);
}

/* ---- Tables. Their own columns are followed by one for each setting of the space. ---- */

static json_t *space_of(json_t *sweep)
{
    return json_object_get(json_object_get(sweep, "definition"), "space");
}

static Tabular *start_table(json_t *sweep, const char *own, Figures *figures)
{
    figures_say(figures, INK_TEXT, "%s", "");
    Tabular *table = figures_table(figures, own, false);
    const char *name;
    json_t *range;
    json_object_foreach (space_of(sweep), name, range)
        tabular_add_column(table, name, false);
    return table;
}

static void add_settings(Tabular *table, json_t *sweep, json_t *trial)
{
    json_t *range;
    const char *name;
    json_object_foreach (space_of(sweep), name, range) {
        g_autofree char *text =
            report_setting_text(json_object_get(json_object_get(trial, "settings"), name));
        tabular_add(table, INK_TEXT, "%s", text);
    }
}

static void add_finalists(json_t *sweep, Figures *figures)
{
    Tabular *table = start_table(sweep, ">finalist|>fresh seeds|>±|>in search|run", figures);
    size_t i;
    json_t *finalist;
    json_array_foreach (json_object_get(sweep, "finalists"), i, finalist) {
        tabular_add(table, INK_TEXT, "%.0f", number_at(finalist, "trial"));
        tabular_add(table, i ? INK_TEXT : INK_GOOD, "%s",
                    score_text(sweep, finalist, "score").text);
        tabular_add(table, INK_MUTED, "%s", score_text(sweep, finalist, "deviation").text);
        tabular_add(table, INK_TEXT, "%s", score_text(sweep, finalist, "trial_score").text);
        tabular_add(table, INK_TEXT, "%s", text_at(finalist, "run"));
        add_settings(table, sweep, finalist);
    }
}

static int by_standing(const void *a, const void *b)
{
    json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    int finished = g_str_equal(text_at(right, "state"), "finished") -
                   g_str_equal(text_at(left, "state"), "finished");
    double gap = number_at(right, "score") - number_at(left, "score");
    return finished ?: (gap > 0) - (gap < 0);
}

static void add_leaders(json_t *sweep, Figures *figures)
{
    g_autoptr(GPtrArray) scored = g_ptr_array_new();
    size_t i;
    json_t *trial;
    json_array_foreach (json_object_get(sweep, "trials"), i, trial)
        if (json_object_get(trial, "score"))
            g_ptr_array_add(scored, trial);
    g_ptr_array_sort(scored, by_standing);
    Tabular *table = scored->len ? start_table(sweep, ">trial|>score|state|>time", figures) : NULL;
    for (i = 0; i < MIN(scored->len, TRIALS_SHOWN); i++) {
        trial = scored->pdata[i];
        tabular_add(table, INK_TEXT, "%.0f", number_at(trial, "trial"));
        tabular_add(table, INK_TEXT, "%s", score_text(sweep, trial, "score").text);
        tabular_add(table, state_ink(text_at(trial, "state")), "%s", text_at(trial, "state"));
        tabular_add(table, INK_MUTED, "%s", digits_duration(number_at(trial, "seconds")).text);
        add_settings(table, sweep, trial);
    }
}

/* ---- Last words ---- */

static void add_tally(json_t *sweep, Figures *figures)
{
    json_auto_t *states = json_object();
    json_t *trial, *failed = NULL;
    size_t i;
    json_array_foreach (json_object_get(sweep, "trials"), i, trial) {
        tally_add(states, text_at(trial, "state"), 1);
        failed = failed ?: json_object_get(trial, "error") ? trial : NULL;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    const char *state;
    json_object_foreach (states, state, trial)
        g_string_append_printf(line, "%s%s %s", line->len ? ", " : "",
                               digits_count(json_integer_value(trial)).text, state);
    if (i > 1)
        figures_say(figures, INK_MUTED, "%s", line->str);
    if (failed)
        figures_say(figures, INK_BAD, "trial %.0f failed: %s", number_at(failed, "trial"),
                    text_at(failed, "error"));
    else if (json_object_get(sweep, "error"))
        figures_say(figures, INK_BAD, "no winner: %s", text_at(sweep, "error"));
    if (json_object_get(sweep, "lost"))
        figures_say(figures, INK_WARNING, "%.0f of its records are damaged, and were passed over",
                    number_at(sweep, "lost"));
}

static void add_slurm(json_t *sweep, Figures *figures)
{
    json_t *slurm = json_object_get(sweep, "slurm");
    if (json_is_false(json_object_get(slurm, "ended")))
        figures_say(figures, INK_MUTED, "Slurm job %s; logs go to %s", text_at(slurm, "job"),
                    text_at(slurm, "logs"));
    else if (json_object_get(slurm, "error") && g_str_equal(text_at(sweep, "state"), "interrupted"))
        figures_say(figures, INK_BAD, "%s", text_at(slurm, "error"));
}

static void add_advice(json_t *sweep, Figures *figures)
{
    const char *run = text_at(json_object_get(sweep, "best"), "run"),
               *name = text_at(sweep, "sweep");
    if (*run) {
        figures_say(figures, INK_TEXT, "the best model is the run %s, which also goes by %s:", run,
                    name);
        figures_add(figures, (Figure){FIGURE_COMMAND,
                                      .text = g_strdup_printf("dymem predict %s FILE", name)});
        figures_add(figures,
                    (Figure){FIGURE_COMMAND,
                             .text = g_strdup_printf("dymem export %s model.safetensors", name)});
    } else if (number_at(sweep, "workers") > 0 || g_str_equal(text_at(sweep, "state"), "queued")) {
        figures_say(figures, INK_TEXT, "`show %s` says how it stands, and `stop %s` stops it", name,
                    name);
    } else if (!json_object_get(sweep, "finalists") && !is_objective(sweep)) {
        figures_say(figures, INK_TEXT, "`resume %s` goes on", name);
    }
}

void report_sweep(json_t *sweep, Figures *figures)
{
    add_headline(sweep, figures);
    if (json_array_size(json_object_get(json_object_get(sweep, "best"), "seeds")) > 0)
        add_finalists(sweep, figures);
    if (number_at(sweep, "tried") > 1 || !json_object_get(sweep, "best"))
        add_leaders(sweep, figures);
    figures_say(figures, INK_TEXT, "%s", "");
    add_tally(sweep, figures);
    add_slurm(sweep, figures);
    add_advice(sweep, figures);
}

void report_sweeps(json_t *sweeps, Figures *figures)
{
    if (json_array_size(sweeps) == 0) {
        figures_say(figures, INK_MUTED,
                    "no sweeps to list; start one with: sweep data=demo hops=1..4");
        return;
    }
    Tabular *table =
        figures_table(figures, "sweep|state|>trials|>score|>time|>workers|data", false);
    size_t i;
    json_t *sweep;
    json_array_foreach (sweeps, i, sweep) {
        tabular_add(table, INK_TEXT, "%s", text_at(sweep, "sweep"));
        tabular_add(table, state_ink(text_at(sweep, "state")), "%s", text_at(sweep, "state"));
        tabular_add(table, INK_TEXT, "%s", digits_count((long)number_at(sweep, "tried")).text);
        tabular_add(table, INK_TEXT, "%s", score_text(sweep, sweep, "score").text);
        tabular_add(table, INK_TEXT, "%s", digits_duration(number_at(sweep, "seconds")).text);
        tabular_add(table, INK_TEXT, "%.0f", number_at(sweep, "workers"));
        tabular_add(table, INK_TEXT, "%s", text_at(json_object_get(sweep, "data"), "source"));
    }
}
