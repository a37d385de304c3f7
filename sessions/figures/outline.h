/* A curve, smoothed and summarised block by block, so that drawing it visits few of its points. */
#pragma once

#include "sessions/figures/axis.h"
#include "sessions/run.h"

/* What a curve does within one column. Keeping both extremes is what keeps a lone spike. */
typedef struct {
    bool used;
    double first, last, least, most;
} Span;

typedef struct Outline Outline;

/* Keeps outlines from one frame to the next, so that only new points are looked at. */
typedef struct Outlines Outlines;

Outlines *outlines_new(void);
void outlines_free(Outlines *outlines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outlines, outlines_free)

/* Drops those that nobody has asked for since the last sweep. */
void outlines_sweep(Outlines *outlines);

/* A new reference to the outline of `points` (of CurvePoint, in order, not empty), which it shares
 * with their owner, and which must stay as they are while it is read. `half_life` is the
 * smoothing's, in epochs, or 0. `outlines` may be NULL. */
Outline *outline_of(Outlines *outlines, GArray *points, double half_life);
void outline_unref(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_unref)

bool outline_is_smoothed(const Outline *outline);
double outline_end(const Outline *outline); /* its last epoch */

/* Fills a span for each of `count` columns. The smoothing does not depend on how many. */
void outline_trace(const Outline *outline, bool smooth, const Axis *x, Span *spans, int count);

/* Where the line is at that epoch; NAN beyond its ends. */
double outline_height(const Outline *outline, bool smooth, double epoch);

/* The value recorded nearest to that epoch; NAN beyond its ends. */
double outline_reading(const Outline *outline, double epoch);
