/* Changes to Lua's own libraries, which make them safe in a process that others share. guards.lua
 * has the rest. */
#pragma once

#include <lua.h>

void guards_install(lua_State *lua);
