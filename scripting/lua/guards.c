#include "scripting/lua/guards.h"

#include "scripting/lua/host.h"

#include <lauxlib.h>

/* Ends the script rather than the process, so that runs are saved and the terminal is restored. */
static int exit_script(lua_State *lua)
{
    Host *host = host_of(lua);
    host->exit_status =
        lua_isboolean(lua, 1) ? !lua_toboolean(lua, 1) : (int)luaL_optinteger(lua, 1, 0);
    host->exiting = true;
    host_check(lua);
    return 0;
}

/* Lua turns the hook off while a finaliser runs, so Ctrl-C could not stop one. A table's finaliser
 * is therefore called by a proxy that dies with the table, in a coroutine, which has its own hook.
 */
static const char PROXY[] = "dymem.proxy", PROXIES[] = "dymem.proxies";

static int finalise(lua_State *lua)
{
    luaL_checkudata(lua, 1, PROXY);
    lua_State *coroutine = lua_newthread(lua);
    lua_getiuservalue(lua, 1, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, PROXIES);
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, -3); /* so that the finaliser may ask to be called again */
    if (luaL_getmetafield(lua, -2, "__gc") == LUA_TNIL)
        return 0;
    lua_pushvalue(lua, -3);
    lua_xmove(lua, coroutine, 2);
    lua_resume(coroutine, lua, 1, &(int){0});
    return 0;
}

static void give_proxy(lua_State *lua, int table)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, PROXIES);
    lua_pushvalue(lua, table);
    if (lua_rawget(lua, -2) != LUA_TNIL)
        return;
    lua_pushvalue(lua, table);
    lua_newuserdatauv(lua, 0, 1);
    lua_pushvalue(lua, table);
    lua_setiuservalue(lua, -2, 1);
    luaL_setmetatable(lua, PROXY);
    lua_rawset(lua, -4);
}

static int set_metatable(lua_State *lua)
{
    enum { TABLE = 1, METATABLE, KEY };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, METATABLE) || lua_istable(lua, METATABLE), METATABLE,
                     "nil or table");
    if (luaL_getmetafield(lua, TABLE, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    lua_settop(lua, METATABLE);
    lua_pushliteral(lua, "__gc");
    lua_pushvalue(lua, KEY);
    bool finalised = lua_istable(lua, METATABLE) && lua_rawget(lua, METATABLE) != LUA_TNIL;
    if (finalised) { /* hidden for a moment, so that Lua does not call it too */
        lua_pushvalue(lua, KEY);
        lua_pushnil(lua);
        lua_rawset(lua, METATABLE);
    }
    lua_pushvalue(lua, METATABLE);
    lua_setmetatable(lua, TABLE);
    if (finalised) {
        lua_rawset(lua, METATABLE);
        give_proxy(lua, TABLE);
    }
    lua_settop(lua, TABLE);
    return 1;
}

static void set_field(lua_State *lua, const char *key, lua_CFunction function)
{
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, key);
}

void guards_install(lua_State *lua)
{
    int top = lua_gettop(lua);
    lua_getglobal(lua, "os");
    set_field(lua, "exit", exit_script);
    lua_register(lua, "setmetatable", set_metatable);
    luaL_newmetatable(lua, PROXY);
    set_field(lua, "__gc", finalise);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, PROXIES);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_settop(lua, top);
}
