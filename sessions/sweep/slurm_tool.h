/* Slurm's commands, run with no shell. They wait for the controller, so only jobs run them. */
#pragma once

#include "datasets/progress.h"

/* What the command printed. If it fails, the error is its complaint on one line. It is killed if
 * `progress`, which may be NULL, is cancelled, or if it takes minutes. */
char *slurm_tool(const char *const *words, const Progress *progress, GError **error);
