#include "sessions/figures/report.h"

#include "engine/models/models.h"
#include "sessions/figures/roster.h"

char *report_setting_text(json_t *value)
{
    return g_strdup(json_is_number(value)    ? digits_real(json_number_value(value)).text
                    : json_is_boolean(value) ? json_is_true(value) ? "true" : "false"
                                             : json_string_value(value) ?: "");
}

char *report_settings_text(json_t *settings)
{
    GString *text = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        g_autofree char *typed = report_setting_text(value);
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", name, typed);
    }
    return g_string_free(text, false);
}

Ink report_state_ink(const char *state)
{
    if (g_str_equal(state, run_state_names[RUN_FINISHED]))
        return INK_GOOD;
    if (g_str_equal(state, run_state_names[RUN_FAILED]))
        return INK_BAD;
    return g_str_has_suffix(state, "ing") ? INK_ACCENT : INK_WARNING;
}

static void write_value(GString *out, json_t *value)
{
    const char *key, *gap = "";
    json_t *item;
    size_t i;
    if (json_is_string(value))
        g_string_append(out, json_string_value(value));
    else if (json_is_integer(value))
        g_string_append(out, digits_count(json_integer_value(value)).text);
    else if (json_is_real(value))
        g_string_append_printf(out, "%.4g", json_real_value(value));
    else if (json_is_boolean(value))
        g_string_append(out, json_is_true(value) ? "yes" : "no");
    else if (!json_object_size(value) && !json_array_size(value))
        g_string_append(out, "none");
    json_object_foreach (value, key, item) {
        g_string_append_printf(out, "%s%s%s ", gap, key, g_ascii_isalpha(*key) ? "" : ":");
        write_value(out, item);
        gap = " · ";
    }
    json_array_foreach (value, i, item) {
        g_string_append(out, i ? ", " : "");
        write_value(out, item);
    }
}

static void add_fact(Tabular *table, const char *name, json_t *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    write_value(text, value);
    tabular_add(table, INK_MUTED, "%s", name);
    tabular_add(table, INK_TEXT, "%s", text->str);
}

void report_facts(json_t *facts, Figures *figures)
{
    Tabular *table = figures_table(figures, "|", true);
    const char *name;
    json_t *value;
    json_object_foreach (facts, name, value)
        add_fact(table, name, value);
}

void report_message(json_t *message, Figures *figures)
{
    if (json_is_string(message))
        figures_say(figures, INK_TEXT, "%s", json_string_value(message));
}

void report_explanation(json_t *explained, Figures *figures)
{
    HeatOptions options = {.hop = LAST_HOP};
    json_t *shown = json_object_get(json_array_get(explained, 0), "shown");
    options.numbers = json_is_true(json_object_get(shown, "weights"));
    json_unpack(shown, "{si}", "hop", &options.hop);
    const char *method = NULL;
    size_t i;
    json_t *row;
    json_array_foreach (explained, i, row) {
        options.parts |= json_object_get(row, "parts") != NULL;
        method = json_object_get(row, "effects") ? text_at(row, "method") : method;
    }
    Heat *heat = heat_new(explained, options);
    figures_add(figures, (Figure){FIGURE_HEAT, .heat = heat});
    if (method)
        figures_say(figures, INK_MUTED, "%s: each word's effect on the label's probability",
                    method);
    else if (heat->saliency)
        figures_say(figures, INK_MUTED, "weights: gradient saliency%s",
                    *heat->rows->run ? ", where a model has no attention"
                                     : "; this model has no attention");
    if (heat->has_paths)
        figures_say(figures, INK_MUTED, "%s; ╰┄╯ is neutral", HEAT_PATH_KEY);
}

Tabular *report_labels_table(json_t *scores, bool with_f1)
{
    Tabular *table = tabular_new(
        with_f1 ? "|>precision|>recall|>F1|>examples" : "|>precision|>recall|>of", false);
    json_t *own;
    size_t i;
    json_array_foreach (json_object_get(scores, "per_label"), i, own) {
        const char *label = json_string_value(json_array_get(json_object_get(scores, "labels"), i));
        tabular_add(table, palette_label(label ?: ""), "%s", label ?: "");
        tabular_add(table, INK_TEXT, "%.1f", number_at(own, "precision"));
        tabular_add(table, INK_TEXT, "%.1f", number_at(own, "recall"));
        if (with_f1)
            tabular_add(table, INK_TEXT, "%.1f", number_at(own, "f1"));
        tabular_add(table, INK_MUTED, "%.0f", number_at(own, "support"));
    }
    return table;
}

void report_majority(json_t *scores, Figures *figures)
{
    json_t *majority = json_object_get(scores, "majority");
    if (majority)
        figures_say(figures, INK_MUTED, "always answering %s would score %.1f, accuracy %.1f",
                    text_at(majority, "label"), number_at(majority, "f1"),
                    number_at(majority, "accuracy"));
}

static void add_scores(Figures *figures, const char *subject, json_t *scores)
{
    figures_say(figures, INK_TEXT, "%s: %s %.1f, accuracy %.1f on %s examples", subject,
                text_at(scores, "measure"), number_at(scores, "f1"), number_at(scores, "accuracy"),
                digits_count(number_at(scores, "examples")).text);
    figures_add(figures, (Figure){FIGURE_MATRIX, .matrix = matrix_new(scores)});
    report_majority(scores, figures);
    json_t *opposite = json_object_get(scores, "opposite");
    if (opposite)
        figures_say(figures, INK_MUTED, "accuracy %.1f on the %s whose texts hold opposite labels",
                    number_at(opposite, "accuracy"),
                    digits_count(number_at(opposite, "examples")).text);
    if (json_object_get(scores, "ece"))
        figures_say(figures, INK_MUTED, "expected calibration error %.3f",
                    number_at(scores, "ece"));
}

void report_scores(json_t *scores, Figures *figures)
{
    add_scores(figures, text_at(scores, "run"), scores);
    if (json_object_size(json_object_get(scores, "skipped")))
        add_fact(figures_table(figures, "|", true), "skipped", json_object_get(scores, "skipped"));
}

static void add_headline(json_t *summary, Figures *figures)
{
    json_t *dev = json_object_get(summary, "dev"), *test = json_object_get(summary, "test");
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s", text_at(summary, "run"), text_at(summary, "state"));
    if (json_object_get(summary, "seconds"))
        g_string_append_printf(line, " after %s",
                               digits_duration(number_at(summary, "seconds")).text);
    if (json_is_object(dev))
        g_string_append_printf(line, ": dev %s %.1f at epoch %g", text_at(dev, "measure"),
                               number_at(dev, "f1"), number_at(summary, "best_epoch"));
    if (json_is_object(test))
        g_string_append_printf(line, ", test %.1f", number_at(test, "f1"));
    figures_say(figures, report_state_ink(text_at(summary, "state")), "%s", line->str);
}

const char *report_final_part(json_t *summary)
{
    return json_is_object(json_object_get(summary, "test")) ? "test" : "dev";
}

/* What it takes to make the run again. */
static void add_provenance(json_t *summary, Figures *figures)
{
    figures_say(figures, INK_TEXT, "%s", "");
    figures_add(figures, (Figure){FIGURE_COMMAND, .text = g_strdup(text_at(summary, "command"))});
    Tabular *table = figures_table(figures, "|", true);
    size_t i;
    const char *name;
    json_t *item;
    json_array_foreach (json_object_get(summary, "changes"), i, item) {
        g_autofree char *text = report_settings_text(json_object_get(item, "settings"));
        tabular_add(table, INK_MUTED, "then");
        tabular_add(table, INK_WARNING, "set %s, at step %s (epoch %.1f)", text,
                    digits_count(number_at(item, "step")).text, number_at(item, "epoch"));
    }
    json_object_foreach (json_object_get(summary, "checksums"), name, item) {
        tabular_add(table, INK_MUTED, "%s hash", name);
        tabular_add(table, INK_TEXT, "%s", json_string_value(item) ?: "");
    }
    if (json_object_get(summary, "machine"))
        add_fact(table, "made by", json_object_get(summary, "machine"));
}

/* One name covers models that differ much, so the larger differences are said too. */
static void add_model(Tabular *table, json_t *saved)
{
    g_autoptr(Settings) settings = settings_restore(saved, NULL);
    g_autoptr(GString) text = g_string_new(text_at(saved, "model"));
    if (settings && settings->encoder && settings->model != MODEL_AUTO &&
        architecture_at(settings->model)->reads_encoded)
        g_string_append_printf(text, " · encoder %s", text_at(saved, "encoder"));
    if (settings && settings->members + settings->refit > 1)
        g_string_append_printf(text, " · %d members", settings->members + settings->refit);
    tabular_add(table, INK_MUTED, "model");
    tabular_add(table, INK_TEXT, "%s", text->str);
}

void report_run(json_t *summary, Figures *figures)
{
    if (json_object_get(summary, "definition")) { /* commands take a sweep in a run's place */
        report_sweep(summary, figures);
        return;
    }
    add_headline(summary, figures);
    Tabular *table = figures_table(figures, "|", true);
    add_model(table, json_object_get(summary, "settings"));
    static const char *const facts[] = {"source", "parameters", "examples", "skipped", "epochs",
                                        "group",  "parent",     "sweep",    "notes",   "error"};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        json_t *value = json_object_get(summary, facts[i]);
        if (value && (!json_is_object(value) || json_object_size(value)))
            add_fact(table, facts[i], value);
    }
    const char *split = report_final_part(summary);
    if (json_is_object(json_object_get(summary, split))) {
        figures_say(figures, INK_TEXT, "%s", "");
        add_scores(figures, split, json_object_get(summary, split));
    }
    if (json_object_get(summary, "command"))
        add_provenance(summary, figures);
}

void report_runs(json_t *summaries, Figures *figures)
{
    g_autoptr(Roster) roster = roster_new(summaries, NULL);
    if (roster->rows->len)
        figures_add(figures,
                    (Figure){FIGURE_TABLE, .table = roster_table(roster, 0, roster->rows->len)});
    else
        figures_say(figures, INK_MUTED, "no runs to list; start one with: train data=demo");
}
