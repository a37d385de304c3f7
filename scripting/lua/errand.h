/* A script's trip to the main thread, and its wait there for a job. */
#pragma once

#include "scripting/command.h"
#include "scripting/lua/host.h"

/* Runs on the main thread. It returns a new reference to a job, or NULL with `error` set. */
typedef Job *Starter(Desk *desk, void *data, GError **error);

/* Starts the job and gives a copy of its value, answering calls from other threads meanwhile. When
 * the script is interrupted the job is cancelled. It raises no Lua error; see host_return(). */
json_t *errand_run(lua_State *lua, Starter *start, void *data, GError **error);

/* The same for a command. Unless it is to `wait`, the value only names what was started, and gives
 * the "(ticket)" of its job among the host's. */
json_t *errand_ask(lua_State *lua, const Request *request, bool wait, GError **error);
