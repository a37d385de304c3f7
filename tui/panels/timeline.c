/* A run's dev score as a strip to scrub along. Each moment has the same width, which stretches the
 * early epochs. */
#include "tui/panels/attention.h"

#include "sessions/fields.h"

#include <math.h>

enum { LEFT = 20, NAME_MOST = 10, LEVELS = 8 };

/* Between two recorded points, on the line that joins them. */
static double value_at(const GArray *curve, double epoch)
{
    const CurvePoint *points = (CurvePoint *)curve->data;
    guint low = 0, high = curve->len - 1;
    while (high - low > 1)
        *(points[(low + high) / 2].epoch <= epoch ? &low : &high) = (low + high) / 2;
    double span = points[high].epoch - points[low].epoch;
    double along = span > 0 ? fmin(fmax((epoch - points[low].epoch) / span, 0), 1) : 0;
    return points[low].value + along * (points[high].value - points[low].value);
}

static GArray *moments_of(const Run *run)
{
    GArray *moments = g_array_new(false, false, sizeof(double));
    double epoch = 0;
    do
        g_array_append_val(moments, epoch);
    while ((epoch = moment_after(epoch)) <= run->epoch);
    return moments;
}

static void draw_strip(Canvas canvas, const Timeline *timeline, double sought, Targets *targets)
{
    const GArray *curve = timeline->run->curves[CURVE_DEV_F1];
    g_autoptr(GArray) moments = moments_of(timeline->run);
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < curve->len; i++) {
        least = fmin(least, g_array_index(curve, CurvePoint, i).value);
        most = fmax(most, g_array_index(curve, CurvePoint, i).value);
    }
    for (int x = 0; x < canvas.width; x++) {
        double epoch = g_array_index(moments, double, x * moments->len / canvas.width);
        double height = most > least ? (value_at(curve, epoch) - least) / (most - least) : 0;
        bool passed = isfinite(sought) && epoch <= timeline->shown && epoch <= timeline->rebuilt;
        Pen pen = passed ? INK_ACCENT : epoch <= sought && isfinite(sought) ? INK_MUTED : INK_FAINT;
        gunichar bar = U'▁' + lround(height * (LEVELS - 1));
        canvas_put(canvas, x, 0, pen, canvas.grid->plain && epoch > sought ? U'·' : bar);
        for (Gesture gesture = GESTURE_CLICK; gesture <= GESTURE_DRAG; gesture++)
            targets_add(targets, canvas_part(canvas, x, 0, 1, 1), gesture, "scrub %g", epoch);
    }
}

static void draw_place(Canvas canvas, const Attention *attention, const Timeline *timeline)
{
    const Run *run = timeline->run;
    if (isfinite(timeline->shown))
        canvas_print(canvas, canvas_text(canvas, 0, 0, INK_ACCENT, attention->playing ? "▸ " : ""),
                     0, INK_ACCENT | BOLD, "epoch %g of %.0f", timeline->shown, ceil(run->epoch));
    else if (run_is_live(run))
        canvas_text(canvas, 0, 0, INK_MUTED, "latest weights");
    else
        canvas_print(canvas, 0, 0, INK_MUTED, "best: epoch %g",
                     number_at(run->summary, "best_epoch"));
}

/* Only whole epochs are scored. Returns the columns that it keeps for itself. */
static int draw_score(Canvas canvas, const Timeline *timeline)
{
    const Run *run = timeline->run;
    const char *whose = timeline->among ? run->name : "dev";
    int width = CLAMP(text_width(whose), 3, NAME_MOST) + text_width(" F1 00.0");
    Canvas own = canvas_from(canvas, canvas.width - width, 0);
    double f1 = !isfinite(timeline->shown) && run->scores ? number_at(run->scores, "f1")
                : timeline->shown == floor(timeline->shown) && isfinite(timeline->shown)
                    ? value_at(run->curves[CURVE_DEV_F1], timeline->shown)
                    : NAN;
    if (timeline->waiting) {
        canvas_text(own, 0, 0, INK_WARNING, "replaying…");
        return width;
    }
    int x =
        canvas_text(own, canvas_fit(own, 0, 0, NAME_MOST, INK_MUTED, whose), 0, INK_MUTED, " F1 ");
    if (!isnan(f1))
        canvas_print(own, x, 0, INK_TEXT, "%.*f", f1 < 99.95, f1);
    return width;
}

void panel_timeline(Canvas canvas, const Attention *attention, Targets *targets)
{
    Timeline timeline = attention_timeline(attention);
    if (timeline.caveat && canvas.height > 1)
        canvas_fit(canvas, 0, 0, canvas.width, INK_WARNING, timeline.caveat);
    if (!timeline.run || !timeline.run->curves[CURVE_DEV_F1]->len)
        return;
    canvas = canvas_part(canvas, 0, canvas.height - 1, canvas.width, 1);
    draw_place(canvas_part(canvas, 0, 0, LEFT - 1, 1), attention, &timeline);
    int right = draw_score(canvas, &timeline) + 2;
    targets_add(targets, canvas, GESTURE_CLICK, "scrub play");
    targets_add(targets, canvas, GESTURE_RIGHT_CLICK, "scrub now");
    targets_add_wheel(targets, canvas, "scrub back", "scrub on");
    draw_strip(canvas_part(canvas, LEFT, 0, canvas.width - LEFT - right, 1), &timeline,
               attention->epoch, targets);
}
