/* The two matrix products behind every op. Both take matrices as pointers to rows, so they read
 * table rows in place and pack nothing. Each output is summed in one order whatever tile it falls
 * in, so a row's result never depends on its neighbours. */
#pragma once

#include "engine/cpu/kernels/simd.h"

typedef const float *const *Rows;
typedef float Quad
    __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float)), may_alias));

/* Register tiles: the accumulators, and their operands, just fit. */
enum {
    DOTS_ROWS = REGISTERS == 32 ? 6 : 3,
    DOTS_COLUMNS = 4,
    DOTS_BLOCK = 32 << 10, /* floats of the right side that stay in L2 */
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

/* Makes a run-time size of 1 to 16 a constant, for which `call` is unrolled into registers. */
// clang-format off
#define CONSTANT_CASE(n, most, call) case n: if ((n) <= (most)) call(n); break;
#define FOUR_CASES(n, most, call)                                                                  \
    CONSTANT_CASE((n) + 1, most, call) CONSTANT_CASE((n) + 2, most, call)                          \
    CONSTANT_CASE((n) + 3, most, call) CONSTANT_CASE((n) + 4, most, call)
#define WITH_CONSTANT(size, most, call)                                                            \
    switch (size) {                                                                                \
        FOUR_CASES(0, most, call) FOUR_CASES(4, most, call)                                        \
        FOUR_CASES(8, most, call) FOUR_CASES(12, most, call)                                       \
    }
// clang-format on

/* ---- dots: out = A B' ---- */

INLINE void dots_tile(int rows, float *const *out, int at, Rows a, Rows b, int columns, int width)
{
    Vec sum[DOTS_ROWS * DOTS_COLUMNS];
    FOR_UNROLLED (int i = 0; i < rows * DOTS_COLUMNS; i++)
        sum[i] = (Vec){0};
    int k = 0;
    do {
        Vec left[DOTS_ROWS];
        FOR_UNROLLED (int i = 0; i < rows; i++)
            left[i] = load(a[i] + k);
        FOR_UNROLLED (int j = 0; j < DOTS_COLUMNS; j++) {
            Vec right = load(b[j] + k);
            FOR_UNROLLED (int i = 0; i < rows; i++)
                sum[i * DOTS_COLUMNS + j] += left[i] * right;
        }
    } while ((k += LANES) < width);
    fold_all(sum, rows * DOTS_COLUMNS);
    FOR_UNROLLED (int i = 0; i < rows; i++) {
        Vec totals = sum[i * DOTS_COLUMNS / LANES];
        int first = i * DOTS_COLUMNS % LANES;
        Quad quad = {totals[first], totals[first + 1], totals[first + 2], totals[first + 3]};
        if (columns == DOTS_COLUMNS)
            *(Quad *)(out[i] + at) = quad;
        else
            FOR_UNROLLED (int j = 0; j < DOTS_COLUMNS - 1; j++)
                if (j < columns)
                    out[i][at + j] = quad[j];
    }
}

INLINE void dots_panel(int rows, float *const *out, int at, Rows a, Rows b, int n, int width)
{
    for (int j = 0; j < n; j += DOTS_COLUMNS) {
        const float *right[DOTS_COLUMNS];
        FOR_UNROLLED (int c = 0; c < DOTS_COLUMNS; c++)
            right[c] = b[MIN(j + c, n - 1)];
        dots_tile(rows, out, at + j, a, right, MIN(n - j, DOTS_COLUMNS), width);
    }
}

/* out[i][at + j] = a[i] . b[j], for i < m and j < n. */
static void dots(float *const *out, int at, Rows a, int m, Rows b, int n, int width)
{
    int most = MAX(DOTS_BLOCK / width / DOTS_COLUMNS, 1) * DOTS_COLUMNS;
    for (int j = 0; j < n; j += most)
        for (int i = 0, rows; i < m; i += rows) {
            rows = even_block(m - i, DOTS_ROWS);
#define PANEL(size) dots_panel(size, out + i, at + j, a + i, b + j, MIN(n - j, most), width)
            WITH_CONSTANT(rows, DOTS_ROWS, PANEL)
#undef PANEL
        }
}

INLINE void dots_add_tile(int rows, float *out, const float *a, const float *b, size_t width)
{
    Vec sum[LANES] = {0};
    const float *end = a + width;
    do {
        FOR_UNROLLED (int i = 0; i < rows; i++)
            sum[i] += load(a) * load(b + i * width);
        b += LANES;
    } while ((a += LANES) < end);
    fold_all(sum, LANES);
    store(out, load(out) + sum[0]);
}

static void dots_add_any(float *out, const float *a, const float *b, int n, size_t width)
{
    for (int j = 0; j < n; j += LANES) {
#define TILE(size) dots_add_tile(size, out + j, a, b + j * width, width)
        WITH_CONSTANT(MIN(n - j, LANES), LANES, TILE)
#undef TILE
    }
}

/* out[j] += a . b[j], for j < n, where the rows b[j] lie end to end. It makes a whole vector of
 * sums at a time, which suits one row against a small matrix. */
INLINE void dots_add(float *out, const float *a, const float *b, int n, size_t width)
{
    if (__builtin_constant_p(n) && n <= LANES)
        dots_add_tile(n, out, a, b, width);
    else
        dots_add_any(out, a, b, n, width);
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
static void mix(float *const *out, int m, Factors c, Rows b, int terms, Span columns, bool add)
{
    for (int at = columns.first, vectors; at < columns.end; at += vectors * LANES) {
        vectors = even_block((columns.end - at) / LANES, MIX_VECTORS);
#define PANEL(size) mix_panel(size, out, m, at, c, b, terms, add)
        WITH_CONSTANT(vectors, MIX_VECTORS, PANEL)
#undef PANEL
    }
}

/* The same for any number of terms. */
static void mix_deep(float *const *out, int m, Factors c, Rows b, int terms, Span columns, bool add)
{
    for (int k = 0; k < terms; k += MIX_DEPTH, c.start += MIX_DEPTH * c.term_step)
        mix(out, m, c, b + k, MIN(terms - k, MIX_DEPTH), columns, add || k > 0);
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
