/* What a back end supplies: memory, a kernel for each op, and a way to run a list of them. */
#pragma once

#include "datasets/error.h"
#include "engine/tape.h"

typedef struct Program Program;
typedef struct Launch Launch;

/* Where a kernel works; each back end defines its own. On the CPU it is one tile of the step. */
typedef struct Site Site;

typedef void Kernel(const Launch *launch, const Site *site);

typedef struct {
    Kernel *forward;
    Kernel *backward; /* sends the output's gradient to the inputs that are not parameters */
    Kernel *update;   /* sums one parameter's gradient over all its uses, and steps it */
} OpKernels;

typedef struct {
    OpKernels ops[OP_COUNT];
    Kernel *settle;   /* adds a value's outer products (see Outer) into its gradient */
    Kernel *release;  /* where clipping holds a gradient back, steps by it */
    Kernel *catch_up; /* where a dense update puts off idle rows' steps, takes them */
    Kernel *fade;     /* a look-up that copies, and obeys Target.fade; only saliency needs it */
} KernelTable;

typedef struct Buffer Buffer;

typedef enum { TO_DEVICE, TO_HOST } Direction;

/* What a back end adds if it computes elsewhere, in memory of its own and in its own time. The
 * host's weights and buffers are then only where numbers are put to be sent, or brought back to. */
typedef struct {
    void *(*allocate)(size_t size, GError **error); /* zeroed */
    void (*release)(void *block);
    bool (*copy)(void *to, const void *from, size_t size, GError **error);
    float *(*moments)(const void *plan, Value parameter);

    /* Waits for every step that was run, and tells of the first that failed. The last two need it
     * to have been called. */
    bool (*await)(void *plan, GError **error);
    bool (*fetch)(void *plan, const Buffer *buffer, int rows, GError **error);

    /* What training has tallied since last asked: a count for each pair of gold and predicted
     * labels, and a sum of losses for each place in the batch. */
    bool (*collect)(void *plan, int64_t *confusion, double *losses, GError **error);
} Remote;

typedef struct {
    const char *name; /* results repeat bit for bit under one name */
    const KernelTable *kernels;

    /* Zeroed host memory, on a page boundary; or NULL. */
    void *(*allocate)(size_t size);
    void (*release)(void *block, size_t size);

    /* A plan is whatever the back end prepares once in order to run a program many times. */
    void *(*plan)(const Program *program, GError **error);
    void (*run)(void *plan, int cores);
    void (*finish)(void *plan); /* does what run() has put off; NULL if that is nothing */
    int (*useful_cores)(const void *plan);
    void (*discard)(void *plan);

    const Remote *remote; /* NULL if the kernels work on the host's memory, and run() waits */
} Backend;

/* allocate(), or an error that says how much was asked for. */
void *backend_allocate(const Backend *backend, size_t size, GError **error);

/* For a remote back end: copies between the two places, one way or the other. */
bool backend_move(const Backend *backend, void *host, void *remote, size_t size,
                  Direction direction, GError **error);
