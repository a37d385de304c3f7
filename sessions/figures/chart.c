#include "sessions/figures/chart.h"

#include "sessions/figures/report.h"
#include "sessions/spread.h"

#include <math.h>

#define TRAIN_LOSS_HALF_LIFE 0.15

static void clear_series(void *data)
{
    Series *series = data;
    g_free(series->name);
    g_ptr_array_unref(series->curves);
}

static void clear_mark(void *mark)
{
    g_free(((Mark *)mark)->text);
}

Chart *chart_new(const char *title)
{
    Chart *chart = g_new0(Chart, 1);
    chart->title = g_strdup(title);
    chart->series = g_array_new(false, false, sizeof(Series));
    chart->marks = g_array_new(false, false, sizeof(Mark));
    g_array_set_clear_func(chart->series, clear_series);
    g_array_set_clear_func(chart->marks, clear_mark);
    return chart;
}

void chart_free(Chart *chart)
{
    g_array_unref(chart->series);
    g_array_unref(chart->marks);
    g_free(chart->title);
    g_free(chart);
}

Series *chart_add(Chart *chart, const char *name, Ink ink, Outline *curve)
{
    guint i = 0;
    while (i < chart->series->len && !g_str_equal(chart_series(chart, i)->name, name))
        i++;
    if (i == chart->series->len) {
        GPtrArray *curves = g_ptr_array_new_with_free_func((GDestroyNotify)outline_unref);
        g_array_append_vals(chart->series, &(Series){g_strdup(name), ink, curves, 0}, 1);
    }
    Series *series = &g_array_index(chart->series, Series, i);
    g_ptr_array_add(series->curves, curve);
    return series;
}

bool chart_is_empty(const Chart *chart)
{
    return !chart->series->len;
}

/* ---- Charts of runs ---- */

/* A run goes by its group's name if another of the group is there too. */
static const char *series_name(Run *const *runs, int count, const Run *run)
{
    const char *group = text_at(run->summary, "group");
    for (int i = 0; *group && i < count; i++)
        if (runs[i] != run && g_str_equal(text_at(runs[i]->summary, "group"), group))
            return group;
    return run->name;
}

static const char *group_or_name(const Run *run)
{
    const char *group = text_at(run->summary, "group");
    return *group ? group : run->name;
}

Ink chart_run_ink(Run *const *runs, int count, const Run *run)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < count && !g_str_equal(group_or_name(runs[i]), group_or_name(run)); i++)
        g_hash_table_add(earlier, (char *)group_or_name(runs[i]));
    return INK_SERIES + g_hash_table_size(earlier) % HUES;
}

static void add_curve(Chart *chart, const Run *run, Curve curve, const char *name, Ink ink,
                      Outlines *outlines)
{
    if (!run->curves[curve]->len)
        return;
    double usual = curve == CURVE_TRAIN_LOSS ? TRAIN_LOSS_HALF_LIFE : 0;
    double half_life = chart->lens.smoothing_chosen ? chart->lens.half_life : usual;
    Series *series =
        chart_add(chart, name, ink, outline_of(outlines, run->curves[curve], half_life));
    bool judged = curve == CURVE_DEV_LOSS || curve == CURVE_DEV_F1;
    series->best = judged && series->curves->len == 1 ? number_at(run->summary, "best_epoch") : 0;
}

static void add_marks(Chart *chart, const Run *run, Ink ink)
{
    size_t i;
    json_t *change;
    json_array_foreach (json_object_get(run->summary, "changes"), i, change) {
        Mark mark = {number_at(change, "epoch"), ink,
                     report_settings_text(json_object_get(change, "settings"))};
        g_array_append_val(chart->marks, mark);
    }
}

double chart_extent(const Run *run)
{
    double most = run_is_live(run) ? run->settings->epochs : 0;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
        const GArray *points = run->curves[curve];
        most = points->len ? MAX(most, g_array_index(points, CurvePoint, points->len - 1).epoch)
                           : most;
    }
    return most;
}

Chart *chart_of_runs(ChartKind kind, Run *const *runs, int count, Lens lens, Outlines *outlines)
{
    bool loss = kind == CHART_LOSS;
    const char *measure = count ? text_at(runs[0]->summary, "measure") : "";
    for (int i = 1; i < count; i++)
        measure = g_str_equal(measure, text_at(runs[i]->summary, "measure")) ? measure : "";
    lens.log &= loss;
    g_autofree char *title = g_strconcat(count > 1 ? "dev " : "",
                                         loss       ? "loss"
                                         : *measure ? measure
                                                    : "F1",
                                         lens.log ? " · log" : "", NULL);
    Chart *chart = chart_new(title);
    chart->lens = lens;
    if (count == 1)
        add_curve(chart, *runs, loss ? CURVE_TRAIN_LOSS : CURVE_TRAIN_F1, "train", INK_TRAIN,
                  outlines);
    for (int i = 0; i < count; i++) {
        const Run *run = runs[i];
        Ink ink = count == 1 ? INK_DEV : chart_run_ink(runs, count, run);
        add_curve(chart, run, loss ? CURVE_DEV_LOSS : CURVE_DEV_F1,
                  count == 1 ? "dev" : series_name(runs, count, run), ink, outlines);
        add_marks(chart, run, count == 1 ? INK_MUTED : ink);
        chart->extent = MAX(chart->extent, chart_extent(run));
    }
    return chart;
}

/* ---- Axes ---- */

Axis chart_x_axis(const Chart *chart, int steps)
{
    const Lens *lens = &chart->lens;
    if (lens->to > lens->from)
        return (Axis){lens->from, lens->to,
                      axis_round_step((lens->to - lens->from) / MAX(steps, 4)), false};
    double most = fmax(chart->extent, 1);
    for (guint i = 0; i < chart->series->len; i++) {
        const GPtrArray *curves = chart_series(chart, i)->curves;
        for (guint c = 0; c < curves->len; c++)
            most = fmax(most, outline_end(curves->pdata[c]));
    }
    return (Axis){0, most, fmax(axis_round_step(most / MAX(steps, 1)), 1), false};
}

Axis chart_y_axis(const Chart *chart, int rows)
{
    enum { COLUMNS = 101 };
    Axis x = chart_x_axis(chart, 1);
    Span spans[COLUMNS];
    double least = INFINITY, most = -INFINITY, positive = INFINITY;
    for (guint i = 0; i < chart->series->len; i++)
        for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
            int count = series_trace(chart_series(chart, i), layer, &x, spans, COLUMNS) * COLUMNS;
            for (const Span *span = spans; span < spans + count; span++) {
                if (!span->used)
                    continue;
                least = MIN(least, span->least);
                most = MAX(most, span->most);
                double low = span->least > 0 ? span->least : span->most;
                positive = low > 0 ? MIN(positive, low) : positive;
            }
        }
    if (chart->lens.log && most > 0)
        return axis_fit_log(positive, most, rows);
    return least > most ? axis_fit(0, 0, rows) : axis_fit(least, most, rows);
}

/* ---- Series ---- */

/* At each epoch, over those of the group that have got so far. */
static void trace_group(const Series *series, Layer layer, const Axis *x, Span *spans, int count)
{
    for (int i = 0; i < count; i++) {
        Spread spread = {0};
        for (guint c = 0; c < series->curves->len; c++)
            spread_add(&spread,
                       outline_height(series->curves->pdata[c], true, axis_value(x, i, count)));
        double reach = layer == LAYER_BAND ? spread_deviation(&spread) : 0;
        spans[i] = (Span){spread.count > (layer == LAYER_BAND), spread.mean, spread.mean,
                          spread.mean - reach, spread.mean + reach};
    }
}

bool series_trace(const Series *series, Layer layer, const Axis *x, Span *spans, int count)
{
    const Outline *first = series->curves->pdata[0];
    bool group = series->curves->len > 1;
    if (layer == LAYER_RAW ? group || !outline_is_smoothed(first) : layer == LAYER_BAND && !group)
        return false;
    if (group)
        trace_group(series, layer, x, spans, count);
    else
        outline_trace(first, layer == LAYER_LINE, x, spans, count);
    return true;
}

bool series_best(const Series *series, const Axis *x, CurvePoint *point)
{
    const Outline *curve = series->curves->pdata[0];
    double epoch = fmin(series->best, outline_end(curve)); /* a stop may have cut that one short */
    *point = (CurvePoint){epoch, outline_height(curve, true, epoch)};
    return epoch > 0 && epoch >= x->least && epoch <= x->most && isfinite(point->value);
}

char *series_reading(const Series *series, double epoch)
{
    Spread spread = {0};
    for (guint c = 0; c < series->curves->len; c++)
        spread_add(&spread, outline_reading(series->curves->pdata[c], epoch));
    if (spread.count > 1)
        return g_strdup_printf("%#.4g ± %#.2g", spread.mean, spread_deviation(&spread));
    return spread.count ? g_strdup_printf("%#.4g", spread.mean) : g_strdup("–");
}
