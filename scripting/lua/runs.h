/* The part of runs' handles that is in C; runs.lua is the rest. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg runs_functions[];
