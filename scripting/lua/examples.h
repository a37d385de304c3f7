/* The part of data sets that is in C; dataset.lua is the rest. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg examples_functions[];
