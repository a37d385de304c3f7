/* The shell command that makes a run again. */
#pragma once

#include "sessions/workbench.h"

/* It names the settings that this version would not choose by itself; for a fork, those that its
 * parent does not have. Settings that were changed as the run trained are left as they started. */
char *repeat_command(Workbench *workbench, const Run *run);
