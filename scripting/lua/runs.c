#include "scripting/lua/runs.h"

#include "scripting/lua/errand.h"
#include "sessions/exported.h"
#include "sessions/group.h"
#include "sessions/metrics.h"

static int on_main_thread(lua_State *lua, Starter *start, const void *data)
{
    host_check(lua);
    GError *error = NULL;
    json_t *value = errand_run(lua, start, (void *)data, &error);
    return host_return(lua, value, error);
}

/* ---- status(name), curves(name) ---- */

static Job *describe_run(Desk *desk, void *name, GError **error)
{
    const Run *run = exported_find(desk->workbench, name, error);
    if (!run)
        return NULL;
    return job_ready(json_pack("{ss ss sb sf sO* sO* so}", "run", run->name, "state",
                               run_state_names[run->state], "live", run_is_live(run), "epoch",
                               run->epoch, "dev", run->scores, "best_epoch",
                               json_object_get(run->summary, "best_epoch"), "settings",
                               settings_to_json(run->settings)),
                     NULL);
}

static int status(lua_State *lua)
{
    return on_main_thread(lua, describe_run, luaL_checkstring(lua, 1));
}

static Job *list_curves(Desk *desk, void *name, GError **error)
{
    Run *run = workbench_find(desk->workbench, name, error);
    if (!run)
        return NULL;
    workbench_load(desk->workbench, run);
    json_t *all = json_object();
    for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
        json_t *points = json_array();
        for (guint i = 0; i < run->curves[curve]->len; i++) {
            CurvePoint point = g_array_index(run->curves[curve], CurvePoint, i);
            json_array_append_new(points,
                                  json_pack("{sf sf}", "epoch", point.epoch, "value", point.value));
        }
        json_object_set_new(all, curve_keys[curve], points);
    }
    return job_ready(all, NULL);
}

static int curves(lua_State *lua)
{
    return on_main_thread(lua, list_curves, luaL_checkstring(lua, 1));
}

/* ---- join(name), redeem(ticket) ---- */

typedef struct {
    const Host *host; /* whose thread waits meanwhile */
    const char *name;
    lua_Integer ticket;
} Wait;

/* Refuses a wait that only the waiting script could end. */
static bool check_will_end(const Wait *wait, const Run *run, GError **error)
{
    for (const Answering *call = wait->host->answering; call; call = call->outer) {
        json_t *caller = json_object_get(json_array_get(call->visit->arguments, 0), "run");
        if (run->job && g_strcmp0(json_string_value(caller), run->name) == 0)
            return FAIL(error, "cannot wait for %s, which is waiting for its on_epoch", run->name);
    }
    return !run->paused_here || wait->host->desk->has_screen ||
           FAIL(error, "cannot wait for %s: it is paused", run->name);
}

static GPtrArray *find_runs(Workbench *workbench, const char *name, bool *grouped, GError **error)
{
    g_autoptr(GPtrArray) runs =
        workbench_find(workbench, name, NULL) ? g_ptr_array_new() : group_members(workbench, name);
    *grouped = runs->len;
    if (!*grouped)
        g_ptr_array_add(runs, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const Run *listed = runs->pdata[i];
        if (!(runs->pdata[i] = exported_find(workbench, listed ? listed->name : name, error)))
            return NULL;
    }
    return g_steal_pointer(&runs);
}

/* The value is false while another process trains any of them. */
static Job *follow_runs(Desk *desk, void *data, GError **error)
{
    const Wait *wait = data;
    bool grouped;
    g_autoptr(GPtrArray) runs = find_runs(desk->workbench, wait->name, &grouped, error);
    if (!runs)
        return NULL;
    for (guint i = 0; i < runs->len; i++) {
        if (run_is_elsewhere(runs->pdata[i]))
            return job_ready(json_false(), NULL);
        if (!check_will_end(wait, runs->pdata[i], error))
            return NULL;
    }
    return grouped ? group_follow(runs) : run_outcome(runs->pdata[0]);
}

static int join(lua_State *lua)
{
    return on_main_thread(lua, follow_runs,
                          &(Wait){host_of(lua), .name = luaL_checkstring(lua, 1)});
}

static Job *take_job(G_GNUC_UNUSED Desk *desk, void *data, GError **error)
{
    const Wait *wait = data;
    const GPtrArray *jobs = wait->host->unawaited;
    if (wait->ticket < 0 || wait->ticket >= jobs->len)
        return (void)FAIL(error, "there is nothing to wait for"), NULL;
    return job_ref(jobs->pdata[wait->ticket]);
}

static int redeem(lua_State *lua)
{
    return on_main_thread(lua, take_job,
                          &(Wait){host_of(lua), .ticket = luaL_checkinteger(lua, 1)});
}

/* ended(ticket): whether redeem() would not wait. */
static Job *check_job(Desk *desk, void *wait, GError **error)
{
    g_autoptr(Job) job = take_job(desk, wait, error);
    return job ? job_ready(json_boolean(job_done(job)), NULL) : NULL;
}

static int ended(lua_State *lua)
{
    return on_main_thread(lua, check_job,
                          &(Wait){host_of(lua), .ticket = luaL_checkinteger(lua, 1)});
}

const luaL_Reg runs_functions[] = {{"status", status}, {"curves", curves}, {"join", join},
                                   {"redeem", redeem}, {"ended", ended},   {0}};
