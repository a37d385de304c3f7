#include "sessions/figures/scatter.h"

#include <math.h>
#include <string.h>

Scatter *scatter_new(void)
{
    Scatter *scatter = g_new0(Scatter, 1);
    scatter->dots = g_array_new(false, false, sizeof(Dot));
    scatter->steps = g_array_new(false, false, sizeof(Dot));
    return scatter;
}

void scatter_free(Scatter *scatter)
{
    g_strfreev(scatter->choices);
    g_array_unref(scatter->dots);
    g_array_unref(scatter->steps);
    g_free(scatter);
}

/* A low chart cannot spare a row, so it has more steps to choose from, and lets a dot lie a little
 * past the first or last row's middle. */
Axis scatter_y_axis(const Scatter *scatter, int rows)
{
    static const double multiples[] = {1, 1.5, 2, 3, 4, 5, 6, 8};
    Axis usual = axis_fit(scatter->least, scatter->most, rows);
    double span = scatter->most - scatter->least;
    for (int i = 0; rows <= 6 && span > 1e-3 * fabs(scatter->most) && i < 16; i++) {
        double step = multiples[i % 8] * pow(10, floor(log10(span / rows)) + (i >= 8));
        double bottom = floor(scatter->least / step + 0.4) * step, top = bottom + (rows - 1) * step;
        bool legible = step == floor(step) || (i % 8 != 1 && i % 8 < 6);
        if (legible && top + 0.4 * step >= scatter->most && top - bottom < usual.most - usual.least)
            return (Axis){bottom, top, step, false};
    }
    return usual;
}

/* Short of room, each name is cut to its share of the columns. A number never is. */
static int choice_ticks(const Scatter *scatter, int columns, Tick ticks[MOST_TICKS])
{
    int all = (int)g_strv_length(scatter->choices), count = MIN(all, MOST_TICKS);
    g_autofree char *joined = g_strjoinv(" ", scatter->choices);
    bool fit = g_utf8_strlen(joined, -1) <= columns;
    for (int i = 0; i < count; i++) {
        int index = i * all / count;
        const char *name = scatter->choices[index], *end = name;
        bool number = !name[strspn(name, "0123456789.e-")];
        int room = fit || number ? LABEL_BYTES : MAX(columns / all - 1, 3);
        while (*end && room-- > 0 && g_utf8_next_char(end) - name < LABEL_BYTES)
            end = g_utf8_next_char(end);
        ticks[i].value = index;
        g_strlcpy(ticks[i].label, name, end - name + 1);
    }
    return count;
}

int scatter_ticks(const Scatter *scatter, int columns, Tick ticks[MOST_TICKS])
{
    if (scatter->choices)
        return choice_ticks(scatter, columns, ticks);
    Axis x = scatter->x;
    int steps = CLAMP(columns / (scatter->whole && x.most < 10 ? 2 : 5), 2, MOST_TICKS / 2);
    bool decades = x.log && x.most >= 8 * x.least;
    x.step = decades ? 0 : fmax(axis_round_step((x.most - x.least) / steps), scatter->whole);
    int count = axis_ticks(&x, ticks), kept = 0;
    for (int i = 0; i < count; i++) {
        /* Small rates are shorter as 1e-4, and in a narrow chart only the powers of ten fit. */
        double value = ticks[i].value, power = floor(log10(value) + 1e-9);
        double digit = value / pow(10, power);
        if (decades && value < 0.01)
            g_snprintf(ticks[i].label, LABEL_BYTES, "%.0fe%.0f", digit, power);
        if (!decades || digit < 1.5 || count <= steps || x.most < 30 * x.least)
            ticks[kept++] = ticks[i];
    }
    return kept;
}
