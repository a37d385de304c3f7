#include "scripting/lua/prelude.h"

#include "datasets/formats/examples.h"
#include "scripting/command.h"
#include "scripting/lua/examples.h"
#include "scripting/lua/host.h"
#include "scripting/lua/runs.h"
#include "scripting/values.h"
#include "sessions/workspace.h"

/* In the order in which they run. Each ends in a NUL, and an empty one ends them all. */
#define EMBED(name) ".incbin \"scripting/lua/" name ".lua\"\n.byte 0\n"
// clang-format off
__asm__(".pushsection .rodata\n"
        "prelude_sources:\n"
        EMBED("guards")
        EMBED("handles")
        EMBED("dataset")
        EMBED("runs")
        EMBED("sweep")
        ".byte 0\n.popsection");
// clang-format on
extern const char prelude_sources[] __attribute__((visibility("hidden")));

/* fail(message) */
static int fail(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    lua_settop(lua, 1);
    return host_raise(lua);
}

static int call_upvalue(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

/* entry(f) is f as a C function. A tail call to a Lua one would lose the script's line. */
static int entry(lua_State *lua)
{
    lua_settop(lua, 1);
    lua_pushcclosure(lua, call_upvalue, 1);
    return 1;
}

static int call_unless_ending(lua_State *lua)
{
    return host_must_end(host_of(lua)) ? lua_gettop(lua) : call_upvalue(lua);
}

/* unless_ending(f) is f, but once the script is interrupted it only returns its arguments. */
static int unless_ending(lua_State *lua)
{
    lua_settop(lua, 1);
    lua_pushcclosure(lua, call_unless_ending, 1);
    return 1;
}

static json_t *list_commands(void)
{
    json_t *list = json_array();
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++)
        json_array_append_new(list, json_pack("{ss sb}", "name", command->name, "takes_run",
                                              argument_is_run(command->arguments)));
    return list;
}

/* Where `require` looks first. */
static json_t *list_folders(Host *host, const char *script)
{
    json_t *list = json_array();
    g_autofree char *beside = script ? g_path_get_dirname(script) : NULL;
    g_autoptr(Workspace) workspace = workspace_new(host->folder);
    g_autofree char *shipped = g_build_filename(workspace->places.share, "lua", NULL);
    host->shipped = script && g_str_has_prefix(script, shipped);
    json_array_append_new(list, json_string_nocheck(beside));
    json_array_append_new(list, json_string_nocheck(shipped));
    return list;
}

void prelude_run(lua_State *lua, const char *script)
{
    static const luaL_Reg functions[] = {
        {"fail", fail}, {"entry", entry}, {"unless_ending", unless_ending}, {0}};
    json_auto_t *facts = json_pack("{ss so so}", "typed_header", EXAMPLES_TYPED, "commands",
                                   list_commands(), "folders", list_folders(host_of(lua), script));
    value_push(lua, facts);
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, examples_functions, 0);
    luaL_setfuncs(lua, runs_functions, 0);
    for (const char *source = prelude_sources; *source; source += strlen(source) + 1) {
        if (luaL_loadbufferx(lua, source, strlen(source), "=dymem", "t") != LUA_OK)
            lua_error(lua);
        lua_getglobal(lua, "dymem");
        lua_pushvalue(lua, -3);
        lua_call(lua, 2, 0);
    }
    lua_pop(lua, 1);
}
