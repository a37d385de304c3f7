/* Curves over epochs. A chart chooses its axes and reduces its points to any number of columns. */
#pragma once

#include "sessions/figures/outline.h"
#include "sessions/figures/palette.h"

/* How charts are looked at. All zeros is the usual way. */
typedef struct {
    bool smoothing_chosen; /* otherwise only the training loss is smoothed */
    double half_life;      /* in epochs */
    bool log;              /* of the loss */
    double from, to;       /* the epochs zoomed to; 0 and 0 for all */
    bool has_cursor;
    double cursor;
} Lens;

typedef struct {
    char *name;
    Ink ink;
    GPtrArray *curves; /* of Outline: one, or a group's, which show as their mean and a band */
    double best;       /* the epoch to mark; 0 for none */
} Series;

/* Something that happened at an epoch, such as a changed setting. */
typedef struct {
    double epoch;
    Ink ink;
    char *text;
} Mark;

typedef struct {
    char *title;
    const char *across; /* a lasting name for what x counts, if not epochs */
    GArray *series;     /* of Series; later ones lie on top */
    GArray *marks;      /* of Mark */
    double extent;      /* the epochs to leave room for, however few have passed */
    Lens lens;
} Chart;

Chart *chart_new(const char *title);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* Takes `curve`, and adds it to the series of that name, which it makes if it must. */
Series *chart_add(Chart *chart, const char *name, Ink ink, Outline *curve);

static inline const Series *chart_series(const Chart *chart, guint index)
{
    return &g_array_index(chart->series, Series, index);
}

typedef enum { CHART_LOSS, CHART_SCORE } ChartKind;

/* For one loaded run, its train and dev curves. For several, the dev curve of each, with those of
 * one group together. `outlines` may be NULL. */
Chart *chart_of_runs(ChartKind kind, Run *const *runs, int count, Lens lens, Outlines *outlines);

/* The ink of a run among those of a chart. */
Ink chart_run_ink(Run *const *runs, int count, const Run *run);

/* The last epoch that a run's charts show. */
double chart_extent(const Run *run);

bool chart_is_empty(const Chart *chart);

/* With at most `steps` steps. */
Axis chart_x_axis(const Chart *chart, int steps);

/* Holds every finite point that the zoom leaves in sight; see axis_fit(). */
Axis chart_y_axis(const Chart *chart, int rows);

/* A series has a line, and behind it may have its unsmoothed curve, or a band of one standard
 * deviation. */
typedef enum { LAYER_RAW, LAYER_BAND, LAYER_LINE, LAYER_COUNT } Layer;

/* Fills a span for each of `count` columns; false if the series has no such layer. */
bool series_trace(const Series *series, Layer layer, const Axis *x, Span *spans, int count);

/* The point to mark as the best; false if there is none in sight. */
bool series_best(const Series *series, const Axis *x, CurvePoint *point);

/* The value recorded nearest to an epoch, such as "71.25", or for a group "71.25 ± 0.8". */
char *series_reading(const Series *series, double epoch);
