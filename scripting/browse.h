/* The list of runs: what it shows, in what order, and which of them are marked to be compared. */
#pragma once

#include "scripting/command.h"

Handler browse_handle_runs, browse_handle_filter, browse_handle_sort, browse_handle_mark,
    browse_handle_unmark, browse_handle_pick;

/* The Runs view's rows. The desk keeps them until the next call. */
const Roster *browse_roster(Desk *desk);

/* Selects the run that lies so many rows from the selected one, or the nearest there is. */
void browse_move(Desk *desk, int rows);

/* Of Run, each loaded: those marked, then the selected run with its group. */
GPtrArray *browse_charted(Desk *desk);

/* Adds the runs of a list with commas between. A name is a run's, a group's, a pattern such as
 * holo-*, or a model's path. */
bool browse_find(Workbench *workbench, const char *names, GPtrArray *runs, GError **error);
