/* The scalar formulas that every back end compiles. None branches or calls libm beyond sqrtf, so a
 * loop over any of them vectorises, and each passes a NaN through. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define FORMULA static __host__ __device__ __forceinline__
#else
#define FORMULA static inline __attribute__((always_inline))
#endif

/* e^x = power * (1 + rest), where power is the nearest power of two. */
FORMULA float formula_exp_parts(float x, float *power)
{
    const float rounder = 0x1.8p23F; /* adding it leaves the nearest integer in the low bits */
    x = x < -87.0F ? -87.0F : x;
    x = x > 88.0F ? 88.0F : x;
    float rounded = x * 1.442695041F + rounder;
    float n = rounded - rounder;
    float r = x - n * 0.693359375F + n * 2.12194440e-4F; /* ln 2 in two parts (Cody and Waite) */
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits + 127) << 23;
    memcpy(power, &bits, sizeof bits);
    float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)));
    return r + r * r * (0.5F + r * (1.0F / 6 + r * tail));
}

FORMULA float formula_exp(float x)
{
    float power;
    float rest = formula_exp_parts(x, &power);
    return power * rest + power;
}

/* By way of e^2x - 1, which keeps its precision near zero. */
FORMULA float formula_tanh(float x)
{
    float power;
    float rest = formula_exp_parts(2 * x, &power);
    float above_one = power * rest + (power - 1);
    return above_one / (above_one + 2);
}

FORMULA float formula_sigmoid(float x)
{
    return 1 / (1 + formula_exp(-x));
}

/* Derivatives, from the functions' values. */
FORMULA float formula_sigmoid_slope(float y)
{
    return y * (1 - y);
}

FORMULA float formula_tanh_slope(float y)
{
    return 1 - y * y;
}

/* How many words lie between position `at` and the term, counting its neighbours as 1. */
FORMULA int formula_distance(int at, int term, int term_length)
{
    int before = term - at;
    int after = at - (term + term_length - 1);
    int away = before > after ? before : after;
    return away > 0 ? away : 0;
}

enum { POSITIONS = 15 };

/* Which of the POSITIONS `at` is in, or -1 if there is no term. The term is the middle one, and on
 * each side lie distances of 1, 2, 3, 4 to 5, 6 to 8, 9 to 13, and more. */
FORMULA int formula_position(int at, int term, int term_length)
{
    int away = formula_distance(at, term, term_length);
    int band = away < 4 ? away : 4 + (away > 5) + (away > 8) + (away > 13);
    return term_length == 0 ? -1 : POSITIONS / 2 + (at < term ? -band : band);
}

/* How many times its gradient g to add to a word vector x, to make the loss rise (after Miyato, Dai
 * and Goodfellow, 2017). The arguments are x.x and g.g, where g is of the batch's mean loss. The
 * word moves by less than the share `most` of its length, and the further the more it matters. */
FORMULA float formula_attack(float xx, float gg, int examples, float most)
{
    float half = 0.5F * (float)examples;
    return most * xx * half / sqrtf(1 + xx * gg * half * half);
}

/* The likeliest label; the first of equals. */
FORMULA int likeliest(const float *probabilities, int labels)
{
    int best = 0;
    for (int k = 1; k < labels; k++)
        best = probabilities[k] > probabilities[best] ? k : best;
    return best;
}

typedef enum { OPTIMIZER_ADAM, OPTIMIZER_ADAGRAD, OPTIMIZER_SGD } Optimizer;

#define ADAM_BETA1 0.9F
#define ADAM_BETA2 0.999F

/* One Adam step (Kingma and Ba, 2015). `rate` has both bias corrections folded in. */
FORMULA float formula_adam(float weight, float gradient, float *mean, float *square, float rate)
{
    *mean = ADAM_BETA1 * *mean + (1 - ADAM_BETA1) * gradient;
    *square = ADAM_BETA2 * *square + (1 - ADAM_BETA2) * gradient * gradient;
    return weight - rate * *mean / (sqrtf(*square) + 1e-8F);
}

/* One AdaGrad step (Duchi, Hazan and Singer, 2011). The sum of squares starts from 0.1: from zero,
 * a word's first step would be the whole rate in every number, which wrecks a pretrained vector. */
FORMULA float formula_adagrad(float weight, float gradient, float *square, float rate)
{
    *square += gradient * gradient;
    return weight - rate * gradient / sqrtf(*square + 0.1F);
}

/* What clipping multiplies every gradient by, given the sum of their squares. */
FORMULA float formula_clip(float squares, float most)
{
    return squares > most * most ? most / sqrtf(squares) : 1;
}

/* Randomness is a hash, so it depends on no order of evaluation. The mixer is Chris Wellons's
 * lowbias32. */
FORMULA uint32_t random_mix(uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/* The key of stream `part` within `key`: a step within a seed, an op within a step. */
FORMULA uint32_t random_key(uint32_t key, uint32_t part)
{
    return random_mix(random_mix(key + 0x9e3779b9U) + part);
}

/* Element `index` of a stream, in [0, 1). */
FORMULA float random_unit(uint32_t key, uint32_t index)
{
    return (float)(int32_t)(random_mix(key + index * 0x9e3779b9U) >> 8) * 0x1p-24F;
}

/* A key as a whole number in [0, count). */
FORMULA int random_below(uint32_t key, int count)
{
    return (int)((uint64_t)key * (uint32_t)count >> 32);
}

/* What dropout multiplies an element by. */
FORMULA float formula_dropout(uint32_t key, uint32_t index, float rate)
{
    return random_unit(key, index) < rate ? 0 : 1 / (1 - rate);
}
