#include "sessions/figures/chart.h"

#include <math.h>

static void clear_series(void *series)
{
    g_array_unref(((Series *)series)->points);
}

Chart *chart_new(const char *title)
{
    Chart *chart = g_new0(Chart, 1);
    chart->title = g_strdup(title);
    chart->series = g_array_new(false, false, sizeof(Series));
    g_array_set_clear_func(chart->series, clear_series);
    return chart;
}

void chart_add(Chart *chart, Series series)
{
    if (!series.points || !series.points->len)
        return;
    g_array_ref(series.points);
    g_array_append_val(chart->series, series);
}

void chart_free(Chart *chart)
{
    g_array_unref(chart->series);
    g_free(chart->title);
    g_free(chart);
}

static Chart *chart_of_run(const Run *run, const char *title, Curve train, double half_life,
                           Curve dev)
{
    Chart *chart = chart_new(title);
    chart_add(chart, (Series){"train", INK_TRAIN, run->curves[train], half_life});
    chart_add(chart, (Series){"dev", INK_DEV, run->curves[dev], 0});
    chart->extent = run_is_live(run) ? run->settings->epochs : 0;
    if (run->curves[dev] && run->curves[dev]->len)
        chart->best = json_number_value(json_object_get(run->summary, "best_epoch"));
    return chart;
}

Chart *chart_of_loss(const Run *run)
{
    return chart_of_run(run, "loss", CURVE_TRAIN_LOSS, 0.15, CURVE_DEV_LOSS);
}

Chart *chart_of_score(const Run *run)
{
    const char *measure = json_string_value(json_object_get(run->summary, "measure"));
    return chart_of_run(run, measure ? measure : "F1", CURVE_TRAIN_F1, 0, CURVE_DEV_F1);
}

bool chart_is_empty(const Chart *chart)
{
    return !chart->series->len;
}

/* The rung'th of 1, 2, 5, 10, 20..., which continues below 1 for negative rungs. */
static double round_step(int rung)
{
    int power = (int)floor(rung / 3.0);
    return (const double[]){1, 2, 5}[rung - 3 * power] * pow(10, power);
}

static Axis fit_rows(double least, double most, int rows)
{
    int gaps = rows - 1, fewest = gaps < 6 ? 1 : gaps < 20 ? 2 : 3;
    Axis best = {0, INFINITY, 1, 0};
    int first = 3 * (int)floor(log10((most - least) / gaps));
    for (int rung = first; rung < first + 9; rung++)
        for (int apart = fewest; apart <= MIN(rows / 2, fewest + 3); apart++) {
            double step = round_step(rung), row = step / apart;
            double bottom = floor(least / row + 1e-9) * row, top = bottom + gaps * row;
            if (top >= most - row * 1e-9 && top - bottom < (best.most - best.least) * 0.999)
                best = (Axis){bottom, top, step, MAX(0, (2 - rung) / 3)};
        }
    return best;
}

Axis chart_x_axis(const Chart *chart, int steps)
{
    double most = fmax(chart->extent, 1);
    for (guint i = 0; i < chart->series->len; i++) {
        const GArray *points = g_array_index(chart->series, Series, i).points;
        most = fmax(most, g_array_index(points, CurvePoint, points->len - 1).epoch);
    }
    int rung = 0;
    while (round_step(rung) * MAX(steps, 1) < most)
        rung++;
    return (Axis){0, most, round_step(rung), 0};
}

Axis chart_y_axis(const Chart *chart, int rows)
{
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < chart->series->len; i++) {
        const GArray *points = g_array_index(chart->series, Series, i).points;
        for (guint p = 0; p < points->len; p++) {
            double value = g_array_index(points, CurvePoint, p).value;
            if (isfinite(value)) {
                least = MIN(least, value);
                most = MAX(most, value);
            }
        }
    }
    if (least > most)
        least = most = 0;
    double room = fmax(fabs(most) * 0.02, 0.01);
    if (most - least < room) /* a flat curve still needs a range */
        least = most > room ? most - room : least, most = least + room;
    return fit_rows(least, most, rows);
}

int axis_label(const Axis *axis, double tick, char label[LABEL_BYTES])
{
    return axis->most < 1e7 ? g_snprintf(label, LABEL_BYTES, "%.*f", axis->decimals, tick)
                            : g_snprintf(label, LABEL_BYTES, "%.1e", tick);
}

int axis_place(const Axis *axis, double value, int count)
{
    double place = (value - axis->least) / (axis->most - axis->least) * (count - 1) + 0.5;
    return place >= count ? count - 1 : place > 0 ? (int)place : 0;
}

void series_trace(const Series *series, bool smooth, const Axis *x, Span *spans, int count)
{
    memset(spans, 0, count * sizeof *spans);
    double sum = 0, weight = 0, before = 0;
    for (guint i = 0; i < series->points->len; i++) {
        CurvePoint point = g_array_index(series->points, CurvePoint, i);
        if (!isfinite(point.value))
            continue;
        double value = point.value;
        if (smooth && series->half_life > 0) {
            double kept = exp2((before - point.epoch) / series->half_life);
            sum = sum * kept + value;
            weight = weight * kept + 1;
            before = point.epoch;
            value = sum / weight;
        }
        Span *span = &spans[axis_place(x, point.epoch, count)];
        if (!span->used)
            *span = (Span){true, value, value, value, value};
        span->last = value;
        span->least = MIN(span->least, value);
        span->most = MAX(span->most, value);
    }
}

bool chart_best(const Chart *chart, CurvePoint *point)
{
    if (chart->best <= 0 || chart_is_empty(chart))
        return false;
    const GArray *points = g_array_index(chart->series, Series, chart->series->len - 1).points;
    for (guint i = 0; i < points->len; i++) {
        *point = g_array_index(points, CurvePoint, i);
        if (point->epoch >= chart->best - 1e-6)
            return isfinite(point->value);
    }
    return false;
}
