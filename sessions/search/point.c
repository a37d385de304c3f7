#include "sessions/search/point.h"

#include <math.h>

enum { GRID_STEPS = 5, LEAST_STEPS = 500 };

/* ---- The unit interval ---- */

static double scaled(const Dimension *dimension, double value)
{
    return dimension->log ? log(value) : value;
}

static double unscaled(const Dimension *dimension, double place)
{
    return dimension->log ? exp(place) : place;
}

static double margin(const Dimension *dimension)
{
    return dimension->kind == DIMENSION_REAL ? 0 : 0.5;
}

double dimension_to_unit(const Dimension *dimension, double value)
{
    double low = scaled(dimension, dimension->low - margin(dimension));
    double high = scaled(dimension, dimension->high + margin(dimension));
    return (scaled(dimension, value) - low) / (high - low);
}

/* Dividing by an exact power of ten gives the double that reading the digits would. */
static double round_to_place(double value, double place)
{
    double power = pow(10, fabs(place));
    return place < 0 ? round(value * power) / power : round(value / power) * power;
}

static double nearest(const Dimension *dimension, double value, int finer)
{
    double span = scaled(dimension, dimension->high) - scaled(dimension, dimension->low);
    double place = 0;
    if (dimension->kind == DIMENSION_REAL && dimension->log)
        place = floor(log10(value)) + fmin(-2, floor(log10(span * 5 / LEAST_STEPS))) - finer;
    else if (dimension->kind == DIMENSION_REAL)
        place = floor(log10(span / LEAST_STEPS)) - finer;
    /* Adding zero turns -0 into 0. */
    return fmin(fmax(round_to_place(value, place), dimension->low), dimension->high) + 0.0;
}

static double between(const Dimension *dimension, double widened, double unit)
{
    double low = scaled(dimension, dimension->low - widened);
    double high = scaled(dimension, dimension->high + widened);
    return unscaled(dimension, low + unit * (high - low));
}

double dimension_from_unit(const Dimension *dimension, double unit, int finer)
{
    return nearest(dimension, between(dimension, margin(dimension), unit), finer);
}

bool dimension_applies(const Dimension *dimension, double model)
{
    return !dimension->unread || !(dimension->unread >> (int)model & 1);
}

void point_from_units(const Space *space, const double *units, int finer, Point *point)
{
    *point = (Point){0};
    for (int d = 0; d < space->count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        point->at[d] = dimension_applies(dimension, point->at[0])
                           ? dimension_from_unit(dimension, units[d], finer)
                           : NAN;
    }
}

/* ---- Points in order ---- */

static bool is_thinned(const Dimension *dimension, bool coarse)
{
    bool wide = dimension->log && dimension->high - dimension->low >= 2 * GRID_STEPS;
    return coarse && (dimension->kind == DIMENSION_REAL || wide);
}

static double levels(const Dimension *dimension, bool coarse)
{
    if (is_thinned(dimension, coarse))
        return GRID_STEPS;
    return dimension->kind == DIMENSION_REAL ? INFINITY : dimension->high - dimension->low + 1;
}

static double level_at(const Dimension *dimension, bool coarse, double level)
{
    if (!is_thinned(dimension, coarse))
        return dimension->low + level;
    if (level == 0 || level == GRID_STEPS - 1)
        return level == 0 ? dimension->low : dimension->high;
    return nearest(dimension, between(dimension, 0, level / (GRID_STEPS - 1)), 0);
}

/* The points come in a block for each model, if models differ in what they read. */
static int blocks(const Space *space)
{
    for (int d = 0; d < space->count; d++)
        if (space->dimensions[d].unread)
            return (int)space->dimensions[0].high + 1;
    return 1;
}

static double block_size(const Space *space, bool coarse, int model)
{
    double size = 1;
    for (int d = blocks(space) > 1; d < space->count; d++)
        if (dimension_applies(&space->dimensions[d], model))
            size *= levels(&space->dimensions[d], coarse);
    return size;
}

double space_size(const Space *space, bool coarse)
{
    double size = 0;
    for (int model = 0; model < blocks(space); model++)
        size += block_size(space, coarse, model);
    return size;
}

void space_nth(const Space *space, bool coarse, double index, Point *point)
{
    int model = 0;
    while (index >= block_size(space, coarse, model))
        index -= block_size(space, coarse, model++);
    *point = (Point){{model}};
    for (int d = space->count - 1, first = blocks(space) > 1; d >= first; d--) {
        const Dimension *dimension = &space->dimensions[d];
        point->at[d] = NAN;
        if (dimension_applies(dimension, model)) {
            point->at[d] = level_at(dimension, coarse, fmod(index, levels(dimension, coarse)));
            index = floor(index / levels(dimension, coarse));
        }
    }
}

/* ---- JSON ---- */

json_t *point_to_json(const Space *space, const Point *point)
{
    json_t *settings = json_object();
    for (int d = 0; d < space->count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        double at = point->at[d];
        if (isnan(at))
            continue;
        json_t *value = dimension->kind == DIMENSION_REAL ? json_real(at)
                        : dimension->kind == DIMENSION_INT
                            ? json_integer((json_int_t)at)
                            : json_copy(json_array_get(dimension->values, (size_t)at));
        json_object_set_new(settings, dimension->name, value);
    }
    return settings;
}

static double read_value(const Dimension *dimension, json_t *value)
{
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (dimension->kind != DIMENSION_CHOICE)
        return number;
    size_t i;
    json_t *choice;
    json_array_foreach (dimension->values, i, choice)
        if (json_is_number(choice) ? json_number_value(choice) == number
                                   : json_equal(choice, value))
            return (double)i;
    return NAN;
}

bool point_from_json(const Space *space, json_t *settings, Point *point)
{
    *point = (Point){0};
    for (int d = 0; d < space->count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        point->at[d] = NAN;
        if (!dimension_applies(dimension, point->at[0]))
            continue;
        double value = read_value(dimension, json_object_get(settings, dimension->name));
        if (!(value >= dimension->low && value <= dimension->high))
            return false;
        point->at[d] = value;
    }
    return true;
}
