/* What the CPU back end hands to its kernels, and the kernel tables that it picks among. */
#pragma once

#include "engine/cpu/fft.h"
#include "engine/cpu/team.h"
#include "engine/program.h"

typedef struct {
    int first, end;
} Span;

/* Part `part` of `count` things cut evenly into `parts`. */
static inline Span span_part(int count, int part, int parts)
{
    return (Span){(int)((int64_t)count * part / parts), (int)((int64_t)count * (part + 1) / parts)};
}

enum { SCRATCH_ROWS = 32 };

/* Floats of a matrix that does not stay in cache, so that a tile needs many examples to pay for it.
 */
enum { LARGE_MATRIX = 16 << 10 };

typedef struct {
    int row;
    const float *gradient;
} HeldRow;

/* A tile's gradient, held until the whole gradient's norm is known. */
typedef struct {
    int count;
    HeldRow *rows;
    float *room; /* where the next gradient that must be copied goes */
    float squares;
} Held;

typedef struct {
    float rate, l2;
} Pace;

/* A dense update steps every row of a table, though most have no gradient. Such a row's steps wait
 * here until it is next used, and are then taken together, while it is in cache. The arithmetic is
 * the same, so no result depends on when that is. */
enum { BACKLOG_MOST = 32 };
typedef struct {
    Pace steps[BACKLOG_MOST];
    int count;
    bool clearing; /* every row is catching up */
} Backlog;

/* One tile of a stage. Neither the number of threads nor who takes which tile can change a result:
 * a row's result is the same in any tile, except through OpenBLAS, whose tiles are fixed by shape.
 */
struct Site {
    const Batch *batch;
    Span examples;         /* in STAGE_EXAMPLES; or else the words */
    int part, parts;       /* in STAGE_UPDATE: which share of the parameter's rows */
    float *const *scratch; /* SCRATCH_ROWS rows of this thread's own, as wide as any needs */
    Held *held;            /* when set, an update puts its rows here, and takes no step */
    float scale;           /* what a step multiplies the gradient by */
    const Backlog *backlog;
    uint8_t *taken; /* by row of a table: how many of the backlog's steps it has had */
    const Fft *fft;
    Team *team;
    int spare_cores; /* that a kernel may use through the team, when this tile is the only one */
    int blas_lanes;  /* 0 where OpenBLAS may not be used */
};

extern const KernelTable cpu_kernels_baseline, cpu_kernels_avx2, cpu_kernels_avx512;
