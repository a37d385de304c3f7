/* What a Lua state knows of the program, and the rules that all of the binding keeps: how Lua is
 * interrupted, how an error finds its line, and how other threads have its functions called.
 * All of it is for the thread that is running the state. */
#pragma once

#include "scripting/desk.h"
#include "sessions/callback.h"

#include <lua.h>

/* The calls from other threads that are being answered, innermost first. */
typedef struct Answering {
    const Visit *visit;
    const struct Answering *outer;
} Answering;

typedef struct {
    Desk *desk;         /* for the main thread alone; NULL as init.lua loads */
    Loop *loop;         /* the way to that thread */
    Gate *gate;         /* the way from any other */
    const char *folder; /* the workspace's */
    bool shipped;       /* its script is one of the program's own, which take no user's defaults */
    Progress *progress; /* of the job that is running Lua; NULL between jobs */
    GPtrArray *unawaited; /* of Job, by ticket; for the main thread alone */
    const Answering *answering;
    atomic_bool exiting; /* os.exit was called */
    int exit_status;
} Host;

enum { HOST_POLL_US = 50000 }; /* how often whatever waits should ask host_must_end() */

/* The host must outlive the state. */
void host_attach(lua_State *lua, Host *host);
Host *host_of(lua_State *lua);

/* Starts a job's watch for cancellation. */
void host_begin(lua_State *lua, Progress *progress);

/* True once the job is cancelled, the script is exiting, or the call being answered is abandoned.
 * All Lua then raises an error, over and over, as host_check() does. */
bool host_must_end(const Host *host);
void host_check(lua_State *lua);

/* lua_pcall(), with an error of one line that starts with the script's file and line. */
bool host_call(lua_State *lua, int arguments, int results, GError **error);

/* Fails with the message on top of the stack. */
bool host_fail_with_top(lua_State *lua, GError **error);

/* Raises the message on top of the stack, at the line of the script that is running. */
int host_raise(lua_State *lua);

/* The end of a function that Lua called: returns `value` to it, or failing that raises `error`. It
 * takes both, and may not return, so the caller must hold nothing else. */
int host_return(lua_State *lua, json_t *value, GError *error);

/* For the function at `index`. It raises no Lua error; NULL means that memory ran out. */
Callback *host_callback(lua_State *lua, int index, GError **error);

/* Answers one call from another thread, if one is waiting. It raises no Lua error. */
bool host_answer(lua_State *lua);
