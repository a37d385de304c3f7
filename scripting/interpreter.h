/* Lua states. Each runs as a job, on a thread of its own, and cancelling the job interrupts it.
 * What a script prints goes to the process's stdout, wherever the front end has pointed that. */
#pragma once

#include "scripting/lua/host.h"

#include <lauxlib.h>

typedef struct Interpreter Interpreter;

/* `arguments` is the script's path, its arguments, then NULL. The value is what it returns. */
Job *interpreter_run_script(Desk *desk, char *const *arguments);

/* The prompt's state, which keeps its variables from line to line. */
Interpreter *interpreter_new(Desk *desk);

/* A state that runs the file at once, on this thread, with more `functions` in `dymem`. It can give
 * no command, and its callbacks are not answered, until it is attached to a desk. */
Interpreter *interpreter_load(const char *path, const luaL_Reg *functions, GError **error);
void interpreter_attach(Interpreter *interpreter, Desk *desk);

/* Acts on any os.exit of its functions as soon as the job that called one is done. */
void interpreter_follow(Interpreter *interpreter, Job *job);

/* Only once its last job is done. */
void interpreter_free(Interpreter *interpreter);

/* Runs a line; one at a time. The value is its results as text, or null if it had none. */
Job *interpreter_run_line(Interpreter *interpreter, const char *line);

/* Between jobs: whether the lines so far are an unfinished chunk, and how to forget them. */
bool interpreter_wants_more(const Interpreter *interpreter);
void interpreter_discard(Interpreter *interpreter);
