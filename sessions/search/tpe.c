/* TPE in four stages. The first trials are a Latin hypercube. After that the Parzen estimators draw
 * candidates and shortlist them; a surrogate ranks the shortlist; and the leaders climb its slope.
 * Each stage sees a bounded sample of the history, so a suggestion's cost does not grow. */
#include "sessions/search/tpe.h"

#include "sessions/search/parzen.h"
#include "sessions/search/surrogate.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_SCORED = 4, MOST_PENDING = 16, MOST_SCORED = EVIDENCE_MOST - MOST_PENDING };
enum { DRAWN = 64, SHORTLISTED = 40, LEADERS = 3, STEPS = 25 };

typedef struct {
    Place place;
    double merit;
    int order;
} Candidate;

/* ---- The start ---- */

static int opening_count(const Space *space)
{
    return LEAST_SCORED + space->count;
}

/* In each dimension, every opening trial has a stripe to itself. */
static bool open_with(const Search *search, int number, Dice *dice, Point *point)
{
    int count = opening_count(search->space);
    Place place;
    for (int d = 0; d < search->space->count; d++) {
        uint32_t key = random_key(~search->seed, d);
        int stripe = 0;
        for (int other = 1; other <= count; other++)
            stripe += random_key(key, other) < random_key(key, number);
        place.at[d] = (float)((stripe + dice_roll(dice)) / count);
    }
    return search_is_new(search, &place, point);
}

/* ---- The evidence ---- */

static int by_standing(const void *a, const void *b)
{
    return observation_compare(*(const Observation *const *)a, *(const Observation *const *)b);
}

static void admit(Evidence *evidence, const Observation *trial)
{
    for (int i = 0; i < evidence->count; i++)
        if (evidence->trials[i] == trial)
            return;
    if (trial && trial->standing != STANDING_PENDING)
        evidence->trials[evidence->count++] = trial;
}

/* Of a long history: the best, which place the optimum; a spread of the rest, which show what to
 * avoid; and the latest, so that a wrong guess is not made twice. */
static void gather(const Search *search, Dice *dice, Evidence *evidence)
{
    const Observation *const *ranked = (const Observation *const *)search->ranked->pdata;
    int scored = search_scored(search);
    int best = MIN(scored, MOST_SCORED / 3);
    evidence->count = 0;
    for (int i = 0; i < best; i++)
        admit(evidence, ranked[i]);
    double offset = dice_roll(dice);
    for (int i = 0; i < best && scored > best; i++)
        admit(evidence, ranked[best + (int)((i + offset) * (scored - best) / best)]);
    for (int i = (int)search->trials->len - 1; i >= 0 && evidence->count < MOST_SCORED; i--)
        admit(evidence, search->trials->pdata[i]);
    evidence->scored = evidence->count;
    qsort(evidence->trials, evidence->count, sizeof(void *), by_standing);
    for (int i = scored; i < MIN((int)search->ranked->len, scored + MOST_PENDING); i++)
        evidence->trials[evidence->count++] = ranked[i];
}

/* ---- Candidates ---- */

static int by_merit(const void *a, const void *b)
{
    const Candidate *left = a;
    const Candidate *right = b;
    return left->merit != right->merit ? (left->merit < right->merit ? 1 : -1)
                                       : left->order - right->order;
}

/* Fills `candidates` with new points, the likeliest first, and returns how many. */
static int shortlist(const Search *search, const Evidence *evidence, Dice *dice,
                     Candidate *candidates)
{
    for (int i = 0; i < DRAWN; i++) {
        parzen_draw(search->space, evidence, dice, &candidates[i].place);
        Place real = place_settled(search->space, &candidates[i].place);
        candidates[i].merit = parzen_ratio(search->space, evidence, &real);
        candidates[i].order = i;
    }
    qsort(candidates, DRAWN, sizeof *candidates, by_merit);
    int count = 0;
    Point point;
    for (int i = 0; i < DRAWN && count < SHORTLISTED; i++)
        if (search_is_new(search, &candidates[i].place, &point))
            candidates[count++] = candidates[i];
    return count;
}

static double promise(const Search *search, const Surrogate *surrogate, const Place *place)
{
    Place real = place_settled(search->space, place);
    return surrogate_promise(surrogate, &real);
}

/* Mostly a step, of any size, in a few dimensions; sometimes a leap in one. */
static void move(const Space *space, Dice *dice, Place *place)
{
    int first = (int)(dice_roll(dice) * space->count);
    const Dimension *dimension = &space->dimensions[first];
    bool leap = dice_roll(dice) < 0.2;
    float size = 0.3F * expf(-4 * (float)dice_roll(dice));
    float least =
        dimension->kind == DIMENSION_REAL ? 0 : (float)(1 / (dimension->high - dimension->low + 1));
    place->at[first] = leap || !dimension->ordered
                           ? (float)dice_roll(dice)
                           : dice_near(dice, place->at[first], fmaxf(size, least));
    for (int d = 0; d < space->count && !leap; d++)
        if (d != first && space->dimensions[d].ordered && dice_roll(dice) < 0.3)
            place->at[d] = dice_near(dice, place->at[d], size);
}

static void climb(const Search *search, const Surrogate *surrogate, Dice *dice,
                  Candidate *candidate, int steps)
{
    for (int step = 0; step < steps; step++) {
        Candidate next = *candidate;
        move(search->space, dice, &next.place);
        next.merit = promise(search, surrogate, &next.place);
        Point point;
        if (next.merit > candidate->merit && search_is_new(search, &next.place, &point))
            *candidate = next;
    }
}

static void consult(const Search *search, const Surrogate *surrogate, Dice *dice,
                    Candidate *candidates, int count)
{
    for (int i = 0; i < count; i++)
        candidates[i].merit = promise(search, surrogate, &candidates[i].place);
    qsort(candidates, count, sizeof *candidates, by_merit);
    int leaders = MIN(count, LEADERS);
    for (int i = 0; i < leaders; i++)
        climb(search, surrogate, dice, &candidates[i], STEPS);
    qsort(candidates, leaders, sizeof *candidates, by_merit);
    climb(search, surrogate, dice, &candidates[0], 2 * STEPS);
}

bool tpe_suggest(const Search *search, int number, Dice *dice, Point *point)
{
    if (number <= opening_count(search->space))
        return open_with(search, number, dice, point);
    Evidence evidence;
    gather(search, dice, &evidence);
    if (evidence.scored < LEAST_SCORED)
        return false;
    Candidate candidates[DRAWN];
    int count = shortlist(search, &evidence, dice, candidates);
    g_autoptr(Surrogate) surrogate = count > 0 ? surrogate_new(search->space, &evidence) : NULL;
    if (!surrogate)
        return false;
    consult(search, surrogate, dice, candidates, count);
    return search_is_new(search, &candidates[0].place, point);
}
