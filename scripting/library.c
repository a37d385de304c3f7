#include "scripting/library.h"

#include "scripting/values.h"

#include <lauxlib.h>
#include <lualib.h>
#include <semaphore.h>

enum { HOOK_PERIOD = 1000, POLL_NS = 50000000 };

static Host *host_of(lua_State *lua)
{
    return *(Host **)lua_getextraspace(lua);
}

static bool must_end(const Host *host)
{
    return host->exiting || !host->progress || host->progress->cancelled;
}

static void end_if_asked(lua_State *lua, G_GNUC_UNUSED lua_Debug *where)
{
    if (!must_end(host_of(lua)))
        return;
    /* From now on every instruction fails, so that a loop around pcall cannot swallow this. */
    lua_sethook(lua, end_if_asked, LUA_MASKCOUNT, 1);
    luaL_error(lua, "interrupted");
}

/* ---- One command's trip to the main thread. The caller's stack holds it until `done`. ---- */

typedef struct {
    Desk *desk;
    const Request *request;
    bool wait;
    Job *job; /* while it is awaited */
    json_t *value;
    GError *error;
    sem_t done, cancelled;
} Errand;

static void finish_errand(Job *job, void *data)
{
    Errand *errand = data;
    errand->job = NULL;
    if (job_error(job))
        errand->error = g_error_copy(job_error(job));
    else
        errand->value = json_deep_copy(job_value(job));
    sem_post(&errand->done);
}

/* What stands for a value that is not waited for: the name of the run or group that it started. */
static json_t *receipt(const Desk *desk, const Request *request, const Job *job)
{
    const Run *run = workbench_selected(desk->workbench);
    if (run && json_object_get(request->options, "seeds"))
        return json_pack("{sO*}", "group", json_object_get(run->summary, "group"));
    return json_pack("{ss*}", "run", run && run->job == job ? run->name : NULL);
}

static void start_errand(void *data)
{
    Errand *errand = data;
    Desk *desk = errand->desk;
    g_autoptr(Job) job =
        desk->quitting
            ? job_ready(NULL, g_error_new_literal(DYMEM_ERROR, ERROR_CANCELLED, "interrupted"))
            : request_run(errand->request, desk);
    bool awaited = errand->wait || job_done(job);
    desk->watcher(errand->request->command, job, awaited, desk->watcher_data);
    if (awaited) {
        errand->job = job;
        job_then(job, finish_errand, errand);
    } else {
        errand->value = receipt(desk, errand->request, job);
        sem_post(&errand->done);
    }
}

static void cancel_errand(void *data)
{
    Errand *errand = data;
    if (errand->job)
        job_cancel(errand->job);
    sem_post(&errand->cancelled);
}

static bool wait_briefly(sem_t *semaphore)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + POLL_NS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + POLL_NS) % 1000000000;
    return !sem_timedwait(semaphore, &until);
}

static json_t *run_errand(Host *host, const Request *request, bool wait, GError **error)
{
    Errand errand = {.desk = host->desk, .request = request, .wait = wait};
    sem_init(&errand.done, 0, 0);
    sem_init(&errand.cancelled, 0, 0);
    loop_post(host->loop, start_errand, &errand);
    for (bool told = false; !wait_briefly(&errand.done);) {
        if (told || !must_end(host))
            continue;
        loop_post(host->loop, cancel_errand, &errand);
        while (!(told = wait_briefly(&errand.cancelled))) {
        }
    }
    sem_destroy(&errand.done);
    sem_destroy(&errand.cancelled);
    if (errand.error)
        g_propagate_error(error, errand.error);
    return errand.value;
}

/* ---- dymem.COMMAND(...) ---- */

static bool add_word(Request *request, json_t *word, GError **error)
{
    if (!json_is_string(word) && !json_is_number(word))
        return json_is_null(word) || FAIL_USAGE(error, "an argument must be a string or a number");
    char *number = json_is_number(word) ? g_strdup_printf("%.14g", json_number_value(word)) : NULL;
    request_add(request, number ?: g_strdup(json_string_value(word)));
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

static json_t *ask(lua_State *lua, const Command *command, GError **error)
{
    g_autoptr(Request) request = request_new(command);
    for (int i = 1; i <= lua_gettop(lua); i++) {
        json_auto_t *argument = value_to_json(lua, i, error);
        if (!argument || !add_argument(request, argument, error))
            return NULL;
    }
    bool wait = !json_is_false(json_object_get(request->options, "wait"));
    json_object_del(request->options, "wait");
    return run_errand(host_of(lua), request, wait, error);
}

static int call_command(lua_State *lua)
{
    Host *host = host_of(lua);
    end_if_asked(lua, NULL);
    GError *error = NULL;
    json_t *value = ask(lua, lua_touserdata(lua, lua_upvalueindex(1)), &error);
    json_decref(host->reply);
    host->reply = value;
    if (error) {
        char *message = g_utf8_make_valid(error->message, -1);
        host->reply = json_string(message);
        g_free(message);
        g_error_free(error);
    }
    end_if_asked(lua, NULL);
    if (!value)
        return luaL_error(lua, "%s", json_string_value(host->reply));
    /* A finaliser that gave a command now would free the reply under our feet. */
    bool collecting = lua_gc(lua, LUA_GCISRUNNING) == 1;
    lua_gc(lua, LUA_GCSTOP);
    value_push(lua, value);
    if (collecting)
        lua_gc(lua, LUA_GCRESTART);
    return 1;
}

/* Ends the script rather than the process, so that runs are saved and the terminal is restored. */
static int exit_script(lua_State *lua)
{
    Host *host = host_of(lua);
    host->exit_status =
        lua_isboolean(lua, 1) ? !lua_toboolean(lua, 1) : (int)luaL_optinteger(lua, 1, 0);
    host->exiting = true;
    end_if_asked(lua, NULL);
    return 0;
}

/* Bytecode is unchecked, the locale is the whole process's, and the hook is how Ctrl-C gets in. */
static const char guards[] =
    "local load, loadfile = load, loadfile\n"
    "function _G.load(chunk, name, _, ...) return load(chunk, name, 't', ...) end\n"
    "function _G.loadfile(path, _, ...) return loadfile(path, 't', ...) end\n"
    "function dofile(path) return assert(loadfile(path, 't'))() end\n"
    "os.setlocale, debug.sethook, debug.debug = nil\n";

void library_open(lua_State *lua, Host *host)
{
    *(Host **)lua_getextraspace(lua) = host;
    luaL_openlibs(lua);
    (void)luaL_dostring(lua, guards);
    lua_getglobal(lua, "os");
    lua_pushcfunction(lua, exit_script);
    lua_setfield(lua, -2, "exit");
    lua_newtable(lua);
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        lua_pushlightuserdata(lua, (void *)command);
        lua_pushcclosure(lua, call_command, 1);
        lua_setfield(lua, -2, command->name);
    }
    lua_pushliteral(lua, DYMEM_VERSION);
    lua_setfield(lua, -2, "version");
    lua_setglobal(lua, "dymem");
    lua_settop(lua, 0);
}

void library_begin(lua_State *lua, const Progress *progress)
{
    host_of(lua)->progress = progress;
    lua_sethook(lua, end_if_asked, LUA_MASKCOUNT, HOOK_PERIOD);
}
