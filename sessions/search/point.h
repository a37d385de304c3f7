/* The geometry of a space. A dimension's values map to the unit interval, on its own scale and
 * with an equal share for each choice or whole number, so that samplers need know no more. */
#pragma once

#include "sessions/search/space.h"

double dimension_to_unit(const Dimension *dimension, double value);

/* The nearest value. A real is rounded to what is short to write, and then `finer` more digits. */
double dimension_from_unit(const Dimension *dimension, double unit, int finer);

/* Whether it is read when the first dimension has that value. */
bool dimension_applies(const Dimension *dimension, double model);

/* Each dimension's value at `units`, without those that the model then ignores. */
void point_from_units(const Space *space, const double *units, int finer, Point *point);

/* Points in order, the last dimension changing fastest. A `coarse` list is a grid: it has five
 * values of a real or logarithmic range. Any other is of the whole space, and may be infinite. */
double space_size(const Space *space, bool coarse);
void space_nth(const Space *space, bool coarse, double index, Point *point);
