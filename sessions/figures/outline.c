#include "sessions/figures/outline.h"

#include <math.h>

enum { BLOCK_POINTS = 64 };

/* A moving average whose weights halve with each half-life, and always add up to 1. */
typedef struct {
    double sum, weight, epoch;
} Smoother;

typedef struct {
    Smoother before;
    double from, to; /* epochs */
    Span raw, smooth;
} Block;

struct Outline {
    GArray *points;
    double half_life;
    GArray *blocks;
    guint seen;      /* how many points the blocks cover */
    CurvePoint last; /* of those: if it has changed, the curve was replaced */
    bool asked;
};

struct Outlines {
    GPtrArray *kept;
};

static CurvePoint point_at(const Outline *outline, guint index)
{
    return g_array_index(outline->points, CurvePoint, index);
}

static double smoothed(const Outline *outline, Smoother *smoother, CurvePoint point)
{
    if (outline->half_life <= 0 || !isfinite(point.value))
        return point.value;
    double kept = exp2f(MIN(smoother->epoch - point.epoch, 0) / outline->half_life);
    *smoother =
        (Smoother){smoother->sum * kept + point.value, smoother->weight * kept + 1, point.epoch};
    return smoother->sum / smoother->weight;
}

static inline void span_join(Span *span, Span next)
{
    if (next.used)
        *span = span->used ? (Span){true, span->first, next.last, MIN(span->least, next.least),
                                    MAX(span->most, next.most)}
                           : next;
}

static inline void span_add(Span *span, double value)
{
    span_join(span, (Span){isfinite(value), value, value, value, value});
}

/* The last block may have been short, so it is made again. */
static void catch_up(Outline *outline)
{
    guint count = outline->points->len, seen = outline->seen;
    bool extends = seen && seen <= count &&
                   point_at(outline, seen - 1).epoch == outline->last.epoch &&
                   point_at(outline, seen - 1).value == outline->last.value;
    guint kept = extends ? outline->blocks->len - 1 : 0;
    Smoother smoother =
        extends ? g_array_index(outline->blocks, Block, kept).before : (Smoother){0};
    g_array_set_size(outline->blocks, kept);
    for (guint first = kept * BLOCK_POINTS; first < count; first += BLOCK_POINTS) {
        guint end = MIN(first + BLOCK_POINTS, count);
        Block block = {smoother, point_at(outline, first).epoch,
                       .to = point_at(outline, end - 1).epoch};
        for (guint i = first; i < end; i++) {
            span_add(&block.raw, point_at(outline, i).value);
            span_add(&block.smooth, smoothed(outline, &smoother, point_at(outline, i)));
        }
        g_array_append_val(outline->blocks, block);
    }
    outline->seen = count;
    outline->last = point_at(outline, count - 1);
}

static void outline_clear(void *data)
{
    Outline *outline = data;
    g_array_unref(outline->points);
    g_array_unref(outline->blocks);
}

void outline_unref(Outline *outline)
{
    g_rc_box_release_full(outline, outline_clear);
}

Outlines *outlines_new(void)
{
    Outlines *outlines = g_new(Outlines, 1);
    outlines->kept = g_ptr_array_new_with_free_func((GDestroyNotify)outline_unref);
    return outlines;
}

void outlines_free(Outlines *outlines)
{
    g_ptr_array_unref(outlines->kept);
    g_free(outlines);
}

void outlines_sweep(Outlines *outlines)
{
    for (guint i = outlines->kept->len; i--;) {
        Outline *outline = outlines->kept->pdata[i];
        if (outline->asked)
            outline->asked = false;
        else
            g_ptr_array_remove_index_fast(outlines->kept, i);
    }
}

static Outline *find_kept(const Outlines *outlines, const GArray *points, double half_life)
{
    for (guint i = 0; outlines && i < outlines->kept->len; i++) {
        Outline *outline = outlines->kept->pdata[i];
        if (outline->points == points && outline->half_life == half_life)
            return g_rc_box_acquire(outline);
    }
    return NULL;
}

Outline *outline_of(Outlines *outlines, GArray *points, double half_life)
{
    Outline *outline = find_kept(outlines, points, half_life);
    if (!outline) {
        outline = g_rc_box_new(Outline);
        *outline = (Outline){g_array_ref(points), half_life,
                             .blocks = g_array_new(false, false, sizeof(Block))};
        if (outlines)
            g_ptr_array_add(outlines->kept, g_rc_box_acquire(outline));
    }
    outline->asked = true;
    catch_up(outline);
    return outline;
}

bool outline_is_smoothed(const Outline *outline)
{
    return outline->half_life > 0;
}

double outline_end(const Outline *outline)
{
    return outline->last.epoch;
}

/* The first point that is not before `epoch`; `seen` if there is none. */
static guint first_from(const Outline *outline, double epoch)
{
    guint low = 0, high = outline->seen;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (point_at(outline, middle).epoch < epoch - 1e-9)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double value_at(const Outline *outline, bool smooth, guint index)
{
    Smoother smoother = g_array_index(outline->blocks, Block, index / BLOCK_POINTS).before;
    if (!smooth || !outline_is_smoothed(outline))
        return point_at(outline, index).value;
    for (guint i = index - index % BLOCK_POINTS; i < index; i++)
        smoothed(outline, &smoother, point_at(outline, i));
    return smoothed(outline, &smoother, point_at(outline, index));
}

/* Gives the first point that is not before `epoch`, and returns how far back from it towards the
 * one before that epoch lies, from 0 to 1; or NAN. */
static double locate(const Outline *outline, double epoch, guint *after)
{
    *after = first_from(outline, epoch);
    if (*after == outline->seen)
        return NAN;
    double next = point_at(outline, *after).epoch;
    if (next <= epoch + 1e-9)
        return 0;
    return *after ? (next - epoch) / (next - point_at(outline, *after - 1).epoch) : NAN;
}

double outline_height(const Outline *outline, bool smooth, double epoch)
{
    guint after;
    double back = locate(outline, epoch, &after);
    if (isnan(back))
        return NAN;
    double value = value_at(outline, smooth, after);
    return back > 0 ? value + back * (value_at(outline, smooth, after - 1) - value) : value;
}

double outline_reading(const Outline *outline, double epoch)
{
    guint after;
    double back = locate(outline, epoch, &after);
    return isnan(back) ? NAN : point_at(outline, after - (back > 0.5)).value;
}

void outline_trace(const Outline *outline, bool smooth, const Axis *x, Span *spans, int count)
{
    memset(spans, 0, count * sizeof *spans);
    span_add(&spans[0], outline_height(outline, smooth, x->least));
    for (guint b = first_from(outline, x->least) / BLOCK_POINTS; b < outline->blocks->len; b++) {
        const Block *block = &g_array_index(outline->blocks, Block, b);
        if (block->from > x->most)
            break;
        int place = axis_place(x, block->from, count);
        if (block->from >= x->least && block->to <= x->most &&
            place == axis_place(x, block->to, count)) {
            span_join(&spans[place], smooth ? block->smooth : block->raw);
            continue;
        }
        Smoother smoother = block->before;
        for (guint i = b * BLOCK_POINTS; i < MIN((b + 1) * BLOCK_POINTS, outline->seen); i++) {
            CurvePoint point = point_at(outline, i);
            double value = smooth ? smoothed(outline, &smoother, point) : point.value;
            if (point.epoch >= x->least && point.epoch <= x->most)
                span_add(&spans[axis_place(x, point.epoch, count)], value);
        }
    }
    span_add(&spans[count - 1], outline_height(outline, smooth, x->most));
}
