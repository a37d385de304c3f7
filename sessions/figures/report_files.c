/* The reports of commands that describe, write or fetch files. */
#include "sessions/figures/report.h"

#include "sessions/tally.h"

enum { MOST_SHOWN = 100 };

void report_data(json_t *survey, Figures *figures)
{
    if (!json_is_object(survey))
        return;
    json_auto_t *facts = json_deep_copy(survey);
    json_t *columns = json_object_get(facts, "columns"),
           *unused = json_object_get(columns, "unused"), *value;
    const char *name;
    json_object_foreach (columns, name, value)
        if (json_is_string(value))
            json_object_set_new(columns, name, json_sprintf("\"%s\"", json_string_value(value)));
    if (!json_array_size(unused))
        json_object_del(columns, "unused");
    json_object_del(facts, "labels");
    json_object_del(facts, "balance");
    json_object_del(facts, "majority");
    report_facts(facts, figures);

    figures_say(figures, INK_TEXT, "%s", "");
    Tabular *table = figures_table(figures, "label|>examples|>share", false);
    json_object_foreach (json_object_get(survey, "labels"), name, value) {
        tabular_add(table, palette_label(name), "%s", name);
        tabular_add(table, INK_TEXT, "%s", digits_count(json_integer_value(value)).text);
        tabular_add(table, INK_TEXT, "%.1f%%", number_at(json_object_get(survey, "balance"), name));
    }
    report_majority(survey, figures);
}

static void add_predictions(json_t *rows, Figures *figures)
{
    Tabular *table = figures_table(figures, ">row|aspect|label|>p|text", true);
    for (size_t i = 0; i < MIN(json_array_size(rows), MOST_SHOWN); i++) {
        json_t *row = json_array_get(rows, i);
        const char *label = text_at(row, "label");
        tabular_add(table, INK_MUTED, "%.0f", number_at(row, "row"));
        tabular_add(table, INK_TEXT, "%s", text_at(row, "aspect"));
        tabular_add(table, *label ? INK_ACCENT : INK_WARNING, "%s",
                    *label ? label : text_at(row, "problem"));
        if (*label)
            tabular_add(table, INK_TEXT, "%.2f",
                        number_at(json_object_get(row, "probabilities"), label));
        else
            tabular_add(table, INK_FAINT, "–");
        tabular_add(table, INK_TEXT, "%s", text_at(row, "text"));
    }
    if (json_array_size(rows) > MOST_SHOWN)
        figures_say(figures, INK_MUTED, "%d of %s rows; output=FILE writes them all", MOST_SHOWN,
                    digits_count((long)json_array_size(rows)).text);
}

void report_predictions(json_t *value, Figures *figures)
{
    if (json_is_array(value))
        add_predictions(value, figures);
    if (!json_is_object(value))
        return;
    g_autofree char *unlabelled = tally_text(json_object_get(value, "unlabelled"));
    figures_say(figures, INK_TEXT, "wrote %s rows to %s%s%s",
                digits_count(number_at(value, "rows")).text, text_at(value, "output"),
                *unlabelled ? "; left without a label: " : "", unlabelled);
}

void report_export(json_t *value, Figures *figures)
{
    json_t *runs = json_object_get(value, "runs"), *files = json_object_get(value, "files");
    size_t count = json_array_size(runs), others = json_array_size(files) - 1;
    g_autofree char *size = g_format_size(number_at(value, "bytes"));
    g_autofree char *whose = count > 1 ? g_strconcat(digits_count(count).text, " runs", NULL)
                                       : g_strdup(json_string_value(json_array_get(runs, 0)));
    figures_say(figures, INK_TEXT, "wrote the %s of %s to %s%s (%s)", text_at(value, "what"), whose,
                json_string_value(json_array_get(files, 0)), others ? " and folders beside it" : "",
                size);
}

static void add_catalogue(json_t *entries, Figures *figures)
{
    Tabular *table = figures_table(figures, "name|>size|here|", true);
    size_t i;
    json_t *entry;
    json_array_foreach (entries, i, entry) {
        g_autofree char *size = g_format_size(number_at(entry, "bytes"));
        tabular_add(table, INK_ACCENT, "%s", text_at(entry, "name"));
        tabular_add(table, INK_TEXT, "%s", number_at(entry, "bytes") > 0 ? size : "");
        tabular_add(table, INK_GOOD, "%s",
                    json_is_true(json_object_get(entry, "here")) ? "yes" : "");
        tabular_add(table, INK_TEXT, "%s", text_at(entry, "title"));
    }
}

void report_fetch(json_t *value, Figures *figures)
{
    if (json_is_array(value)) {
        add_catalogue(value, figures);
        return;
    }
    figures_say(figures, INK_GOOD, "%s %s", text_at(value, "name"),
                number_at(value, "downloaded") > 0 ? "is downloaded and checked"
                                                   : "is here already, and checked");
    size_t i;
    json_t *path;
    json_array_foreach (json_object_get(value, "files"), i, path)
        figures_say(figures, INK_MUTED, "%s", json_string_value(path));
}
