/* The report of `compare`; see sessions/compare.h for its value. */
#include "sessions/figures/report.h"

#include "sessions/figures/roster.h"

#define SIGNIFICANT 0.05

static json_t *side_of(json_t *value, const char *key, int side)
{
    return json_array_get(json_object_get(value, key), side);
}

static const char *name_of(json_t *value, int side)
{
    return json_string_value(side_of(value, "runs", side)) ?: "";
}

/* The second and third columns are the runs'. */
static Tabular *add_table(Figures *figures, json_t *value, const char *headings, bool prose)
{
    figures_say(figures, INK_TEXT, "%s", "");
    Tabular *table = figures_table(figures, headings, prose);
    for (int side = 0; side < 2; side++)
        tabular_head(table, 1 + side, INK_SERIES + side, name_of(value, side));
    return table;
}

static void add_verdict(json_t *value, Figures *figures)
{
    double difference = number_at(value, "difference"), p = number_at(value, "p");
    int ahead = difference < 0;
    json_t *scores = side_of(value, "scores", ahead);
    figures_say(
        figures, p < SIGNIFICANT ? INK_GOOD : INK_TEXT, "%s %s %s, %.1f to %.1f %s: %s (p = %.2g)",
        name_of(value, ahead), difference == 0 ? "ties with" : "leads", name_of(value, !ahead),
        number_at(scores, "f1"), number_at(side_of(value, "scores", !ahead), "f1"),
        text_at(scores, "measure"), p < SIGNIFICANT ? "significant" : "it could be chance", p);
    figures_say(figures, INK_MUTED, "a paired randomisation test on %s examples of %s",
                digits_count(number_at(scores, "examples")).text, text_at(value, "on"));
}

/* Files go by their names, if those tell them apart. */
static char *setting_text(const char *name, json_t *pair, int side)
{
    g_autofree char *own = report_setting_text(json_array_get(pair, side));
    g_autofree char *other = report_setting_text(json_array_get(pair, !side));
    g_autofree char *own_name = roster_file_names(own), *other_name = roster_file_names(other);
    const Setting *setting = setting_find(name, NULL);
    bool named = setting && setting->type == SETTING_PATH && !g_str_equal(own_name, other_name);
    return g_strdup(named ? own_name : own);
}

static void add_settings(json_t *value, Figures *figures)
{
    json_t *settings = json_object_get(value, "settings"), *pair;
    if (!json_object_size(settings) &&
        json_equal(side_of(value, "changes", 0), side_of(value, "changes", 1))) {
        figures_say(figures, INK_MUTED, "their settings are the same");
        return;
    }
    Tabular *table = add_table(figures, value, "setting||", true);
    const char *name;
    json_object_foreach (settings, name, pair) {
        tabular_add(table, INK_MUTED, "%s", name);
        for (int side = 0; side < 2; side++) {
            g_autofree char *text = setting_text(name, pair, side);
            tabular_add(table, *text ? INK_TEXT : INK_FAINT, "%s", *text ? text : "–");
        }
    }
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < json_array_size(side_of(value, "changes", side)); i++) {
            json_t *change = json_array_get(side_of(value, "changes", side), i);
            g_autofree char *text = report_settings_text(json_object_get(change, "settings"));
            tabular_add(table, INK_MUTED, "at epoch %.1f", number_at(change, "epoch"));
            tabular_add(table, INK_TEXT, "%s", side ? "" : text);
            tabular_add(table, INK_TEXT, "%s", side ? text : "");
        }
}

static void add_pair(Tabular *table, json_t *first, json_t *second, const char *score)
{
    double a = number_at(first, score), b = number_at(second, score);
    tabular_add(table, INK_TEXT, "%.1f", a);
    tabular_add(table, INK_TEXT, "%.1f", b);
    tabular_add(table, a == b ? INK_MUTED : INK_SERIES + (b > a), "%+.1f", a - b);
}

static void add_scores(json_t *value, Figures *figures)
{
    json_t *first = side_of(value, "scores", 0), *second = side_of(value, "scores", 1), *label;
    Tabular *table = add_table(figures, value, "F1|>|>|>gap|>precision|>recall|>of", false);
    size_t i;
    json_array_foreach (json_object_get(first, "labels"), i, label) {
        json_t *a = side_of(first, "per_label", i), *b = side_of(second, "per_label", i);
        tabular_add(table, palette_label(json_string_value(label)), "%s", json_string_value(label));
        add_pair(table, a, b, "f1");
        for (const char *const *key = (const char *[]){"precision", "recall", NULL}; *key; key++)
            tabular_add(table, INK_MUTED, "%.1f / %.1f", number_at(a, *key), number_at(b, *key));
        tabular_add(table, INK_MUTED, "%s", digits_count(number_at(a, "support")).text);
    }
    for (int row = 0; row < 2; row++) {
        tabular_add(table, INK_TEXT, "%s", row ? "accuracy" : text_at(first, "measure"));
        add_pair(table, first, second, row ? "accuracy" : "f1");
        tabular_end_row(table);
    }
}

static void add_disagreement(Tabular *table, json_t *row)
{
    const char *gold = text_at(row, "label"), *text = text_at(row, "text"),
               *aspect = text_at(row, "aspect");
    tabular_add(table, INK_TEXT, "%s", gold);
    for (int side = 0; side < 2; side++) {
        const char *label = json_string_value(side_of(row, "predicted", side));
        tabular_add(table, g_ascii_strcasecmp(label, gold) ? INK_BAD : INK_GOOD, "%s", label);
    }
    long length = g_utf8_strlen(text, -1), to = CLAMP(number_at(row, "to"), 0, length);
    const char *end = g_utf8_offset_to_pointer(text, to);
    const char *begin = g_utf8_offset_to_pointer(text, CLAMP(number_at(row, "from"), 0, to));
    if (to)
        tabular_add(table, INK_TEXT, "%.*s[%.*s]%s", (int)(begin - text), text, (int)(end - begin),
                    begin, end);
    else
        tabular_add(table, INK_TEXT, "%s%s%s", text, *aspect ? " aspect=" : "", aspect);
}

static void add_disagreements(json_t *value, Figures *figures)
{
    json_t *rows = json_object_get(value, "disagreements");
    long count = json_array_size(rows), shown = MIN(count, number_at(value, "shown"));
    figures_say(figures, INK_TEXT, "%s", "");
    if (!count) {
        figures_say(figures, INK_TEXT, "they agree on every example");
        return;
    }
    figures_say(
        figures, INK_TEXT, "they disagree on %s: %s is right on %s, %s on %s (McNemar p = %.2g)",
        digits_count(count).text, name_of(value, 0),
        digits_count(json_integer_value(side_of(value, "only_right", 0))).text, name_of(value, 1),
        digits_count(json_integer_value(side_of(value, "only_right", 1))).text,
        number_at(value, "accuracy_p"));
    Tabular *table = shown ? add_table(figures, value, "gold|||text", true) : NULL;
    for (long i = 0; i < shown; i++)
        add_disagreement(table, json_array_get(rows, i));
    if (shown < count)
        figures_say(figures, INK_MUTED, "rows=%ld lists them all", count);
}

void report_comparison(json_t *value, Figures *figures)
{
    add_verdict(value, figures);
    add_settings(value, figures);
    add_scores(value, figures);
    add_disagreements(value, figures);
}
