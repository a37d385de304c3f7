/* The two matrix products behind every op. Both take matrices as pointers to rows, so they read
 * table rows in place and pack nothing. Each output is summed in one order whatever tile it falls
 * in, so a row's result never depends on its neighbours. */
#pragma once

#include "engine/cpu/kernels/simd.h"

typedef const float *const *Rows;

/* Register tiles: the accumulators, and their operands, just fit. */
enum {
    DOTS_ROWS = REGISTERS == 32 ? 6 : 3,
    DOTS_COLUMNS = 4,
    MIX_ROWS = 6,
    MIX_VECTORS = REGISTERS == 32 ? 4 : 2,
    MIX_DEPTH = 100,        /* rows of the right side whose panel stays in L1 */
    MIX_VECTORS_ALONE = 10, /* a single row needs more chains to hide the latency of each */
};

/* How many of `left` things to take next, so that the blocks come out even and at most `most`. */
INLINE int even_block(int left, int most)
{
    if (left <= most)
        return left;
    int blocks = (left + most - 1) / most;
    return (left + blocks - 1) / blocks;
}

/* Makes a run-time size of 1 to 10 a constant, for which `call` is unrolled into registers. */
// clang-format off
#define CONSTANT_CASE(n, most, call) case n: if ((n) <= (most)) call(n); break;
#define WITH_CONSTANT(size, most, call)                                                            \
    switch (size) {                                                                                \
        CONSTANT_CASE(1, most, call) CONSTANT_CASE(2, most, call) CONSTANT_CASE(3, most, call)     \
        CONSTANT_CASE(4, most, call) CONSTANT_CASE(5, most, call) CONSTANT_CASE(6, most, call)     \
        CONSTANT_CASE(7, most, call) CONSTANT_CASE(8, most, call) CONSTANT_CASE(9, most, call)     \
        CONSTANT_CASE(10, most, call)                                                              \
    }
// clang-format on

/* ---- dots: out = A B' ---- */

/* Folding pairs of vectors halves the whole array, until float n is the total of vector n. */
INLINE void fold_all(Vec *sum, int vectors)
{
    FOR_UNROLLED (int lanes = 1; lanes < LANES; lanes *= 2) {
        int count = (vectors + lanes - 1) / lanes;
        FOR_UNROLLED (int i = 0; i < count; i += 2)
            sum[i / 2] = fold(sum[i], sum[MIN(i + 1, count - 1)]);
    }
}

INLINE void dots_tile(int rows, float *const *out, int at, Rows a, Rows b, int columns, int width)
{
    Vec sum[DOTS_ROWS * DOTS_COLUMNS];
    FOR_UNROLLED (int i = 0; i < rows * DOTS_COLUMNS; i++)
        sum[i] = (Vec){0};
    for (int k = 0; k < width; k += LANES) {
        Vec left[DOTS_ROWS];
        FOR_UNROLLED (int i = 0; i < rows; i++)
            left[i] = load(a[i] + k);
        FOR_UNROLLED (int j = 0; j < DOTS_COLUMNS; j++) {
            Vec right = load(b[j] + k);
            FOR_UNROLLED (int i = 0; i < rows; i++)
                sum[i * DOTS_COLUMNS + j] += left[i] * right;
        }
    }
    fold_all(sum, rows * DOTS_COLUMNS);
    float totals[DOTS_ROWS * DOTS_COLUMNS + LANES] __attribute__((aligned(sizeof(Vec))));
    FOR_UNROLLED (int i = 0; i < rows * DOTS_COLUMNS; i += LANES)
        store(totals + i, sum[i / LANES]);
    FOR_UNROLLED (int i = 0; i < rows; i++) {
        if (columns == DOTS_COLUMNS)
            memcpy(out[i] + at, totals + i * DOTS_COLUMNS, DOTS_COLUMNS * sizeof(float));
        else
            for (int j = 0; j < columns; j++)
                out[i][at + j] = totals[i * DOTS_COLUMNS + j];
    }
}

/* out[i][at + j] = a[i] . b[j], for i < m and j < n. */
static void dots(float *const *out, int at, Rows a, int m, Rows b, int n, int width)
{
    for (int j = 0; j < n; j += DOTS_COLUMNS) {
        const float *right[DOTS_COLUMNS];
        for (int c = 0; c < DOTS_COLUMNS; c++)
            right[c] = b[MIN(j + c, n - 1)];
        int columns = MIN(n - j, DOTS_COLUMNS);
        for (int i = 0, rows; i < m; i += rows) {
            rows = even_block(m - i, DOTS_ROWS);
#define TILE(size) dots_tile(size, out + i, at + j, a + i, right, columns, width)
            WITH_CONSTANT(rows, DOTS_ROWS, TILE)
#undef TILE
        }
    }
}

/* out[j] += a . b[j], for j < n, on a padded row. It makes a whole vector of sums at a time, which
 * suits one row against a small matrix. */
static void dots_add(float *out, const float *a, Rows b, int n, int width)
{
    for (int j = 0; j < n; j += LANES) {
        Vec sum[LANES];
        FOR_UNROLLED (int i = 0; i < LANES; i++) {
            sum[i] = (Vec){0};
            for (int k = 0; j + i < n && k < width; k += LANES)
                sum[i] += load(a + k) * load(b[j + i] + k);
        }
        fold_all(sum, LANES);
        store(out + j, load(out + j) + sum[0]);
    }
}

/* ---- mix: out = C B ---- */

/* C[i][k] is start[i * row_step + k * term_step]. */
typedef struct {
    const float *start;
    ptrdiff_t row_step, term_step;
} Factors;

INLINE void mix_tile(int rows, int vectors, float *const *out, int at, Factors c, Rows b, int terms,
                     bool add)
{
    Vec sum[MIX_ROWS][MIX_VECTORS_ALONE];
    FOR_UNROLLED (int i = 0; i < rows; i++)
        FOR_UNROLLED (int v = 0; v < vectors; v++)
            sum[i][v] = add ? load(out[i] + at + v * LANES) : (Vec){0};
    for (int k = 0; k < terms; k++) {
        Vec right[MIX_VECTORS_ALONE];
        FOR_UNROLLED (int v = 0; v < vectors; v++)
            right[v] = load(b[k] + at + v * LANES);
        FOR_UNROLLED (int i = 0; i < rows; i++) {
            float factor = c.start[i * c.row_step + k * c.term_step];
            FOR_UNROLLED (int v = 0; v < vectors; v++)
                sum[i][v] += factor * right[v];
        }
    }
    FOR_UNROLLED (int i = 0; i < rows; i++)
        FOR_UNROLLED (int v = 0; v < vectors; v++)
            store(out[i] + at + v * LANES, sum[i][v]);
}

/* `vectors` columns of vectors, down all m rows. */
INLINE void mix_panel(int vectors, float *const *out, int m, int at, Factors c, Rows b, int terms,
                      bool add)
{
    for (int i = 0, rows; i < m; i += rows, c.start += rows * c.row_step) {
        rows = even_block(m - i, MIX_ROWS);
#define TILE(size) mix_tile(size, vectors, out + i, at, c, b, terms, add)
        WITH_CONSTANT(rows, MIX_ROWS, TILE)
#undef TILE
    }
}

/* out[i] = the sum over k < terms of C[i][k] b[k], for i < m; with `add`, on top of out[i]. */
static void mix(float *const *out, int m, Factors c, Rows b, int terms, int width, bool add)
{
    for (int at = 0, vectors; at < width; at += vectors * LANES) {
        vectors = even_block((width - at) / LANES, MIX_VECTORS);
#define PANEL(size) mix_panel(size, out, m, at, c, b, terms, add)
        WITH_CONSTANT(vectors, MIX_VECTORS, PANEL)
#undef PANEL
    }
}

/* The same for any number of terms. */
static void mix_deep(float *const *out, int m, Factors c, Rows b, int terms, int width, bool add)
{
    for (int k = 0; k < terms; k += MIX_DEPTH, c.start += MIX_DEPTH * c.term_step)
        mix(out, m, c, b + k, MIN(terms - k, MIX_DEPTH), width, add || k > 0);
}

/* The same for one row, whose factors are `step` apart. */
static void mix_one(float *out, const float *factors, int step, Rows b, int terms, int width,
                    bool add)
{
    for (int at = 0, vectors; at < width; at += vectors * LANES) {
        vectors = even_block((width - at) / LANES, MIX_VECTORS_ALONE);
#define TILE(size) mix_tile(1, size, &out, at, (Factors){factors, 0, step}, b, terms, add)
        WITH_CONSTANT(vectors, MIX_VECTORS_ALONE, TILE)
#undef TILE
    }
}
