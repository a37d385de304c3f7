#include "sessions/figures/axis.h"

#include <glib.h>
#include <math.h>

/* The rung'th of 1, 2, 5, 10, 20..., which continues below 1 for negative rungs. */
static double round_step(int rung)
{
    int power = (int)floor(rung / 3.0);
    return (const double[]){1, 2, 5}[rung - 3 * power] * pow(10, power);
}

static int rung_above(double value)
{
    int rung = 3 * (int)floor(log10(value));
    while (round_step(rung) < value * (1 - 1e-9))
        rung++;
    return rung;
}

double axis_round_step(double step)
{
    return round_step(rung_above(step));
}

/* A flat curve still needs a range. */
static void widen(double *least, double *most, double room)
{
    if (*most - *least >= room)
        return;
    *least = *most > room ? *most - room : *least;
    *most = *least + room;
}

Axis axis_fit(double least, double most, int rows)
{
    widen(&least, &most, fmax(fabs(most) * 0.02, 0.01));
    int gaps = rows - 1, fewest = gaps < 6 ? 1 : gaps < 20 ? 2 : 3;
    Axis best = {0, INFINITY, 1, false};
    int first = 3 * (int)floor(log10((most - least) / gaps));
    for (int rung = first; rung < first + 9; rung++)
        for (int apart = fewest; apart <= MIN(rows / 2, fewest + 3); apart++) {
            double step = round_step(rung), row = step / apart;
            double bottom = floor(least / row + 1e-9) * row, top = bottom + gaps * row;
            if (top >= most - row * 1e-9 && top - bottom < (best.most - best.least) * 0.999)
                best = (Axis){bottom, top, step, false};
        }
    return best;
}

Axis axis_fit_log(double least, double most, int rows)
{
    widen(&least, &most, most * 0.02);
    /* Within a decade or so, even steps are the round numbers that there are. */
    double step = most < 8 * least ? axis_round_step((most - least) / MAX(rows / 2, 3)) : 0;
    return (Axis){least, most, step, true};
}

static Tick tick_at(const Axis *axis, double value)
{
    Tick tick = {value, ""};
    int decimals = MAX(0, (2 - rung_above(axis->step > 0 ? axis->step : value)) / 3);
    if (axis->most < 1e7 && decimals < 7)
        g_snprintf(tick.label, LABEL_BYTES, "%.*f", decimals, value);
    else
        g_snprintf(tick.label, LABEL_BYTES, "%.2g", value);
    return tick;
}

static int decade_ticks(const Axis *axis, Tick ticks[MOST_TICKS])
{
    double decades = log10(axis->most / axis->least);
    int count = 0, stride = decades < 2.5 ? 1 : 3 * (int)ceil(decades / 8);
    for (int rung = rung_above(axis->least); round_step(rung) <= axis->most; rung++)
        if (rung % stride == 0 && count < MOST_TICKS)
            ticks[count++] = tick_at(axis, round_step(rung));
    return count;
}

int axis_ticks(const Axis *axis, Tick ticks[MOST_TICKS])
{
    if (axis->step == 0)
        return decade_ticks(axis, ticks);
    int count = 0;
    double first = ceil(axis->least / axis->step - 1e-6) + 0.0; /* which makes -0 into 0 */
    for (; count < MOST_TICKS && first + count <= axis->most / axis->step + 1e-6; count++)
        ticks[count] = tick_at(axis, (first + count) * axis->step);
    return count;
}

double axis_fraction(const Axis *axis, double value)
{
    double fraction = axis->log ? log(value / axis->least) / log(axis->most / axis->least)
                                : (value - axis->least) / (axis->most - axis->least);
    return fraction > 0 ? MIN(fraction, 1) : 0;
}

int axis_place(const Axis *axis, double value, int count)
{
    return (int)(axis_fraction(axis, value) * (count - 1) + 0.5);
}

double axis_value(const Axis *axis, double place, int count)
{
    return axis->least + (axis->most - axis->least) * place / MAX(count - 1, 1);
}
