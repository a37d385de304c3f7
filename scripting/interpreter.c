#include "scripting/interpreter.h"

#include "scripting/library.h"
#include "scripting/values.h"

#include <lauxlib.h>

struct Interpreter {
    Host host;
    lua_State *lua;
    GString *chunk;  /* the prompt's lines so far */
    GStrv arguments; /* a script's; NULL for the prompt */
};

Interpreter *interpreter_new(Desk *desk)
{
    Interpreter *interpreter = g_new0(Interpreter, 1);
    interpreter->host = (Host){.desk = desk, .loop = workbench_loop(desk->workbench)};
    interpreter->chunk = g_string_new(NULL);
    return interpreter;
}

void interpreter_free(Interpreter *interpreter)
{
    g_clear_pointer(&interpreter->lua, lua_close);
    json_decref(interpreter->host.reply);
    g_string_free(interpreter->chunk, true);
    g_strfreev(interpreter->arguments);
    g_free(interpreter);
}

static lua_State *begin(Interpreter *interpreter, const Progress *progress)
{
    if (!interpreter->lua) {
        interpreter->lua = luaL_newstate();
        library_open(interpreter->lua, &interpreter->host);
    }
    lua_settop(interpreter->lua, 0);
    library_begin(interpreter->lua, progress);
    return interpreter->lua;
}

/* Gives an error the file and line that it came from, if it does not start with them. */
static int locate_error(lua_State *lua)
{
    const char *message = luaL_tolstring(lua, 1, NULL);
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline <= 0 || *frame.source != '@')
            continue;
        if (!g_regex_match_simple("^[^:]+:\\d+: ", message, G_REGEX_RAW, 0))
            lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, message);
        break;
    }
    return 1;
}

static bool fail_with_top(lua_State *lua, GError **error)
{
    g_autofree char *message = g_utf8_make_valid(lua_tostring(lua, -1) ?: "error in Lua", -1);
    return FAIL(error, "%s", g_strdelimit(message, "\n\t", ' '));
}

/* Calls the function at the bottom of the stack with the rest; its results take their place. */
static bool call(Interpreter *interpreter, GError **error)
{
    lua_State *lua = interpreter->lua;
    lua_pushcfunction(lua, locate_error);
    lua_insert(lua, 1);
    int status = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1);
    lua_remove(lua, 1);
    fflush(stdout);
    if (interpreter->host.exiting) {
        lua_settop(lua, 0);
        return true;
    }
    if (status != LUA_OK && interpreter->host.progress->cancelled) {
        g_set_error_literal(error, DYMEM_ERROR, ERROR_CANCELLED, "interrupted");
        return false;
    }
    return status == LUA_OK || fail_with_top(lua, error);
}

static void after_job(G_GNUC_UNUSED Job *job, void *data)
{
    Interpreter *interpreter = data;
    Host *host = &interpreter->host;
    host->progress = NULL;
    /* A script in the workbench's background ends only itself. */
    if (host->exiting && !(interpreter->arguments && host->desk->has_screen)) {
        host->desk->quitting = true;
        host->desk->exit_status = host->exit_status;
    }
    if (interpreter->arguments)
        interpreter_free(interpreter);
}

static Job *start(Interpreter *interpreter, JobWork *work)
{
    Desk *desk = interpreter->host.desk;
    Job *job = job_start(interpreter->host.loop, work, interpreter);
    job_then(job, after_job, interpreter);
    desk_add_script(desk, job);
    return job;
}

/* ---- Scripts ---- */

/* As in Lua's own interpreter, they are both `arg` and `...`. */
static void push_arguments(lua_State *lua, char *const *arguments)
{
    lua_newtable(lua);
    for (int i = 0; arguments[i]; i++) {
        lua_pushstring(lua, arguments[i]);
        lua_rawseti(lua, -2, i);
    }
    lua_setglobal(lua, "arg");
    for (int i = 1; arguments[i] && lua_checkstack(lua, LUA_MINSTACK); i++)
        lua_pushstring(lua, arguments[i]);
}

static json_t *run_script(void *data, Progress *progress, GError **error)
{
    Interpreter *interpreter = data;
    lua_State *lua = begin(interpreter, progress);
    json_t *value = NULL;
    if (luaL_loadfilex(lua, interpreter->arguments[0], "t") != LUA_OK) {
        fail_with_top(lua, error);
    } else {
        push_arguments(lua, interpreter->arguments);
        if (call(interpreter, error) && !(value = value_to_json(lua, 1, error)))
            g_prefix_error(error, "%s: in what it returned, ", interpreter->arguments[0]);
    }
    g_clear_pointer(&interpreter->lua, lua_close); /* here, since finalisers may take a while */
    return value;
}

Job *interpreter_run_script(Desk *desk, char *const *arguments)
{
    Interpreter *interpreter = interpreter_new(desk);
    interpreter->arguments = g_strdupv((char **)arguments);
    return start(interpreter, run_script);
}

/* ---- The prompt ---- */

/* Fails for a line that starts like a command, with a word that means nothing to Lua either. */
static bool check_not_mistyped(lua_State *lua, const char *line, GError **error)
{
    static const char pattern[] =
        "^\\s*(?!(?:do|false|for|function|goto|if|local|nil|not|repeat|return|true|while)\\b)"
        "([A-Za-z_]\\w*)(?:\\s*$|\\s+(?!(?:and|or)\\b)(?:[\\w\"'[]|~?/\\S|\\.+/))";
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, line, 0, &match))
        return true;
    g_autofree char *name = g_match_info_fetch(match, 1);
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    bool known = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 2);
    return known || command_find(name, error);
}

static bool load_text(lua_State *lua, const char *prefix, const char *text)
{
    g_autofree char *source = g_strconcat(prefix, text, NULL);
    lua_settop(lua, 0);
    return luaL_loadbufferx(lua, source, strlen(source), "=lua", "t") == LUA_OK;
}

static json_t *results_as_text(lua_State *lua)
{
    if (!lua_gettop(lua))
        return json_null();
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 1; i <= lua_gettop(lua); i++) {
        g_autofree char *value = value_inspect(lua, i);
        g_string_append_printf(text, "%s%s", i > 1 ? "  " : "", value);
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    return json_string(valid);
}

static json_t *run_line(void *data, Progress *progress, GError **error)
{
    Interpreter *interpreter = data;
    lua_State *lua = begin(interpreter, progress);
    g_autofree char *chunk = g_strdup(interpreter->chunk->str);
    interpreter_discard(interpreter);
    if (!strchr(chunk, '\n') && !check_not_mistyped(lua, chunk, error))
        return NULL;
    if (load_text(lua, "return ", chunk) || load_text(lua, "", chunk))
        return call(interpreter, error) ? results_as_text(lua) : NULL;
    const char *message = lua_tostring(lua, -1);
    if (!g_str_has_suffix(message, "<eof>") || strstr(message, "unfinished string")) {
        fail_with_top(lua, error);
        return NULL;
    }
    g_string_printf(interpreter->chunk, "%s\n", chunk);
    return json_null();
}

Job *interpreter_run_line(Interpreter *interpreter, const char *line)
{
    g_string_append(interpreter->chunk, line);
    return start(interpreter, run_line);
}

bool interpreter_wants_more(const Interpreter *interpreter)
{
    return interpreter->chunk->len;
}

void interpreter_discard(Interpreter *interpreter)
{
    g_string_truncate(interpreter->chunk, 0);
}
