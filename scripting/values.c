#include "scripting/values.h"

#include <lauxlib.h>
#include <math.h>

enum { DEEPEST = 32, DEEPEST_SHOWN = 5, MOST_SHOWN = 200, SHORT_TABLE = 68 };

void value_push(lua_State *lua, json_t *value)
{
    const char *key;
    json_t *item;
    size_t i;
    luaL_checkstack(lua, 3, NULL);
    if (json_is_object(value) || json_is_array(value))
        lua_createtable(lua, json_array_size(value), json_object_size(value));
    else if (json_is_string(value))
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
    else if (json_is_integer(value))
        lua_pushinteger(lua, json_integer_value(value));
    else if (json_is_real(value))
        lua_pushnumber(lua, json_real_value(value));
    else if (json_is_boolean(value))
        lua_pushboolean(lua, json_is_true(value));
    else
        lua_pushnil(lua);
    json_object_foreach (value, key, item) {
        value_push(lua, item);
        lua_setfield(lua, -2, key);
    }
    json_array_foreach (value, i, item) {
        value_push(lua, item);
        lua_rawseti(lua, -2, i + 1);
    }
}

/* A string or a number as text. lua_tostring would change a number in place, and may raise. */
static char *scalar_text(lua_State *lua, int index)
{
    if (lua_type(lua, index) == LUA_TSTRING)
        return g_strdup(lua_tostring(lua, index));
    if (lua_isinteger(lua, index))
        return g_strdup_printf(LUA_INTEGER_FMT, lua_tointeger(lua, index));
    return g_strdup_printf(LUA_NUMBER_FMT, lua_tonumber(lua, index));
}

static bool is_position(lua_State *lua, int key, lua_Integer length)
{
    return lua_isinteger(lua, key) && lua_tointeger(lua, key) >= 1 &&
           lua_tointeger(lua, key) <= length;
}

static bool is_list(lua_State *lua, int table)
{
    lua_Integer length = lua_rawlen(lua, table), count = 0;
    bool listed = true;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1), count++)
        listed &= is_position(lua, -2, length);
    return listed && count && count == length;
}

typedef struct {
    FunctionTaker *take;
    void *data;
} Taker;

static json_t *convert(lua_State *lua, int index, int depth, const Taker *taker, GError **error);

static json_t *convert_table(lua_State *lua, int table, int depth, const Taker *taker,
                             GError **error)
{
    if (depth > DEEPEST || !lua_checkstack(lua, LUA_MINSTACK)) {
        (void)FAIL_USAGE(error, "a table is nested too deeply, or holds itself");
        return NULL;
    }
    json_auto_t *result = is_list(lua, table) ? json_array() : json_object();
    for (size_t i = 0; json_is_array(result) && i < lua_rawlen(lua, table); i++)
        json_array_append_new(result, json_null());
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        g_autofree char *key = scalar_text(lua, -2);
        json_t *item = NULL;
        if (!lua_isstring(lua, -2) || !g_utf8_validate(key, -1, NULL))
            (void)FAIL_USAGE(error, "a table's keys must be numbers or UTF-8 strings");
        else if (taker->take && lua_isfunction(lua, -1))
            item = taker->take(lua, key, taker->data, error);
        else
            item = convert(lua, lua_gettop(lua), depth + 1, taker, error);
        if (!item) {
            lua_pop(lua, 2);
            return NULL;
        }
        if (json_is_array(result))
            json_array_set_new(result, lua_tointeger(lua, -2) - 1, item);
        else if (!json_is_null(item))
            json_object_set_new(result, key, item);
    }
    return json_incref(result);
}

static json_t *convert(lua_State *lua, int index, int depth, const Taker *taker, GError **error)
{
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return json_null();
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(lua, index));
    case LUA_TTABLE: return convert_table(lua, index, depth, taker, error);
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index))
            return json_integer(lua_tointeger(lua, index));
        if (isfinite(lua_tonumber(lua, index)))
            return json_real(lua_tonumber(lua, index));
        (void)FAIL_USAGE(error, "a number is not finite");
        return NULL;
    case LUA_TSTRING:
        if (g_utf8_validate_len(lua_tostring(lua, index), lua_rawlen(lua, index), NULL))
            return json_string(lua_tostring(lua, index));
        (void)FAIL_USAGE(error, "a string is not valid UTF-8");
        return NULL;
    default: (void)FAIL_USAGE(error, "a %s is not data", luaL_typename(lua, index)); return NULL;
    }
}

json_t *value_to_json(lua_State *lua, int index, GError **error)
{
    return value_to_json_with(lua, index, NULL, NULL, error);
}

json_t *value_to_json_with(lua_State *lua, int index, FunctionTaker *take, void *data,
                           GError **error)
{
    return convert(lua, lua_absindex(lua, index), 0, &(Taker){take, data}, error);
}

/* ---- As text ---- */

/* The tables that enclose the value being written. */
typedef struct Path {
    const void *table;
    const struct Path *outer;
    int depth;
} Path;

static char *inspect(lua_State *lua, int index, const Path *path);

static bool is_name(const char *key)
{
    return *key && !g_ascii_isdigit(*key) &&
           !key[strspn(key, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
}

static char *inspect_entry(lua_State *lua, const Path *path)
{
    g_autofree char *value = inspect(lua, lua_gettop(lua), path);
    if (lua_type(lua, -2) == LUA_TSTRING && is_name(lua_tostring(lua, -2)))
        return g_strdup_printf("%s = %s", lua_tostring(lua, -2), value);
    g_autofree char *key = inspect(lua, lua_gettop(lua) - 1, path);
    return g_strdup_printf("[%s] = %s", key, value);
}

/* The list's items in order, then the other entries by key. */
static GPtrArray *inspect_entries(lua_State *lua, int table, const Path *path)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    lua_Integer length = lua_rawlen(lua, table), left_out = MAX(length - MOST_SHOWN, 0);
    for (int i = 1; i <= length - left_out; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, table, i);
        g_ptr_array_add(entries, inspect(lua, lua_gettop(lua), path));
    }
    GList *keyed = NULL;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        if (!is_position(lua, -2, length))
            keyed = g_list_prepend(keyed, inspect_entry(lua, path));
    for (keyed = g_list_sort(keyed, (GCompareFunc)strcmp); keyed;
         keyed = g_list_delete_link(keyed, keyed))
        g_ptr_array_add(entries, keyed->data);
    if (left_out)
        g_ptr_array_add(entries, g_strdup_printf("… " LUA_INTEGER_FMT " more", left_out));
    g_ptr_array_add(entries, NULL);
    return entries;
}

static char *inspect_table(lua_State *lua, int table, const Path *outer)
{
    Path path = {lua_topointer(lua, table), outer, outer ? outer->depth + 1 : 1};
    for (; outer; outer = outer->outer)
        if (outer->table == path.table)
            return g_strdup("{…}");
    if (path.depth > DEEPEST_SHOWN || !lua_checkstack(lua, 4))
        return g_strdup("{…}");
    g_autoptr(GPtrArray) entries = inspect_entries(lua, table, &path);
    g_autofree char *line = g_strjoinv(", ", (char **)entries->pdata);
    if (!strchr(line, '\n') && (strlen(line) <= SHORT_TABLE || !strchr(line, '=')))
        return g_strdup_printf("{%s}", line);
    g_autofree char *lines = g_strjoinv(",\n", (char **)entries->pdata);
    GString *text = g_string_new("{\n");
    g_string_replace(g_string_append(text, lines), "\n", "\n  ", 0);
    return g_string_free(g_string_append(text, "\n}"), false);
}

static char *inspect(lua_State *lua, int index, const Path *path)
{
    switch (lua_type(lua, index)) {
    case LUA_TNIL: return g_strdup("nil");
    case LUA_TBOOLEAN: return g_strdup(lua_toboolean(lua, index) ? "true" : "false");
    case LUA_TNUMBER: return scalar_text(lua, index);
    case LUA_TSTRING: return g_strdup_printf(path ? "\"%s\"" : "%s", lua_tostring(lua, index));
    case LUA_TTABLE: return inspect_table(lua, index, path);
    default: return g_strdup(luaL_typename(lua, index));
    }
}

char *value_inspect(lua_State *lua, int index)
{
    return inspect(lua, lua_absindex(lua, index), NULL);
}
