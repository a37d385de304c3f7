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
    Kernel *settle; /* adds a value's outer products (see Outer) into its gradient */
} KernelTable;

typedef struct {
    const char *name; /* results repeat bit for bit under one name */
    const KernelTable *kernels;

    /* Zeroed memory that both the host and the kernels address, on a page boundary; or NULL. */
    void *(*allocate)(size_t size);
    void (*release)(void *block, size_t size);

    /* A plan is whatever the back end prepares once in order to run a program many times. */
    void *(*plan)(const Program *program);
    void (*run)(void *plan, int cores);
    int (*useful_cores)(const void *plan);
    void (*discard)(void *plan);
} Backend;

/* allocate(), or an error that says how much was asked for. */
void *backend_allocate(const Backend *backend, size_t size, GError **error);
