#include "scripting/lua/errand.h"

#include "sessions/sweep.h"

/* The script's stack holds this until it is `done`, and has `heard` of any cancellation. */
typedef struct {
    Host *host;
    Starter *start;
    void *data;
    const Request *request; /* or NULL */
    bool wait;
    Job *job; /* while it is awaited */
    json_t *value;
    GError *error;
    atomic_bool slow, done, heard;
} Errand;

static void finish(Job *job, void *data)
{
    Errand *errand = data;
    errand->job = NULL;
    if (job_error(job))
        errand->error = g_error_copy(job_error(job));
    else
        errand->value = json_deep_copy(job_value(job));
    gate_ring(errand->host->gate, &errand->done);
}

/* What stands for a value that is not waited for: the name of the run, group or sweep that it
 * started. */
static json_t *receipt(const Desk *desk, const Request *request, const Job *job)
{
    const char *sweep;
    if (sweep_job(desk->workbench, &sweep) == job)
        return json_pack("{ss}", "sweep", sweep);
    const Run *run = workbench_selected(desk->workbench);
    if (run && g_str_equal(request->command->name, "train") &&
        json_object_get(request->options, "seeds"))
        return json_pack("{sO*}", "group", json_object_get(run->summary, "group"));
    return json_pack("{ss*}", "run", run && run->job == job ? run->name : NULL);
}

static Job *start_job(const Errand *errand, Desk *desk)
{
    if (desk->quitting)
        return job_ready(NULL, g_error_new_literal(DYMEM_ERROR, ERROR_CANCELLED, "interrupted"));
    if (errand->request)
        return request_run(errand->request, desk);
    GError *error = NULL;
    return errand->start(desk, errand->data, &error) ?: job_ready(NULL, error);
}

static void begin(void *data)
{
    Errand *errand = data;
    Desk *desk = errand->host->desk;
    g_autoptr(Job) job = start_job(errand, desk);
    bool awaited = !errand->request || errand->wait || job_done(job);
    desk->watcher(errand->request ? errand->request->command : NULL, job, awaited,
                  desk->watcher_data);
    if (!awaited) {
        errand->value = receipt(desk, errand->request, job);
        json_object_set_new(errand->value, "(ticket)", json_integer(errand->host->unawaited->len));
        g_ptr_array_add(errand->host->unawaited, job_ref(job));
        gate_ring(errand->host->gate, &errand->done);
        return;
    }
    if (!job_done(job))
        gate_ring(errand->host->gate, &errand->slow);
    errand->job = job;
    job_then(job, finish, errand);
}

static void cancel(void *data)
{
    Errand *errand = data;
    if (errand->job)
        job_cancel(errand->job);
    gate_ring(errand->host->gate, &errand->heard);
}

/* Only a slow job lets callbacks in, so that none runs before the call that set it has returned. */
static json_t *run(lua_State *lua, Errand *errand, GError **error)
{
    Host *host = errand->host = host_of(lua);
    if (!host->desk)
        return (void)FAIL(error, "init.lua can give commands only from its keys and commands"),
               NULL;
    loop_post(host->loop, begin, errand);
    unsigned rings = 0;
    for (bool told = false; !errand->done || told != errand->heard;) {
        if (!told && host_must_end(host)) {
            told = true;
            loop_post(host->loop, cancel, errand);
        }
        bool open = errand->slow && !told;
        if (!(open && host_answer(lua)))
            gate_wait(host->gate, &rings, open, g_get_monotonic_time() + HOST_POLL_US);
    }
    if (errand->error)
        g_propagate_error(error, errand->error);
    return errand->value;
}

json_t *errand_run(lua_State *lua, Starter *start, void *data, GError **error)
{
    return run(lua, &(Errand){.start = start, .data = data, .wait = true}, error);
}

json_t *errand_ask(lua_State *lua, const Request *request, bool wait, GError **error)
{
    return run(lua, &(Errand){.request = request, .wait = wait}, error);
}
