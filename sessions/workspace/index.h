/* index.json: the brief summaries of runs that are over, so that listing thousands reads one file.
 * It is only a short cut. A row counts for as long as its run has the same stamp, and an index that
 * is missing, damaged or another release's is an empty one. Any thread may call these. */
#pragma once

#include "sessions/workspace.h"

/* A summary without its confusion matrices and other bulk, sharing the rest. */
json_t *index_brief(json_t *summary);

/* An array of brief summaries, each with its "stamp"; or NULL. */
json_t *index_read(const Workspace *workspace);

/* `rows` is such an array, best with like runs side by side. It spoils them. */
void index_write(const Workspace *workspace, json_t *rows);
