/* Curves over epochs. A chart chooses its axes and reduces its points to any number of columns. */
#pragma once

#include "sessions/figures/palette.h"
#include "sessions/run.h"

typedef struct {
    const char *name; /* a literal */
    Ink ink;
    GArray *points;   /* of CurvePoint, in order; shared with their owner */
    double half_life; /* of the smoothing, in epochs; 0 for none */
} Series;

typedef struct {
    char *title;
    GArray *series; /* of Series; later ones lie on top */
    double extent;  /* the epochs to leave room for, however few have passed */
    double best;    /* the epoch to mark on the last series; 0 for none */
} Chart;

/* Ticks fall on the multiples of `step`. */
typedef struct {
    double least, most, step;
    int decimals;
} Axis;

/* What a curve does within one column. Keeping both extremes is what keeps a lone spike. */
typedef struct {
    bool used;
    double first, last, least, most;
} Span;

Chart *chart_new(const char *title);
void chart_add(Chart *chart, Series series);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

Chart *chart_of_loss(const Run *run);
Chart *chart_of_score(const Run *run);

bool chart_is_empty(const Chart *chart);

/* From epoch 0, in whole epochs and at most `steps` steps. */
Axis chart_x_axis(const Chart *chart, int steps);

/* The tightest axis that holds every finite point, and whose ticks fall exactly on some of `rows`
 * evenly spaced rows (3 or more). */
Axis chart_y_axis(const Chart *chart, int rows);

/* The label of a tick. Returns its length. */
enum { LABEL_BYTES = 16 };
int axis_label(const Axis *axis, double tick, char label[LABEL_BYTES]);

/* Where `value` lies when the axis is cut into `count` places; clamped to them. */
int axis_place(const Axis *axis, double value, int count);

/* Fills a span for each of `count` columns. Smoothing comes before the cut, so is the same for all.
 */
void series_trace(const Series *series, bool smooth, const Axis *x, Span *spans, int count);

/* The point to mark as the best; false if there is none. */
bool chart_best(const Chart *chart, CurvePoint *point);
