#include "scripting/lua/host.h"

#include "scripting/values.h"

#include <lauxlib.h>

enum { HOOK_PERIOD = 1000 };

/* In the registry: the functions that others may call, by number, and their numbers by function. */
static const char FUNCTIONS[] = "dymem.functions";

void host_attach(lua_State *lua, Host *host)
{
    *(Host **)lua_getextraspace(lua) = host;
}

Host *host_of(lua_State *lua)
{
    return *(Host **)lua_getextraspace(lua);
}

bool host_must_end(const Host *host)
{
    return host->exiting || !host->progress || host->progress->cancelled ||
           (host->answering && host->answering->visit->abandoned);
}

static void end_if_asked(lua_State *lua, G_GNUC_UNUSED lua_Debug *where)
{
    bool ending = host_must_end(host_of(lua));
    /* From then on every instruction fails, so a loop around pcall cannot swallow the error. */
    int period = ending ? 1 : HOOK_PERIOD;
    if (lua_gethookcount(lua) != period)
        lua_sethook(lua, end_if_asked, LUA_MASKCOUNT, period);
    if (ending)
        luaL_error(lua, "interrupted");
}

void host_check(lua_State *lua)
{
    end_if_asked(lua, NULL);
}

void host_begin(lua_State *lua, Progress *progress)
{
    host_of(lua)->progress = progress;
    lua_sethook(lua, end_if_asked, LUA_MASKCOUNT, HOOK_PERIOD);
}

/* ---- Errors ---- */

/* Gives the message on top of the stack the place that it came from, if it starts with none. */
static void locate(lua_State *lua, bool only_files)
{
    const char *message = lua_tostring(lua, -1);
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline <= 0 || g_str_equal(frame.source, "=dymem") ||
            (only_files && *frame.source != '@'))
            continue;
        lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, message);
        return;
    }
}

static int locate_error(lua_State *lua)
{
    const char *message = luaL_tolstring(lua, 1, NULL);
    if (g_str_has_prefix(message, "dymem:") ||
        !g_regex_match_simple("^[^:]+:\\d+: ", message, G_REGEX_RAW, 0))
        locate(lua, true);
    return 1;
}

int host_raise(lua_State *lua)
{
    locate(lua, false);
    return lua_error(lua);
}

bool host_fail_with_top(lua_State *lua, GError **error)
{
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "error in Lua";
    g_autofree char *message = g_utf8_make_valid(text, -1);
    return FAIL(error, "%s", g_strdelimit(message, "\n\t", ' '));
}

bool host_call(lua_State *lua, int arguments, int results, GError **error)
{
    int handler = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, locate_error);
    lua_insert(lua, handler);
    int status = lua_pcall(lua, arguments, results, handler);
    lua_remove(lua, handler);
    fflush(stdout);
    if (status == LUA_OK)
        return true;
    if (host_must_end(host_of(lua)))
        g_set_error_literal(error, DYMEM_ERROR, ERROR_CANCELLED, "interrupted");
    else
        host_fail_with_top(lua, error);
    lua_pop(lua, 1);
    return false;
}

static int push_json(lua_State *lua)
{
    value_push(lua, lua_touserdata(lua, 1));
    return 1;
}

int host_return(lua_State *lua, json_t *value, GError *error)
{
    bool failed = !value;
    if (failed) {
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        value = json_string(message);
        g_error_free(error);
    }
    lua_pushcfunction(lua, push_json);
    lua_pushlightuserdata(lua, value);
    failed |= lua_pcall(lua, 1, 1, 0) != LUA_OK;
    json_decref(value);
    host_check(lua);
    return failed ? host_raise(lua) : 1;
}

/* ---- Calls from other threads ---- */

static int number_function(lua_State *lua)
{
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, FUNCTIONS);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, 2) == LUA_TNUMBER)
        return 1;
    lua_Integer number = (lua_Integer)lua_rawlen(lua, 2) + 1;
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, 2, number);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, number);
    lua_rawset(lua, 2);
    lua_pushinteger(lua, number);
    return 1;
}

Callback *host_callback(lua_State *lua, int index, GError **error)
{
    lua_pushvalue(lua, index);
    lua_pushcfunction(lua, number_function);
    lua_insert(lua, -2);
    if (!host_call(lua, 1, 1, error))
        return NULL;
    int number = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return callback_new(host_of(lua)->gate, number);
}

static int call_visited(lua_State *lua)
{
    const Visit *visit = host_of(lua)->answering->visit;
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, FUNCTIONS);
    lua_rawgeti(lua, 1, visit->function);
    for (size_t i = 0; i < json_array_size(visit->arguments); i++)
        value_push(lua, json_array_get(visit->arguments, i));
    lua_call(lua, lua_gettop(lua) - 2, 1);
    return 1;
}

bool host_answer(lua_State *lua)
{
    Host *host = host_of(lua);
    Visit *visit = host_must_end(host) || !lua_checkstack(lua, 2) ? NULL : gate_admit(host->gate);
    if (!visit)
        return false;
    Answering answering = {visit, host->answering};
    host->answering = &answering;
    GError *error = NULL;
    json_t *value = NULL;
    lua_pushcfunction(lua, call_visited);
    if (host_call(lua, 0, 1, &error)) {
        value = value_to_json(lua, -1, &error);
        g_prefix_error(&error, "in what a function returned, ");
        lua_pop(lua, 1);
    }
    host->answering = answering.outer;
    gate_answer(visit, value, error);
    return true;
}
