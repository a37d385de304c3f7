/* One vector type, as wide as the instruction set being compiled for, and whole-row helpers. Rows
 * are aligned and padded to ROW_ALIGN floats, so no kernel has a tail. */
#pragma once

#include "engine/cpu/site.h"
#include "engine/ops.h"

#if defined(__AVX512F__)
enum { LANES = 16, REGISTERS = 32 };
#define EACH_LANE(f)                                                                               \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#elif defined(__AVX2__)
enum { LANES = 8, REGISTERS = 16 };
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
enum { LANES = 4, REGISTERS = 16 };
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#endif

typedef float Vec __attribute__((vector_size(LANES * sizeof(float)), may_alias));
typedef int32_t VecIndex __attribute__((vector_size(LANES * sizeof(float))));

#define INLINE static inline __attribute__((always_inline))

/* A loop of constant length, unrolled so that the arrays it indexes live in registers. */
#define FOR_UNROLLED(...) _Pragma("GCC unroll 32") for (__VA_ARGS__)

/* A loop over a padded row that the compiler turns into whole vectors. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here
#define FOR_FLOATS(i, width) _Pragma("omp simd") for (int i = 0; i < ((width) & -ROW_ALIGN); i++)

/* Lane i of the result is lane f(i) of a and b laid end to end. */
#ifdef __clang__
#define SHUFFLE(a, b, f) __builtin_shufflevector(a, b, EACH_LANE(f))
#else
#define SHUFFLE(a, b, f) __builtin_shuffle(a, b, (VecIndex){EACH_LANE(f)})
#endif

/* A quad is four lanes. Shuffles within quads, or of whole quads, are the cheap ones. */
#define EVEN_LANE(i) ((i) / 4 * 4 + (i) % 2 * 2 + (i) / 2 % 2 * LANES)
#define ODD_LANE(i) (EVEN_LANE(i) + 1)
#define EVEN_QUAD(i) ((i) / 4 * 8 + (i) % 4)
#define ODD_QUAD(i) (EVEN_QUAD(i) + 4)
#define PAIRED_LANE(i) ((i) ^ 1)

INLINE Vec load(const float *from)
{
    return *(const Vec *)from;
}

INLINE void store(float *to, Vec value)
{
    *(Vec *)to = value;
}

/* In each quad, the sums of neighbouring lanes: a's, then b's. Or the same of whole quads. */
INLINE Vec fold(Vec a, Vec b, bool quads)
{
    return quads ? SHUFFLE(a, b, EVEN_QUAD) + SHUFFLE(a, b, ODD_QUAD)
                 : SHUFFLE(a, b, EVEN_LANE) + SHUFFLE(a, b, ODD_LANE);
}

INLINE void fold_pairs(Vec *sum, int vectors, bool quads)
{
    FOR_UNROLLED (int i = 0; i < vectors; i += 2)
        sum[i / 2] = fold(sum[i], sum[MIN(i + 1, vectors - 1)], quads);
}

/* Halves the array again and again, until float n is the total of vector n. As one loop, GCC would
 * unroll it too late to keep the array in registers. */
INLINE void fold_all(Vec *sum, int vectors)
{
    fold_pairs(sum, vectors, false);
    fold_pairs(sum, (vectors + 1) / 2, false);
    if (LANES > 4)
        fold_pairs(sum, (vectors + 3) / 4, true);
    if (LANES > 8)
        fold_pairs(sum, (vectors + 7) / 8, true);
}

INLINE float lanes_sum(Vec v)
{
    fold_all(&v, 1);
    return v[0];
}

INLINE float row_sum(const float *row, int width)
{
    Vec sum = {0};
    for (int i = 0; i < width; i += LANES)
        sum += load(row + i);
    return lanes_sum(sum);
}

INLINE Vec larger(Vec a, Vec b)
{
    VecIndex first = a > b;
    return (Vec)(((VecIndex)a & first) | ((VecIndex)b & ~first));
}

INLINE float row_max(const float *row, int width)
{
    Vec top = load(row);
    for (int i = LANES; i < width; i += LANES)
        top = larger(top, load(row + i));
    FOR_UNROLLED (int quads = LANES / 4; quads > 1; quads /= 2)
        top = larger(SHUFFLE(top, top, EVEN_QUAD), SHUFFLE(top, top, ODD_QUAD));
    FOR_UNROLLED (int lanes = 4; lanes > 1; lanes /= 2)
        top = larger(SHUFFLE(top, top, EVEN_LANE), SHUFFLE(top, top, ODD_LANE));
    return top[0];
}

INLINE float row_dot(const float *a, const float *b, int width)
{
    Vec sum = {0};
    for (int i = 0; i < width; i += LANES)
        sum += load(a + i) * load(b + i);
    return lanes_sum(sum);
}

/* to = scale * from, or with `add`, to += scale * from. */
INLINE void row_put(float *to, const float *from, float scale, int width, bool add)
{
    if (add)
        for (int i = 0; i < width; i += LANES)
            store(to + i, load(to + i) + scale * load(from + i));
    else
        for (int i = 0; i < width; i += LANES)
            store(to + i, scale * load(from + i));
}

INLINE void row_clear(float *row, int width)
{
    for (int i = 0; i < width; i += LANES)
        store(row + i, (Vec){0});
}

/* The rows that some examples have in an extent. */
INLINE Span rows_of(const Site *site, Extent extent, Span examples)
{
    const int32_t *first = site->batch->extent[extent].first;
    return (Span){first[examples.first], first[examples.end]};
}

INLINE Span rows_of_example(const Site *site, Extent extent, int example)
{
    return rows_of(site, extent, (Span){example, example + 1});
}

/* Those of some rows that an op has to work out, if its option is a Words. */
INLINE Span rows_wanted(const Site *site, const Op *op, Span rows)
{
    const Kinds *kinds = &site->batch->kinds;
    if (op->option == WORDS_CHAINED)
        rows.end = CLAMP(kinds->chained, rows.first, rows.end);
    if (op->option == WORDS_FORKED)
        rows.first = CLAMP(kinds->first_forked, rows.first, rows.end);
    return rows;
}
