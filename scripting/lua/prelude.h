/* The part of the binding that is written in Lua: the .lua files here, built into the program. Each
 * is called with the table `dymem`, and with `native`, a table that only they can see. */
#pragma once

#include <lua.h>

/* Runs them, once `dymem` has its commands. `script` is a path, or NULL. */
void prelude_run(lua_State *lua, const char *script);
