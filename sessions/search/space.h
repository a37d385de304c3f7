/* What a sweep may try: a list of dimensions, each a choice or a range. Immutable, so any thread
 * may read one. As JSON it is an object with a member for each dimension, in one of these forms:
 *
 *     ["holo", "tensor"]                       a choice of strings, numbers or booleans
 *     {"range": "int", "from": 1, "to": 4}     or "float", "log" or "log-int"; both ends are in it
 *     "holo,tensor"  "1..4"  "1e-4..1e-2"      as on a command line
 */
#pragma once

#include "datasets/error.h"

#include <jansson.h>
#include <stdint.h>

enum { SPACE_MOST = 32 }; /* dimensions */

typedef enum { DIMENSION_CHOICE, DIMENSION_INT, DIMENSION_REAL } DimensionKind;

typedef struct {
    char *name;
    DimensionKind kind;
    double low, high; /* for a choice, its first and last index */
    bool log;
    bool ordered;    /* a range, or a choice of numbers, which are then sorted */
    json_t *values;  /* of a choice */
    uint32_t unread; /* a bit for each value of `model`, the first dimension, that ignores it */
} Dimension;

/* `model` comes first, and the rest by name, so that the order of a Lua table changes nothing. */
typedef struct {
    int count;
    Dimension dimensions[SPACE_MOST];
} Space;

/* For each dimension a number or a choice's index, or NAN where the point's model ignores it. */
typedef struct {
    double at[SPACE_MOST];
} Point;

/* `base` is the object of settings that all trials share. The setting table then decides the names,
 * types and limits, and whether a written range is logarithmic. With no `base` the names are free,
 * for an objective of the user's. Anything wrong is a usage error. An empty space has one point. */
Space *space_new(json_t *given, json_t *base, GError **error);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* With nothing left to work out; space_new() reads it back. */
json_t *space_to_json(const Space *space);

/* Whether `name=text` on a command line is a dimension, rather than one value. */
bool space_is_written(const char *name, const char *text);

/* An object of the typed values that apply, and back. That fails if one is missing or outside. */
json_t *point_to_json(const Space *space, const Point *point);
bool point_from_json(const Space *space, json_t *settings, Point *point);
