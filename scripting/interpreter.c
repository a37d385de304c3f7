#include "scripting/interpreter.h"

#include "scripting/command.h"
#include "scripting/library.h"
#include "scripting/values.h"

#include <lauxlib.h>
#include <pthread.h>

/* A state is run by its script or by a line of the prompt; and between those, for as long as anyone
 * holds a callback, by an attendant that answers them. */
struct Interpreter {
    Host host;
    lua_State *lua;
    pthread_mutex_t turn; /* held by the job that is running Lua */
    bool attended;
    GString *chunk;  /* the prompt's lines so far */
    GStrv arguments; /* a script's; NULL for the prompt */
};

static Interpreter *create(void)
{
    Interpreter *interpreter = g_new0(Interpreter, 1);
    interpreter->host = (Host){
        .gate = gate_new(), .unawaited = g_ptr_array_new_with_free_func((GDestroyNotify)job_unref)};
    pthread_mutex_init(&interpreter->turn, NULL);
    interpreter->chunk = g_string_new(NULL);
    return interpreter;
}

static void seat(Host *host, Desk *desk)
{
    host->desk = desk;
    host->loop = workbench_loop(desk->workbench);
    host->folder = workbench_folder(desk->workbench);
}

Interpreter *interpreter_new(Desk *desk)
{
    Interpreter *interpreter = create();
    seat(&interpreter->host, desk);
    return interpreter;
}

void interpreter_free(Interpreter *interpreter)
{
    g_clear_pointer(&interpreter->lua, lua_close);
    gate_free(interpreter->host.gate);
    g_ptr_array_unref(interpreter->host.unawaited);
    pthread_mutex_destroy(&interpreter->turn);
    g_string_free(interpreter->chunk, true);
    g_strfreev(interpreter->arguments);
    g_free(interpreter);
}

/* Waits for the job's turn at the state, which end_turn() gives up. */
static lua_State *begin_turn(Interpreter *interpreter, Progress *progress, GError **error)
{
    while (pthread_mutex_trylock(&interpreter->turn)) {
        if (!progress_report(progress, NULL, -1, error))
            return NULL;
        g_usleep(1000);
    }
    if (!interpreter->lua) {
        interpreter->lua = luaL_newstate();
        library_open(interpreter->lua, &interpreter->host,
                     interpreter->arguments ? *interpreter->arguments : NULL);
    }
    lua_settop(interpreter->lua, 0);
    host_begin(interpreter->lua, progress);
    return interpreter->lua;
}

static void end_turn(Interpreter *interpreter)
{
    interpreter->host.progress = NULL;
    pthread_mutex_unlock(&interpreter->turn);
}

/* On the job's thread, since finalisers may take a while. */
static void close_script(Interpreter *interpreter)
{
    gate_close(interpreter->host.gate);
    g_clear_pointer(&interpreter->lua, lua_close);
}

/* Calls the function at the bottom of the stack with the rest; its results take their place. */
static bool call(Interpreter *interpreter, GError **error)
{
    lua_State *lua = interpreter->lua;
    bool succeeded = host_call(lua, lua_gettop(lua) - 1, LUA_MULTRET, error);
    if (!interpreter->host.exiting)
        return succeeded;
    g_clear_error(error);
    lua_settop(lua, 0);
    return true;
}

static json_t *attend(void *data, Progress *progress, G_GNUC_UNUSED GError **error)
{
    Interpreter *interpreter = data;
    Host *host = &interpreter->host;
    for (unsigned rings = 0;
         gate_is_wanted(host->gate) && !progress->cancelled && !host->exiting;) {
        gate_wait(host->gate, &rings, true, g_get_monotonic_time() + G_TIME_SPAN_HOUR);
        if (gate_has_visit(host->gate) && begin_turn(interpreter, progress, NULL)) {
            host_answer(interpreter->lua);
            end_turn(interpreter);
        }
    }
    if (interpreter->arguments && begin_turn(interpreter, progress, NULL)) {
        close_script(interpreter);
        end_turn(interpreter);
    }
    return json_null();
}

static void wake(void *gate)
{
    gate_ring(gate, NULL);
}

static void after_attending(Job *job, void *data);

static void after_job(G_GNUC_UNUSED Job *job, void *data)
{
    Interpreter *interpreter = data;
    Host *host = &interpreter->host;
    if (host->exiting && host->desk->talk && !interpreter->arguments)
        host->exiting = false; /* a talk ends only when its speaker says so */
    /* A script in the workbench's background ends only itself. */
    if (host->exiting && !(interpreter->arguments && host->desk->has_screen)) {
        host->desk->quitting = true;
        host->desk->exit_status = host->exit_status;
    }
    if (interpreter->arguments && (!interpreter->lua || host->desk->quitting)) {
        interpreter_free(interpreter);
    } else if (host->desk->quitting) {
        gate_close(host->gate);
    } else if (!interpreter->attended && (interpreter->arguments || gate_is_wanted(host->gate))) {
        interpreter->attended = true;
        g_autoptr(Job) attendant = job_start(host->loop, attend, interpreter, NULL);
        job_on_cancel(attendant, wake, host->gate);
        desk_add_attendant(host->desk, attendant);
        job_then(attendant, after_attending, interpreter);
    }
}

static void after_attending(Job *job, void *data)
{
    Interpreter *interpreter = data;
    interpreter->attended = job_error(job); /* a thread that would not start is not tried again */
    if (job_error(job))
        gate_close(interpreter->host.gate);
    after_job(job, interpreter);
}

static Job *start(Interpreter *interpreter, JobWork *work)
{
    Desk *desk = interpreter->host.desk;
    Job *job = job_start(interpreter->host.loop, work, interpreter, NULL);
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
    lua_State *lua = begin_turn(interpreter, progress, error);
    json_t *value = NULL;
    if (luaL_loadfilex(lua, interpreter->arguments[0], "t") != LUA_OK) {
        host_fail_with_top(lua, error);
    } else {
        push_arguments(lua, interpreter->arguments);
        if (call(interpreter, error) && !(value = value_to_json(lua, 1, error)))
            g_prefix_error(error, "%s: in what it returned, ", interpreter->arguments[0]);
    }
    if (!value || host_must_end(&interpreter->host) || !gate_is_wanted(interpreter->host.gate))
        close_script(interpreter);
    end_turn(interpreter);
    return value;
}

Job *interpreter_run_script(Desk *desk, char *const *arguments)
{
    Interpreter *interpreter = interpreter_new(desk);
    interpreter->arguments = g_strdupv((char **)arguments);
    return start(interpreter, run_script);
}

/* ---- A file that stays ---- */

Interpreter *interpreter_load(const char *path, const luaL_Reg *functions, GError **error)
{
    Interpreter *interpreter = create();
    lua_State *lua = interpreter->lua = luaL_newstate();
    library_open(lua, &interpreter->host, path);
    lua_getglobal(lua, "dymem");
    luaL_setfuncs(lua, functions, 0);
    Progress progress = {.cancelled = false};
    begin_turn(interpreter, &progress, NULL);
    bool ran = luaL_loadfilex(lua, path, "t") == LUA_OK ? call(interpreter, error)
                                                        : host_fail_with_top(lua, error);
    ran = ran && (!interpreter->host.exiting || FAIL(error, "%s: it called os.exit", path));
    end_turn(interpreter);
    if (!ran)
        g_clear_pointer(&interpreter, interpreter_free);
    return interpreter;
}

void interpreter_attach(Interpreter *interpreter, Desk *desk)
{
    seat(&interpreter->host, desk);
    after_job(NULL, interpreter);
}

void interpreter_follow(Interpreter *interpreter, Job *job)
{
    job_then(job, after_job, interpreter);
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

static json_t *run_chunk(Interpreter *interpreter, const char *chunk, GError **error)
{
    lua_State *lua = interpreter->lua;
    if (!strchr(chunk, '\n') && !check_not_mistyped(lua, chunk, error))
        return NULL;
    if (load_text(lua, "return ", chunk) || load_text(lua, "", chunk))
        return call(interpreter, error) ? results_as_text(lua) : NULL;
    const char *message = lua_tostring(lua, -1);
    if (!g_str_has_suffix(message, "<eof>") || strstr(message, "unfinished string")) {
        host_fail_with_top(lua, error);
        return NULL;
    }
    g_string_printf(interpreter->chunk, "%s\n", chunk);
    return json_null();
}

static json_t *run_line(void *data, Progress *progress, GError **error)
{
    Interpreter *interpreter = data;
    g_autofree char *chunk = g_strdup(interpreter->chunk->str);
    interpreter_discard(interpreter);
    if (!begin_turn(interpreter, progress, error))
        return NULL;
    json_t *value = run_chunk(interpreter, chunk, error);
    end_turn(interpreter);
    return value;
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
