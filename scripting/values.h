/* Lua's values to and from JSON, and as text. */
#pragma once

#include "datasets/error.h"

#include <jansson.h>
#include <lua.h>

/* Null becomes nil. It raises a Lua error when memory runs out. */
void value_push(lua_State *lua, json_t *value);

/* The rest raise no Lua error, so their callers may hold memory. */
json_t *value_to_json(lua_State *lua, int index, GError **error);

/* Is given each function that a table holds, on top of the stack. It returns what stands for it, or
 * null to leave it out, or NULL with `error` set. */
typedef json_t *FunctionTaker(lua_State *lua, const char *key, void *data, GError **error);
json_t *value_to_json_with(lua_State *lua, int index, FunctionTaker *take, void *data,
                           GError **error);

/* As one would write it in Lua, with sorted keys, on one line if it is short. */
char *value_inspect(lua_State *lua, int index);
