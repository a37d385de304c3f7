/* Where values lie along one side of a chart, and which of them get labels. */
#pragma once

#include <stdbool.h>

typedef struct {
    double least, most;
    double step; /* ticks fall on its multiples; or if it is 0, on round numbers of each decade */
    bool log;
} Axis;

enum { MOST_TICKS = 64, LABEL_BYTES = 16 };

typedef struct {
    double value;
    char label[LABEL_BYTES];
} Tick;

/* The least of ... 0.5, 1, 2, 5, 10 ... that is not below `step`. */
double axis_round_step(double step);

/* The tightest axis that holds the range, and whose ticks fall exactly on some of `rows` evenly
 * spaced rows (3 or more). */
Axis axis_fit(double least, double most, int rows);

/* For a range above zero, with about as many ticks as suit `rows`. */
Axis axis_fit_log(double least, double most, int rows);

/* Returns how many there are. */
int axis_ticks(const Axis *axis, Tick ticks[MOST_TICKS]);

/* How far along a value lies, clamped to 0 and 1. */
double axis_fraction(const Axis *axis, double value);

/* Where a value lies when the axis is cut into `count` places; and the reverse, if linear. */
int axis_place(const Axis *axis, double value, int count);
double axis_value(const Axis *axis, double place, int count);
