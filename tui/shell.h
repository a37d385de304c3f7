/* One command from the shell: results on stdout; progress, notes and errors on stderr. */
#pragma once

#include "scripting/command.h"

/* Runs the request to its end and closes the desk. If that has made a talk ready, it gives the talk
 * first. Returns the exit status. */
int shell_run(Desk *desk, const Request *request);

/* Prints a command's value as figures or as JSON. `run`, if not NULL, adds its curves. */
void shell_print(const Request *request, json_t *value, Run *run, ThemeChoice theme);

/* Prints the error, and returns the exit status for it. */
int shell_fail(const GError *error);
