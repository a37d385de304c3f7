#include "sessions/callback.h"

#include "sessions/clock.h"

enum { POLL_US = 50000 };

struct Gate {
    pthread_mutex_t lock;
    pthread_cond_t arrived, answered;
    GQueue visits;
    atomic_int references; /* the owner's, and one for each callback */
    unsigned rings;
    bool closed;
};

struct Callback {
    atomic_int references;
    Gate *gate;
    int function;
};

Gate *gate_new(void)
{
    Gate *gate = g_new(Gate, 1);
    *gate = (Gate){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
                   .references = 1};
    return gate;
}

static void gate_unref(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    bool last = !--gate->references;
    gate->rings++;
    pthread_cond_broadcast(&gate->arrived);
    pthread_mutex_unlock(&gate->lock);
    if (!last)
        return;
    pthread_cond_destroy(&gate->arrived);
    pthread_cond_destroy(&gate->answered);
    pthread_mutex_destroy(&gate->lock);
    g_free(gate);
}

Callback *callback_new(Gate *gate, int function)
{
    gate->references++;
    return g_memdup2(&(Callback){1, gate, function}, sizeof(Callback));
}

Callback *callback_ref(Callback *callback)
{
    callback->references++;
    return callback;
}

void callback_unref(Callback *callback)
{
    if (--callback->references)
        return;
    gate_unref(callback->gate);
    g_free(callback);
}

static void visit_free(Visit *visit)
{
    json_decref(visit->arguments);
    json_decref(visit->value);
    g_clear_error(&visit->error);
    callback_unref(visit->callback);
    g_free(visit);
}

json_t *callback_call(Callback *callback, json_t *arguments, const Progress *progress,
                      GError **error)
{
    return callback_call_with_grace(callback, arguments, progress, 0, error);
}

json_t *callback_call_with_grace(Callback *callback, json_t *arguments, const Progress *progress,
                                 gint64 grace_us, GError **error)
{
    Gate *gate = callback->gate;
    Visit *visit = g_new(Visit, 1);
    *visit = (Visit){callback_ref(callback), callback->function, .arguments = arguments};
    pthread_mutex_lock(&gate->lock);
    g_queue_push_tail(&gate->visits, visit);
    pthread_cond_broadcast(&gate->arrived);
    while (!visit->answered && !gate->closed && !(progress && progress->cancelled))
        wait_until(&gate->answered, &gate->lock, g_get_monotonic_time() + POLL_US);
    /* A visit that is being answered is left for gate_answer() to free. */
    bool left = !visit->answered && !g_queue_remove(&gate->visits, visit);
    for (gint64 end = g_get_monotonic_time() + grace_us; left && g_get_monotonic_time() < end;
         left = !visit->answered)
        wait_until(&gate->answered, &gate->lock, end);
    visit->abandoned = left;
    json_t *value = g_steal_pointer(&visit->value);
    if (visit->error)
        g_propagate_error(error, g_steal_pointer(&visit->error));
    else if (!value)
        g_set_error_literal(error, DYMEM_ERROR, ERROR_CANCELLED,
                            gate->closed ? "its script has ended" : "interrupted");
    pthread_mutex_unlock(&gate->lock);
    if (!left)
        visit_free(visit);
    return value;
}

void gate_close(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    gate->closed = true;
    pthread_cond_broadcast(&gate->answered);
    pthread_mutex_unlock(&gate->lock);
}

void gate_free(Gate *gate)
{
    gate_close(gate);
    gate_unref(gate);
}

bool gate_is_wanted(Gate *gate)
{
    return gate->references > 1;
}

void gate_wait(Gate *gate, unsigned *rings, bool for_visits, gint64 deadline)
{
    pthread_mutex_lock(&gate->lock);
    if (*rings == gate->rings && !(for_visits && gate->visits.length))
        wait_until(&gate->arrived, &gate->lock, deadline);
    *rings = gate->rings;
    pthread_mutex_unlock(&gate->lock);
}

void gate_ring(Gate *gate, atomic_bool *flag)
{
    pthread_mutex_lock(&gate->lock);
    if (flag)
        *flag = true;
    gate->rings++;
    pthread_cond_broadcast(&gate->arrived);
    pthread_mutex_unlock(&gate->lock);
}

bool gate_has_visit(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    bool has = gate->visits.length;
    pthread_mutex_unlock(&gate->lock);
    return has;
}

Visit *gate_admit(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    Visit *visit = g_queue_pop_head(&gate->visits);
    pthread_mutex_unlock(&gate->lock);
    return visit;
}

void gate_answer(Visit *visit, json_t *value, GError *error)
{
    Gate *gate = visit->callback->gate;
    pthread_mutex_lock(&gate->lock);
    visit->value = value;
    visit->error = error;
    visit->answered = true;
    bool abandoned = visit->abandoned;
    pthread_cond_broadcast(&gate->answered);
    pthread_mutex_unlock(&gate->lock);
    if (abandoned)
        visit_free(visit);
}
