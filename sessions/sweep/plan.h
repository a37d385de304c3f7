/* What a sweep should do next. It follows from the ledger alone, and under a time budget from the
 * clock, so with one job a sweep takes the same course however often it is interrupted. It belongs
 * to whichever thread has the ledger. */
#pragma once

#include "sessions/sweep/ledger.h"

typedef struct Plan Plan;

/* It observes the ledger, which must have read nothing yet. */
Plan *plan_new(Ledger *ledger);
void plan_free(Plan *plan);

/* How many trials run at once, for judging how long the finals will take. */
void plan_set_jobs(Plan *plan, int jobs);

/* The next event; NULL if others' trials must end first, or the sweep is over. */
json_t *plan_next(const Plan *plan, double clock);

/* When, by the sweep's clock, an attempt that began then must be cut short; or INFINITY. */
double plan_deadline(const Plan *plan, const Trial *trial, double began);

/* Whether a trial should be given up, with this best score after this epoch. */
bool plan_prunes(Plan *plan, int trial, int epoch, double score);

/* With a single point there is nothing to search, and only the finals are run. */
bool plan_skips_search(const Plan *plan);

/* Sets the stage that the sweep is in, and how far. */
void plan_report(const Plan *plan, double clock, Progress *progress);

/* The best trial so far, or NULL. */
const Trial *plan_leader(const Plan *plan);
