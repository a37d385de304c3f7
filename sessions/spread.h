/* The mean and the sample's standard deviation of numbers added one at a time. */
#pragma once

#include <math.h>

typedef struct {
    int count;
    double mean, squares;
} Spread;

/* Unless it is not finite. */
static inline void spread_add(Spread *spread, double value)
{
    if (!isfinite(value))
        return;
    double gap = value - spread->mean;
    spread->mean += gap / ++spread->count;
    spread->squares += gap * (value - spread->mean);
}

static inline double spread_deviation(const Spread *spread)
{
    return sqrt(spread->squares / fmax(spread->count - 1, 1));
}
