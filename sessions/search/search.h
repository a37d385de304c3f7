/* Chooses a sweep's next trial. It has no threads and no files: the caller tells it how each trial
 * stands, in any order, and a suggestion is a pure function of the seed, the trial's number and
 * those standings. So a resumed sweep goes on as it would have. One thread at a time may use it. */
#pragma once

#include "sessions/search/space.h"

typedef enum { SEARCH_TPE, SEARCH_RANDOM, SEARCH_GRID } SearchMethod;
extern const char *const search_names[]; /* by SearchMethod, then NULL */

typedef enum { STANDING_PENDING, STANDING_DONE, STANDING_PRUNED, STANDING_FAILED } Standing;

typedef struct Search Search;

/* It borrows the space. */
Search *search_new(const Space *space, SearchMethod method, uint32_t seed);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* Sets or replaces what is known of a trial. Numbers count from 1 and may have gaps. Higher scores
 * are better; a pruned trial's is the best that it had reached, and a pending or failed one's is
 * ignored. */
void search_tell(Search *search, int number, const Point *point, Standing standing, double score);

/* A point that no trial has had, or false if none is left. Tell it as pending before asking for
 * another. */
bool search_suggest(const Search *search, int number, Point *point);

/* How many different points it can suggest; INFINITY if there is no end to them. */
double search_size(const Search *search);
