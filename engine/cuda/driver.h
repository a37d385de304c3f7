/* All that the loadable module does: it holds the kernels, and makes the calls into CUDA. What to
 * run is decided on this side of it, in plain C. Any thread may call any of these. */
#pragma once

#include "engine/cuda/call.h"

/* NULL, or what went wrong, in static text. */
typedef const char *Problem;

/* The only one that asking for less can cure. */
#define OUT_OF_MEMORY "out of memory"

typedef struct Queue Queue; /* work runs in order within one, and overlaps between them */
typedef struct Graph Graph;

enum { QUEUE_MARKS = 2 };

typedef struct {
    const char *version; /* of the program that it was built with */
    size_t call_size;

    /* Finds the card, and describes it. */
    Problem (*open)(char *name, size_t size);

    /* These are done when they return, but wait for no queue. */
    Problem (*allocate)(void **block, size_t size); /* zeroed */
    Problem (*clear)(void *block, size_t size);
    Problem (*copy)(void *to, const void *from, size_t size); /* in either direction */
    Problem (*pin)(void **block, size_t size); /* host memory that kernels can read */

    /* These may wait for every queue of the card. */
    void (*release)(void *block);
    void (*unpin)(void *block);

    Problem (*graph_new)(Graph **graph, const Call *calls, int count);
    void (*graph_free)(Graph *graph);

    Problem (*queue_new)(Queue **queue);
    void (*queue_free)(Queue *queue);
    Problem (*submit)(Queue *queue, Graph *graph);
    Problem (*mark)(Queue *queue, int mark);
    Problem (*await_mark)(Queue *queue, int mark); /* at once, if it was never set */
    Problem (*await_all)(Queue *queue);
} Driver;

/* The module's one symbol, a Driver. */
#define DRIVER_SYMBOL "dymem_cuda_driver"
