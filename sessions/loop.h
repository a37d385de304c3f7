/* The main thread's loop: it sleeps in poll, and other threads hand it calls to make. */
#pragma once

#include <poll.h>

typedef struct Loop Loop;
typedef void LoopCall(void *data);

Loop *loop_new(void);
void loop_free(Loop *loop);

/* From any thread: has the main thread call `call(data)`. Calls are made in the order posted. */
void loop_post(Loop *loop, LoopCall *call, void *data);

/* Has every turn from now on end in time to call `call(data)` that often. A loop has one. */
void loop_repeat(Loop *loop, int period_ms, LoopCall *call, void *data);

/* Sleeps until a call is posted, one of the `count` (at most 7) descriptors is ready, a signal
 * arrives or `timeout_ms` has passed (-1 waits for ever). Then it makes the posted calls. */
void loop_turn(Loop *loop, struct pollfd *watched, int count, int timeout_ms);
