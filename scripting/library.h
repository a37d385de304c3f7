/* The table `dymem` in Lua. Its functions hand commands to the main thread, and wait there. */
#pragma once

#include "scripting/lua/host.h"

/* Opens Lua's libraries, made safe for a shared process, and `dymem`. The host must outlive the
 * state. `require` looks beside `script`, unless that is NULL. */
void library_open(lua_State *lua, Host *host, const char *script);
