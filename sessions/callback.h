/* Functions of a script, for any thread to call. A Lua state belongs to one thread at a time, so a
 * call queues at the state's gate until that thread answers it. Nothing here knows Lua. */
#pragma once

#include "datasets/progress.h"

#include <jansson.h>

/* It is counted. While anyone holds one, a script that has reached its end stays to answer. */
typedef struct Callback Callback;

Callback *callback_ref(Callback *callback);
void callback_unref(Callback *callback);

/* Calls the function with `arguments`, an array that it takes, and waits for its first result: a
 * new value, or NULL with `error` set. A Lua error comes with its file and line. ERROR_CANCELLED
 * means that the script was interrupted or has failed, or that `progress`, which may be NULL, was
 * cancelled; that also interrupts the function.
 *
 * Not for the main thread, which the function may need, nor for the script's own. */
json_t *callback_call(Callback *callback, json_t *arguments, const Progress *progress,
                      GError **error);

/* The same, but once `progress` is cancelled, a function that has begun has this long to return. */
json_t *callback_call_with_grace(Callback *callback, json_t *arguments, const Progress *progress,
                                 gint64 grace_us, GError **error);

/* ---- The script's side ---- */

typedef struct Gate Gate;

typedef struct {
    Callback *callback;
    int function; /* as given to callback_new() */
    json_t *arguments;
    atomic_bool abandoned; /* nobody waits for the answer any longer */
    bool answered;
    json_t *value;
    GError *error;
} Visit;

Gate *gate_new(void);

/* Refuses every call from now on. */
void gate_close(Gate *gate);

/* Closes it. Its callbacks may outlive it. */
void gate_free(Gate *gate);

Callback *callback_new(Gate *gate, int function);

/* Whether anyone holds one of its callbacks. */
bool gate_is_wanted(Gate *gate);

/* Sleeps until gate_ring() has been called or a callback let go since `*rings` was last set here,
 * or a call is queued and `for_visits`, or the monotonic time is `deadline`. */
void gate_wait(Gate *gate, unsigned *rings, bool for_visits, gint64 deadline);

/* From any thread: sets `flag`, unless it is NULL, and wakes gate_wait(). The waiter may free the
 * flag once it sees it. */
void gate_ring(Gate *gate, atomic_bool *flag);

bool gate_has_visit(Gate *gate);

/* The oldest call, or NULL. It must be answered, with a value or an error, which that takes. */
Visit *gate_admit(Gate *gate);
void gate_answer(Visit *visit, json_t *value, GError *error);
