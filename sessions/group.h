/* The runs that one `seeds=N` started. A group is no more than the "group" in their summaries. */
#pragma once

#include "sessions/workbench.h"

/* Of Run, oldest first; empty if there is no such group. */
GPtrArray *group_members(Workbench *workbench, const char *name);

/* One job for an array of Run that have just started. Cancelling it stops them all. Its value is
 * {"group", "runs": [summary], "dev": {"mean", "deviation", "runs"}, "test": the same}, over the F1
 * of those that finished, or null where none has one. It fails as the first of them to fail did. */
Job *group_follow(const GPtrArray *runs);
