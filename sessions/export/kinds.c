#include "sessions/export/kinds.h"

#include "engine/model_file.h"
#include "sessions/export.h"
#include "sessions/export/formats.h"
#include "sessions/export/plate.h"
#include "sessions/figures/report.h"
#include "sessions/figures/roster.h"
#include "sessions/query.h"

/* A model is for handing on, and its maker's notes are not. */
static GBytes *write_model(const Subject *subject)
{
    json_t *summary = subject->runs[0]->summary;
    json_object_del(summary, "notes");
    json_object_del(summary, "elsewhere");
    /* A live run's scores are those of its best weights, which these need not be. */
    if (run_is_live(subject->runs[0]))
        json_object_del(summary, "dev");
    GString *out = g_string_new(NULL);
    model_file_export(outlet_to_memory(out), subject->predictor, summary);
    return g_string_free_to_bytes(out);
}

static GBytes *write_metrics(const Subject *subject)
{
    GString *out = g_string_new(NULL);
    if (g_str_equal(subject->format, EVENTS_FORMAT))
        curves_write_events(subject->runs[0], out);
    else
        curves_write_csv(subject->runs, subject->count, out);
    return g_string_free_to_bytes(out);
}

static GBytes *write_charts(const Subject *subject, ChartKind first, ChartKind last)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    for (ChartKind kind = first; kind <= last; kind++)
        g_ptr_array_add(charts,
                        chart_of_runs(kind, subject->runs, subject->count, subject->lens, NULL));
    GString *out = g_string_new(NULL);
    svg_write_charts((Chart **)charts->pdata, charts->len, out);
    return g_string_free_to_bytes(out);
}

static GBytes *write_curves(const Subject *subject)
{
    return write_charts(subject, CHART_LOSS, CHART_SCORE);
}

static GBytes *write_loss(const Subject *subject)
{
    return write_charts(subject, CHART_LOSS, CHART_LOSS);
}

static GBytes *write_score(const Subject *subject)
{
    return write_charts(subject, CHART_SCORE, CHART_SCORE);
}

static GBytes *write_confusion(const Subject *subject)
{
    const Run *run = subject->runs[0];
    const char *part = report_final_part(run->summary);
    json_t *scores = json_object_get(run->summary, part);
    g_autoptr(Matrix) matrix = matrix_new(scores);
    g_autofree char *title = g_strdup_printf("%s on %s: %s %.1f", run->name, part,
                                             text_at(scores, "measure"), number_at(scores, "f1"));
    GString *out = g_string_new(NULL);
    svg_write_matrix(matrix, title, out);
    return g_string_free_to_bytes(out);
}

static GBytes *write_table(const Subject *subject, const Tabular *table)
{
    GString *out = g_string_new(NULL);
    (g_str_equal(subject->format, "csv")  ? table_write_csv
     : g_str_equal(subject->format, "md") ? table_write_markdown
                                          : table_write_latex)(table, out);
    return g_string_free_to_bytes(out);
}

static GBytes *write_results(const Subject *subject)
{
    json_auto_t *summaries = json_array();
    for (int i = 0; i < subject->count; i++)
        json_array_append(summaries, subject->runs[i]->summary);
    json_auto_t *grouped = query_runs(summaries, NULL, NULL, NULL);
    g_autoptr(Roster) roster = roster_new(grouped, NULL);
    g_autoptr(Tabular) table = roster_results(roster, g_str_equal(subject->format, "csv"));
    return write_table(subject, table);
}

static GBytes *write_labels(const Subject *subject)
{
    json_t *summary = subject->runs[0]->summary;
    const char *part = report_final_part(summary);
    g_autoptr(Tabular) table = report_labels_table(json_object_get(summary, part), true);
    g_autofree char *heading = g_strconcat(part, " label", NULL);
    tabular_head(table, 0, INK_MUTED, heading);
    return write_table(subject, table);
}

static GBytes *write_attention(const Subject *subject)
{
    g_autoptr(Plate) plate = plate_new(subject->heat, subject->theme);
    GString *out = g_string_new(NULL);
    (g_str_equal(subject->format, "svg")    ? plate_write_svg
     : g_str_equal(subject->format, "html") ? plate_write_html
                                            : plate_write_latex)(plate, out);
    return g_string_free_to_bytes(out);
}

static const ExportKind kinds[] = {
    {"model", {"safetensors"}, NEEDS_MODEL, write_model},
    {"metrics", {"csv", EVENTS_FORMAT}, NEEDS_CURVES, write_metrics},
    {"curves", {"svg"}, NEEDS_CURVES, write_curves},
    {"loss", {"svg"}, NEEDS_CURVES, write_loss},
    {"score", {"svg"}, NEEDS_CURVES, write_score},
    {"confusion", {"svg"}, NEEDS_SCORES, write_confusion},
    {"results", {"md", "tex", "csv"}, NEEDS_SUMMARY, write_results},
    {"labels", {"md", "tex", "csv"}, NEEDS_SCORES, write_labels},
    {EXPORT_ATTENTION, {"svg", "html", "tex"}, NEEDS_EXPLANATIONS, write_attention},
};

const ExportKind *export_kind(const char *format, const char *what, GError **error)
{
    g_autoptr(GString) others = g_string_new(NULL);
    for (const ExportKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        if (!g_strv_contains(kind->formats, format))
            continue;
        if (!what || g_str_equal(what, kind->what))
            return kind;
        g_string_append_printf(others, "%s%s", others->len ? ", " : "", kind->what);
    }
    if (others->len)
        (void)FAIL_USAGE(error, "a .%s file cannot hold %s; what= may be %s", format, what,
                         others->str);
    else
        (void)FAIL_USAGE(error,
                         "export writes .safetensors, .csv, .svg, .html, .md or .tex, or for "
                         "TensorBoard a folder/; name one of those");
    return NULL;
}
