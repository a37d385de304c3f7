/* The list of runs: what it shows, in what order, and which of them are marked to be compared. */
#pragma once

#include "scripting/desk.h"

/* The summaries of the runs that pass the filter, in order. Either text may be NULL. */
json_t *browse_choose(Workbench *workbench, const char *filter, const char *sort, GError **error);

/* Has the Runs view list those. It changes nothing if the filter or the key is wrong. */
bool browse_arrange(Desk *desk, const char *filter, const char *sort, GError **error);

/* The Runs view's rows. The desk keeps them until the next call. */
const Roster *browse_roster(Desk *desk);

/* -1 if the selected run is not among them. */
int browse_selected_row(Desk *desk);

/* Selects the run that lies so many rows from the selected one, or the nearest there is. */
void browse_move(Desk *desk, int rows);

/* Of Run, each loaded: those marked, then the selected run with its group. */
GPtrArray *browse_charted(Desk *desk);

/* Each adds to an array of Run what it lacks: one run; the selected run, with its group. */
void browse_add(GPtrArray *runs, Run *run);
void browse_add_selected(Workbench *workbench, GPtrArray *runs);

/* Adds the runs of a list with commas between. A name is a run's, a group's, a pattern such as
 * holo-*, or a model's path. */
bool browse_find(Workbench *workbench, const char *names, GPtrArray *runs, GError **error);
