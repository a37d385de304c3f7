/* The runs that one `seeds=N` started. A group is no more than the "group" in their summaries. */
#pragma once

#include "sessions/workbench.h"

/* A new reference to the job of a run that trains here, or to one with the summary of any other. */
Job *run_outcome(const Run *run);

/* Of Run, oldest first; empty if there is no such group. */
GPtrArray *group_members(Workbench *workbench, const char *name);

/* Whether no group has that name. If one does, the error is that of a taken name. */
bool group_check_name(Workbench *workbench, const char *name, GError **error);

/* One job for an array of Run, as run_outcome() sees them. Cancelling it stops them all. Its value
 * is {"group", "runs": [summary], "dev": {"mean", "deviation", "runs"}, "test": the same}, over the
 * F1 of those that finished, or null where none has one. It fails as the first to fail did. */
Job *group_follow(const GPtrArray *runs);

/* As workbench_order(), for each member whose state allows it; an error if none does. If that
 * trains some on here, the value is that of group_follow(), over all the members. */
Job *group_order(Workbench *workbench, const GPtrArray *members, RunOrder order, json_t *given,
                 GError **error);
