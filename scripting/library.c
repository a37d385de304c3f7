#include "scripting/library.h"

#include "scripting/defaults.h"
#include "scripting/lua/errand.h"
#include "scripting/lua/guards.h"
#include "scripting/lua/prelude.h"
#include "scripting/values.h"
#include "sessions/digits.h"

#include <lauxlib.h>
#include <lualib.h>

/* ---- dymem.COMMAND(...) ---- */

/* A list of names as the prompt writes it, with commas between; or NULL, if it is anything else. */
static char *joined(json_t *list)
{
    g_autoptr(GString) names = g_string_new(NULL);
    size_t i;
    json_t *name;
    json_array_foreach (list, i, name) {
        if (!json_is_string(name))
            return NULL;
        g_string_append_printf(names, "%s%s", i ? "," : "", json_string_value(name));
    }
    return json_array_size(list) ? g_strdup(names->str) : NULL;
}

static void join_options(Request *request)
{
    for (const Option *option = request->command->options; option->name; option++) {
        g_autofree char *names = joined(json_object_get(request->options, option->name));
        if (names && !option->table)
            json_object_set_new(request->options, option->name, json_string(names));
    }
}

static bool add_word(Request *request, json_t *word, GError **error)
{
    char *names = joined(word);
    if (names)
        return request_add(request, names), true;
    if (!json_is_string(word) && !json_is_number(word))
        return json_is_null(word) ||
               FAIL_USAGE(error, "an argument must be a string or a number, or a list of names");
    request_add(request,
                g_strdup(json_string_value(word) ?: digits_real(json_number_value(word)).text));
    return true;
}

/* A table gives words by position and options by name, as in {"holo-1", text, aspect = "food"}. */
static bool add_argument(Request *request, json_t *argument, GError **error)
{
    if (!json_is_object(argument) && !json_is_array(argument))
        return add_word(request, argument, error);
    for (size_t i = 0;; i++) {
        char key[24];
        g_snprintf(key, sizeof key, "%zu", i + 1);
        json_t *word = json_array_get(argument, i) ?: json_object_get(argument, key);
        if (!word)
            break;
        if (!add_word(request, word, error))
            return false;
        json_object_del(argument, key);
    }
    json_object_update(request->options, argument);
    return true;
}

/* The functions that the command takes go to the request, and any other is refused as data. */
static json_t *take_function(lua_State *lua, const char *key, void *data, GError **error)
{
    Request *request = data;
    const Option *option = command_option(request->command, key);
    if (!option || !option->function) {
        (void)FAIL_USAGE(error, "%s takes no function for %s", request->command->name, key);
        return NULL;
    }
    Callback *callback = host_callback(lua, -1, error);
    if (callback)
        g_hash_table_insert(request->functions, g_strdup(key), callback);
    return callback ? json_null() : NULL;
}

static json_t *ask(lua_State *lua, const char *name, GError **error)
{
    const Command *command = command_find(name, error);
    if (!command)
        return NULL;
    g_autoptr(Request) request = request_new(command);
    for (int i = 1; i <= lua_gettop(lua); i++) {
        json_auto_t *argument = value_to_json_with(lua, i, take_function, request, error);
        /* In explain({a, b}, text), the table is the runs, and not the first two words. */
        bool lists_runs = i == 1 && command->arguments->kind == ARGUMENT_RUNS &&
                          json_is_array(argument) && lua_isstring(lua, 2);
        if (!argument || !(lists_runs ? add_word : add_argument)(request, argument, error))
            return NULL;
    }
    join_options(request);
    if (host_of(lua)->shipped && defaults_apply_to(command))
        json_object_set_new(request->options, "defaults", json_false());
    bool wait = !json_is_false(json_object_get(request->options, "wait"));
    json_object_del(request->options, "wait");
    return errand_ask(lua, request, wait, error);
}

static int call_command(lua_State *lua)
{
    host_check(lua);
    GError *error = NULL;
    json_t *value = ask(lua, luaL_checkstring(lua, lua_upvalueindex(1)), &error);
    return host_return(lua, value, error);
}

/* dymem.clock() */
static int read_clock(lua_State *lua)
{
    lua_pushnumber(lua, (double)g_get_monotonic_time() / G_USEC_PER_SEC);
    return 1;
}

/* dymem.sleep(seconds) */
static int sleep_for(lua_State *lua)
{
    double seconds = luaL_checknumber(lua, 1);
    luaL_argcheck(lua, seconds >= 0, 1, "it must not be negative");
    gint64 end = g_get_monotonic_time() + (gint64)(MIN(seconds, G_MAXINT) * G_USEC_PER_SEC);
    fflush(stdout);
    unsigned rings = 0;
    do {
        if (!host_answer(lua))
            gate_wait(host_of(lua)->gate, &rings, true,
                      MIN(end, g_get_monotonic_time() + HOST_POLL_US));
        host_check(lua);
    } while (g_get_monotonic_time() < end);
    return 0;
}

void library_open(lua_State *lua, Host *host, const char *script)
{
    host_attach(lua, host);
    luaL_openlibs(lua);
    guards_install(lua);
    lua_newtable(lua);
    luaL_setfuncs(lua, (const luaL_Reg[]){{"clock", read_clock}, {"sleep", sleep_for}, {0}}, 0);
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        lua_pushstring(lua, command->name);
        lua_pushcclosure(lua, call_command, 1);
        lua_setfield(lua, -2, command->name);
    }
    lua_pushliteral(lua, DYMEM_VERSION);
    lua_setfield(lua, -2, "version");
    lua_setglobal(lua, "dymem");
    prelude_run(lua, script);
    lua_settop(lua, 0);
}
