/* The numbers of a tape's parameters. The tape must outlive them. */
#pragma once

#include "datasets/vocabulary.h"
#include "engine/arena.h"
#include "engine/backend.h"

typedef struct {
    const Tape *tape;
    const Backend *backend;
    float ***rows; /* by Value: a parameter's padded rows, which are contiguous; else NULL */
    Arena arena;
    char *remote; /* a remote back end's twin of the arena, which is what its kernels use */
} Weights;

/* All zero. */
Weights *weights_new(const Tape *tape, const Backend *backend, GError **error);
Weights *weights_copy(const Weights *weights, const Backend *backend, GError **error);
void weights_free(Weights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weights, weights_free)

/* Makes a remote back end's numbers those in `rows`, or the reverse. No step may be under way. */
bool weights_move(Weights *weights, Direction direction, GError **error);

/* Where a parameter's first row is in the twin. */
float *weights_remote(const Weights *weights, Value parameter);

/* Draws each parameter's starting values. `vocabulary` may be NULL. */
void weights_initialise(Weights *weights, const Vocabulary *vocabulary, uint32_t seed);

/* How many numbers training can change. */
int64_t weights_trainable(const Tape *tape);

/* For work outside the kernels. */
float rows_dot(const float *a, const float *b, int count);
