/* What the search knows of the trials so far, and its source of chance. Private to this folder. */
#pragma once

#include "engine/formulas.h"
#include "sessions/search/search.h"

/* A place in the unit cube of point.h; NAN where the model ignores a dimension. */
typedef struct {
    float at[SPACE_MOST];
} Place;

typedef struct {
    int number;
    Standing standing;
    double score;
    Point point;
    Place place;
} Observation;

struct Search {
    const Space *space;
    SearchMethod method;
    uint32_t seed;
    GPtrArray *trials; /* of Observation, by number, with NULL in the gaps */
    GPtrArray *ranked; /* the same, best first: done, pruned, failed and then pending */
    GHashTable *tried; /* a set of Point */
};

typedef struct {
    uint32_t key, drawn;
} Dice;

/* In [0, 1). */
static inline double dice_roll(Dice *dice)
{
    return random_key(dice->key, dice->drawn++) * 0x1p-32;
}

/* Sets `point` to the one nearest `units`, and says whether no trial has had it. */
bool search_is_new(const Search *search, const double *units, Point *point);
