#include "sessions/search/history.h"
#include "sessions/search/point.h"
#include "sessions/search/tpe.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

const char *const search_names[] = {"tpe", "random", "grid", NULL};

/* ---- The history ---- */

static guint point_hash(const void *point)
{
    return (guint)XXH3_64bits(point, sizeof(Point));
}

/* By their bytes, so that NAN equals itself. */
static gboolean point_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Point)) == 0;
}

Search *search_new(const Space *space, SearchMethod method, uint32_t seed)
{
    Search *search = g_new(Search, 1);
    *search = (Search){.space = space,
                       .method = method,
                       .seed = seed,
                       .trials = g_ptr_array_new_with_free_func(g_free),
                       .ranked = g_ptr_array_new(),
                       .tried = g_hash_table_new_full(point_hash, point_equal, g_free, NULL)};
    return search;
}

void search_free(Search *search)
{
    g_ptr_array_unref(search->trials);
    g_ptr_array_unref(search->ranked);
    g_hash_table_unref(search->tried);
    g_free(search);
}

int observation_compare(const Observation *a, const Observation *b)
{
    static const int order[] = {
        [STANDING_PRUNED] = 1, [STANDING_FAILED] = 2, [STANDING_PENDING] = 3};
    if (a->standing != b->standing)
        return order[a->standing] - order[b->standing];
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return b->number - a->number;
}

static guint rank_of(const Search *search, const Observation *trial)
{
    guint low = 0;
    for (guint high = search->ranked->len; low < high;) {
        guint middle = (low + high) / 2;
        if (observation_compare(search->ranked->pdata[middle], trial) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void search_tell(Search *search, int number, const Point *point, Standing standing, double score)
{
    if ((int)search->trials->len <= number)
        g_ptr_array_set_size(search->trials, number + 1);
    Observation *trial = search->trials->pdata[number];
    if (trial)
        g_ptr_array_remove_index(search->ranked, rank_of(search, trial));
    else
        trial = search->trials->pdata[number] = g_new(Observation, 1);

    bool scored = standing == STANDING_DONE || standing == STANDING_PRUNED;
    *trial = (Observation){.number = number,
                           .standing = scored && !isfinite(score) ? STANDING_FAILED : standing,
                           .score = scored && isfinite(score) ? score : 0};
    for (int d = 0; d < search->space->count; d++) {
        trial->point.at[d] = isnan(point->at[d]) ? NAN : point->at[d] + 0.0;
        trial->place.at[d] = (float)dimension_to_unit(&search->space->dimensions[d], point->at[d]);
    }
    g_ptr_array_insert(search->ranked, (int)rank_of(search, trial), trial);
    g_hash_table_add(search->tried, g_memdup2(&trial->point, sizeof(Point)));
}

int search_scored(const Search *search)
{
    int count = (int)search->ranked->len;
    while (count > 0 &&
           ((Observation *)search->ranked->pdata[count - 1])->standing == STANDING_PENDING)
        count--;
    return count;
}

/* ---- Suggesting ---- */

Place place_settled(const Space *space, const Place *place)
{
    Place real = *place;
    double model = dimension_from_unit(&space->dimensions[0], place->at[0], 0);
    for (int d = 0; d < space->count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        if (!dimension_applies(dimension, model))
            real.at[d] = NAN;
        else if (dimension->kind != DIMENSION_REAL)
            real.at[d] = (float)dimension_to_unit(dimension,
                                                  dimension_from_unit(dimension, place->at[d], 0));
    }
    return real;
}

bool search_is_new(const Search *search, const Place *place, Point *point)
{
    double units[SPACE_MOST];
    for (int d = 0; d < search->space->count; d++)
        units[d] = place->at[d];
    point_from_units(search->space, units, 0, point);
    return !g_hash_table_contains(search->tried, point);
}

/* The first untried point from `start` on, going round. */
static bool walk(const Search *search, bool coarse, double start, Point *point)
{
    double size = space_size(search->space, coarse);
    int most = (int)fmin(size, 2.0 * g_hash_table_size(search->tried) + 1);
    for (int step = 0; step < most; step++) {
        space_nth(search->space, coarse, fmod(start + step, size), point);
        if (!g_hash_table_contains(search->tried, point))
            return true;
    }
    return false;
}

/* As a space fills up, its reals take more digits; one that has none is walked through. */
static bool draw(const Search *search, Dice *dice, Point *point)
{
    enum { TRIES = 24, DIGITS = 8 };
    double size = space_size(search->space, false);
    for (int i = 0; i < (isinf(size) ? TRIES * DIGITS : TRIES); i++) {
        double units[SPACE_MOST];
        for (int d = 0; d < search->space->count; d++)
            units[d] = dice_roll(dice);
        point_from_units(search->space, units, i / TRIES, point);
        if (!g_hash_table_contains(search->tried, point))
            return true;
    }
    return !isinf(size) && walk(search, false, floor(dice_roll(dice) * size), point);
}

bool search_suggest(const Search *search, int number, Point *point)
{
    if (search->method == SEARCH_GRID)
        return walk(search, true, MAX(number - 1, 0), point);
    Dice dice = {.key = random_key(search->seed, number)};
    return (search->method == SEARCH_TPE && tpe_suggest(search, number, &dice, point)) ||
           draw(search, &dice, point);
}

double search_size(const Search *search)
{
    return space_size(search->space, search->method == SEARCH_GRID);
}
