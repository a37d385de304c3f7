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

/* Negative if `a` ranks above `b`: done, pruned, failed and then pending, each by score. */
int observation_compare(const Observation *a, const Observation *b);

enum { EVIDENCE_MOST = 72 };

/* The trials that one suggestion rests on, best first. Those after the scored ones are pending. */
typedef struct {
    const Observation *trials[EVIDENCE_MOST];
    int scored, count;
} Evidence;

struct Search {
    const Space *space;
    SearchMethod method;
    uint32_t seed;
    GPtrArray *trials; /* of Observation, by number, with NULL in the gaps */
    GPtrArray *ranked; /* the same, best first */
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

/* Roughly normal, and held to the unit interval. */
static inline float dice_near(Dice *dice, float mean, float deviation)
{
    double normal = 2 * (dice_roll(dice) + dice_roll(dice) + dice_roll(dice)) - 3;
    return (float)CLAMP(mean + deviation * normal, 0, 1);
}

/* How many of the ranked trials are not pending. */
int search_scored(const Search *search);

/* Where a trial drawn there would really be, but for the rounding of reals. */
Place place_settled(const Space *space, const Place *place);

/* Sets `point` to the one nearest `place`, and says whether no trial has had it. */
bool search_is_new(const Search *search, const Place *place, Point *point);
