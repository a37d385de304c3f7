/* What the host hands to the kernels. Every pointer here is into the GPU's memory, and nothing here
 * changes from one step to the next. It compiles as C and as CUDA. */
#pragma once

#include "engine/cuda/step.h"

enum {
    WARP = 32,
    EXAMPLE_THREADS = 320, /* one pass over a row of 300 */
    WARPS = 8,             /* in a block of any other kernel */
    THREADS = WARPS * WARP,
    TILE_ROWS = 8, /* one warp's share of a matrix product */
    TILE_COLUMNS = 16,
};

/* A value's rows, which lie one after another. No kernel writes anything but zero to padding. */
typedef struct {
    float *value, *gradient; /* either may be NULL */
    int32_t width, stride, columns, groups;
    int32_t extent, rows;
} Array;

/* One matrix with a row per example, or two whose rows' outer products are wanted. */
typedef struct {
    const float *left, *right;
    int32_t left_width, right_width;
} Pair;

/* What one block can do for one example, or one word, with no other block's help. */
typedef enum {
    ROUTINE_LOOKUP,
    ROUTINE_PRIORS,
    ROUTINE_POSITIONS,
    ROUTINE_SPREAD,
    ROUTINE_SPREAD_BACK,
    ROUTINE_POOL,
    ROUTINE_POOL_BACK,
    ROUTINE_DROPOUT,
    ROUTINE_DROPOUT_BACK,
    ROUTINE_ADD,
    ROUTINE_ADD_BACK,
    ROUTINE_LAST,
    ROUTINE_LAST_BACK,
    ROUTINE_LINEAR,
    ROUTINE_LINEAR_BACK,
    ROUTINE_SPECTRAL,
    ROUTINE_SPECTRAL_BACK,
    ROUTINE_SCORE,
    ROUTINE_SCORE_BACK,
    ROUTINE_READ,
    ROUTINE_READ_BACK,
    ROUTINE_SETTLE,
    ROUTINE_LSTM_BACK_END,
    ROUTINE_LATTICE,
    ROUTINE_LATTICE_BACK,
    ROUTINE_LOSS,
    ROUTINE_LOSS_BACK,
} Routine;

/* A Launch, for the GPU. */
typedef struct {
    Routine routine;
    int32_t option;
    float number;
    uint32_t salt; /* tells this op's randomness from the others' */
    bool add[OP_INPUTS];
    Array in[OP_INPUTS], out, kept[OP_KEPT];
    Array spare;        /* working room, for the ops that need it */
    const Pair *outers; /* for settling: by token, and by column */
    int32_t outer_count;
    int32_t sums; /* for spreading back: which of the step's Sums */
} Chore;

/* Where the left side of a Share's outer products comes from. */
typedef enum {
    FACTOR_ROW,
    FACTOR_ONE,
    FACTOR_NODE, /* from here on, only nodes of one kind count */
    FACTOR_CHILD,
    FACTOR_FEATURES,
} Factor;

/* One use's share of a matrix's gradient: the outer products of a pair's rows, over an extent. */
typedef struct {
    Pair pair;
    int32_t left_group, right_group; /* floats from one of the matrix's groups to the next */
    int32_t extent, node_kind;
    Factor factor;
} Share;

/* One block's part in updating a parameter. */
typedef struct {
    float *weights, *moments;
    const Share *shares;       /* NULL for a table */
    int32_t share_count, sums; /* a table's are Sums */
    int32_t groups, rows, width;
    float pace;
    int32_t ways, part, parts;
} Portion;

/* What all of one program's kernels share. */
typedef struct {
    const char *ring; /* in the host's pinned memory: the steps to come */
    size_t slot_size;
    int32_t *slot; /* which is next */
    Step *step;
    double *losses;                /* while training: summed, by place in the batch */
    unsigned long long *confusion; /* likewise, [gold * labels + predicted] */
} Context;

typedef enum {
    KERNEL_FETCH,
    KERNEL_ROUTINES,
    KERNEL_LINEAR,
    KERNEL_LINEAR_BACK,
    KERNEL_LSTM,
    KERNEL_LSTM_BACK,
    KERNEL_MEASURE,
    KERNEL_UPDATE,
    KERNEL_COUNT,
} KernelName;

/* One launch of a kernel, and its only argument. */
typedef struct {
    KernelName kernel;
    int32_t blocks;
    Context context;

    const Chore *chores; /* for KERNEL_ROUTINES, with a block for each row of `over` */
    int32_t chore_count, over;

    Chore chore;  /* for a product */
    int32_t ways; /* how many warps share a tile's depth */
    int32_t time;

    const Portion *portions; /* for the last two, by block */
    float *squares;
} Call;
