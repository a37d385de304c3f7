#include "sessions/figures/report_errors.h"

#include "sessions/errors/review.h"
#include "sessions/figures/report.h"
#include "sessions/tally.h"

enum { BLIND_COLUMN = 4, CONFUSIONS_MOST = 10 };

char *report_cell_title(long count, const char *gold, const char *predicted)
{
    Digits number = digits_count(count);
    if (gold && !g_strcmp0(gold, predicted))
        return g_strdup_printf("%s %s, answered rightly", number.text, gold);
    if (gold)
        return g_strdup_printf("%s %s taken for %s", number.text, gold,
                               predicted ?: "another label");
    if (predicted)
        return g_strdup_printf("%s wrongly taken for %s", number.text, predicted);
    return g_strdup_printf("%s mistake%s", number.text, count == 1 ? "" : "s");
}

Tabular *report_slices_new(bool aspects, bool brief)
{
    Tabular *table = tabular_new(brief ? "|>n|>F1|>acc" : "|>examples|>F1|>accuracy", false);
    if (aspects)
        tabular_add_column(table, brief ? "blind" : "best if aspect-blind", true);
    return table;
}

void report_slices_add(Tabular *table, Ink ink, const char *name, SliceScores scores)
{
    tabular_add(table, ink, "%s", name);
    tabular_add(table, ink, "%s", digits_count(scores.examples).text);
    if (scores.examples) {
        tabular_add(table, ink, "%.1f", scores.f1);
        tabular_add(table, ink, "%.1f", scores.accuracy);
    }
    if (scores.examples && table->columns > BLIND_COLUMN)
        tabular_add(table, INK_MUTED, "%.1f", scores.blind);
    tabular_end_row(table);
}

static void add_slice(Tabular *table, Ink ink, const char *name, json_t *scores)
{
    if (json_is_object(scores))
        report_slices_add(table, ink, name,
                          (SliceScores){number_at(scores, "examples"), number_at(scores, "f1"),
                                        number_at(scores, "accuracy"), number_at(scores, "blind")});
}

static void add_slices(json_t *value, const char *filter, Figures *figures)
{
    json_t *whole = json_object_get(value, "scores");
    Tabular *table = report_slices_new(json_object_get(whole, "blind"), false);
    tabular_head(table, 2, INK_MUTED, text_at(whole, "measure"));
    add_slice(table, INK_TEXT, "all", whole);
    add_slice(table, INK_TEXT, "opposite", json_object_get(value, "opposite"));
    if (!g_str_equal(filter, "opposite"))
        add_slice(table, INK_ACCENT, filter, json_object_get(value, "slice"));
    figures_add(figures, (Figure){FIGURE_TABLE, .table = table});
}

static void add_confusions(json_t *value, Figures *figures)
{
    json_t *slice = json_object_get(value, "slice"), *confusion;
    json_t *scores = json_is_object(slice) ? slice : json_object_get(value, "scores");
    if (json_array_size(json_object_get(scores, "labels")) <= MATRIX_LABELS_MOST) {
        figures_add(figures, (Figure){FIGURE_MATRIX, .matrix = matrix_new(scores)});
        return;
    }
    Tabular *table = figures_table(figures, ">mistakes|gold|predicted", false);
    size_t i;
    json_array_foreach (json_object_get(value, "confusions"), i, confusion) {
        if (i == CONFUSIONS_MOST)
            break;
        tabular_add(table, INK_TEXT, "%s", digits_count(number_at(confusion, "count")).text);
        tabular_add(table, INK_TEXT, "%s", text_at(confusion, "gold"));
        tabular_add(table, INK_TEXT, "%s", text_at(confusion, "predicted"));
    }
}

static void add_examples(json_t *value, Figures *figures)
{
    json_t *examples = json_object_get(value, "examples"), *example;
    size_t i;
    json_array_foreach (examples, i, example) {
        json_auto_t *alone = json_pack("[O]", example);
        figures_say(figures, INK_MUTED, "\n%zu. gold %s", i + 1, text_at(example, "gold"));
        figures_add(figures,
                    (Figure){FIGURE_HEAT, .heat = heat_new(alone, (HeatOptions){.hop = LAST_HOP})});
    }
    long more = (long)number_at(value, "count") - (long)i;
    if (more)
        figures_say(figures, INK_MUTED, "\nand %s more; rows= lists them", digits_count(more).text);
}

void report_errors(json_t *value, Figures *figures)
{
    g_autofree char *filter = slice_text(json_object_get(value, "filter"));
    g_autofree char *title = report_cell_title(
        number_at(value, "count"), json_string_value(json_object_get(value, "gold")),
        json_string_value(json_object_get(value, "predicted")));
    json_t *scores = json_object_get(value, *filter ? "slice" : "scores");
    g_autofree char *skipped = tally_text(json_object_get(value, "skipped"));
    figures_say(figures, INK_TEXT, "%s on %s: %s in %s examples%s%s%s%s", text_at(value, "run"),
                text_at(value, "on"), title, digits_count(number_at(scores, "examples")).text,
                *filter ? " · " : "", filter, *skipped ? "; skipped " : "", skipped);
    if (json_is_true(json_object_get(value, "on_screen")))
        return;
    add_slices(value, filter, figures);
    figures_say(figures, INK_TEXT, "%s", "");
    add_confusions(value, figures);
    add_examples(value, figures);
}
