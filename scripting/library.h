/* The table `dymem` in Lua. Its functions hand commands to the main thread, and wait there. */
#pragma once

#include "scripting/command.h"

#include <lua.h>

/* What a Lua state knows of the program. */
typedef struct {
    Desk *desk;               /* for the main thread alone */
    Loop *loop;               /* the way to that thread */
    const Progress *progress; /* of the job that is running Lua; NULL between jobs */
    bool exiting;             /* os.exit was called */
    int exit_status;
    json_t *reply; /* a command's value or error, kept here since Lua's errors skip clean-up */
} Host;

/* Opens Lua's libraries, made safe for a shared process, and `dymem`. The host must outlive the
 * state. Once its job is cancelled, or it is exiting, all Lua raises an error, over and over. */
void library_open(lua_State *lua, Host *host);

/* Starts a job's watch for cancellation. */
void library_begin(lua_State *lua, const Progress *progress);
