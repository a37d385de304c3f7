/* A program as the GPU runs it: its arrays, and the chain of kernel launches that make a step. This
 * header is private to the CUDA back end. */
#pragma once

#include "engine/cuda/driver.h"
#include "engine/program.h"

/* The GPU's memory, taken in chunks and given back all at once. After a failure it hands out NULL,
 * so a whole plan can be laid out and then checked once. */
typedef struct {
    const Driver *driver;
    GPtrArray *chunks;
    char *next;
    size_t left, total;
    bool apart; /* each array is an allocation of its own, so that a sanitizer knows its bounds */
    Problem problem;
} Pool;

Pool pool_start(const Driver *driver);
void pool_clear(Pool *pool);
void *pool_take(Pool *pool, size_t size); /* zeroed */
void *pool_upload(Pool *pool, const GArray *items);

/* The values whose gradients add up to one Sums of each step. */
typedef struct {
    const Launch *const *uses; /* the look-ups of a table; or NULL, and then: */
    const Launch *spread;
    int use_count, rows;
} Summing;

typedef struct {
    const Program *program;
    const Driver *driver;
    Pool pool;
    Array *arrays;   /* by Value */
    float **moments; /* likewise */
    Context context;

    GArray *calls;             /* of Call; a recurrence's stands for one at each time */
    GArray *summings;          /* of Summing */
    unsigned readings;         /* a bit for each Reading that a recurrence makes */
    int owned[EXTENT_RAGGED];  /* if the extent is looked up: how many rows its table has */
    int stride[EXTENT_RAGGED]; /* and their length */
} Plan;

/* Where the kernel table's entries work: they do not compute, but add their launch to a plan. */
struct Site {
    Plan *plan;
    Extent over;      /* what the stage has a block for */
    GArray *chores;   /* of Chore: the routines since the last call */
    GArray *portions; /* of Portion */
};

extern const KernelTable cuda_kernels;

/* If it fails, plan->pool.problem says why. */
void plan_make(Plan *plan, const Program *program, const Driver *driver);
void plan_clear(Plan *plan);

/* The calls of a step whose recurrences take at most `times`. */
GArray *plan_unroll(const Plan *plan, int times, bool clip);

Array plan_array(const Plan *plan, const Buffer *buffer);
float *plan_take_rows(Plan *plan, size_t rows, size_t width);

/* A new array of the same shape, with no gradient. */
Array plan_take_like(Plan *plan, Array array);

/* Makes one call of the site's chores so far. */
void plan_end_routines(const Site *site);

/* About how many rows an extent has in a usual batch; a capacity is for the worst. */
int plan_usual_rows(const Plan *plan, Extent extent);

/* How many warps should share each tile of a product, and how many blocks it then needs. */
int product_ways(int64_t tiles, int64_t depth);
int product_blocks(int64_t tiles, int ways);

/* The update entries of the kernel table. */
Kernel plan_table_update, plan_linear_update, plan_spectral_update, plan_lstm_update,
    plan_lattice_update;

/* The most bytes that a Step may take. */
size_t step_capacity(const Plan *plan);

/* Describes the program's batch, and returns how many times its longest recurrence takes. */
int step_pack(Step *step, const Plan *plan);
