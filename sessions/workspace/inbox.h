/* Orders for a run that another process trains. Each is a JSON file, renamed into the run's inbox,
 * which that process deletes once it has obeyed. Any thread may call these. */
#pragma once

#include "sessions/workspace.h"

/* Returns the order's path. */
char *inbox_post(const Workspace *workspace, const char *run, json_t *order, GError **error);

/* Calls `obey` on each order, oldest first. One that cannot be read is left for its sender. */
void inbox_collect(const Workspace *workspace, const char *run,
                   void obey(json_t *order, void *data), void *data);
