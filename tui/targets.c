#include "tui/targets.h"

#include <math.h>

typedef struct {
    Canvas area; /* whose grid is gone by the time of a click */
    Gesture gesture;
    char *line;
    Axis x; /* if it has a range, the line ends with the epoch under the pointer */
} Target;

static void clear_target(void *target)
{
    g_free(((Target *)target)->line);
}

Targets *targets_new(void)
{
    Targets *targets = g_array_new(false, false, sizeof(Target));
    g_array_set_clear_func(targets, clear_target);
    return targets;
}

void targets_add(Targets *targets, Canvas area, Gesture gesture, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    Target target = {area, gesture, .line = g_strdup_vprintf(format, values)};
    va_end(values);
    g_array_append_val(targets, target);
}

void targets_add_wheel(Targets *targets, Canvas area, const char *up, const char *down)
{
    targets_add(targets, area, GESTURE_UP, "%s", up);
    targets_add(targets, area, GESTURE_DOWN, "%s", down);
}

void targets_add_chart(Targets *targets, Plotted plotted)
{
    static const char *const options[] = {[GESTURE_CLICK] = "",
                                          [GESTURE_DRAG] = "",
                                          [GESTURE_UP] = "zoom=in",
                                          [GESTURE_DOWN] = "zoom=out"};
    for (Gesture gesture = GESTURE_CLICK; gesture <= GESTURE_DOWN; gesture++) {
        targets_add(targets, plotted.area, gesture, "chart %s cursor=", options[gesture]);
        g_array_index(targets, Target, targets->len - 1).x = plotted.x;
    }
    targets_add(targets, plotted.area, GESTURE_RIGHT_CLICK, "chart zoom=all cursor=off");
}

/* The roundest epoch that the cell holds. */
static double epoch_at(const Target *target, int column)
{
    int dots = target->area.width * 2;
    double from = axis_value(&target->x, 2 * column - 0.5, dots);
    double to = axis_value(&target->x, 2 * column + 1.5, dots);
    double step = pow(10, ceil(log10(to - from)));
    while (ceil(from / step) * step > to)
        step /= 10;
    return fmax(ceil(from / step) * step, 0) + 0.0;
}

char *targets_line(const Targets *targets, const Event *event)
{
    for (guint i = targets->len; i--;) {
        const Target *target = &g_array_index(targets, Target, i);
        const Canvas *area = &target->area;
        if (target->gesture != event->gesture || event->x < area->x || event->x >= area->right ||
            event->y < area->top || event->y >= area->bottom)
            continue;
        return target->x.most > target->x.least
                   ? g_strdup_printf("%s%.12g", target->line, epoch_at(target, event->x - area->x))
                   : g_strdup(target->line);
    }
    return NULL;
}
