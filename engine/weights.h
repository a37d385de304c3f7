/* The numbers of a tape's parameters, in back-end memory. The tape must outlive them. */
#pragma once

#include "datasets/vocabulary.h"
#include "engine/arena.h"
#include "engine/backend.h"

typedef struct {
    const Tape *tape;
    const Backend *backend;
    float ***rows; /* by Value: a parameter's padded rows, which are contiguous; else NULL */
    Arena arena;
} Weights;

/* All zero. */
Weights *weights_new(const Tape *tape, const Backend *backend, GError **error);
Weights *weights_copy(const Weights *weights, GError **error);
void weights_free(Weights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weights, weights_free)

/* Draws each parameter's starting values. `vocabulary` may be NULL. */
void weights_initialise(Weights *weights, const Vocabulary *vocabulary, uint32_t seed);

/* How many numbers training can change. */
int64_t weights_trainable(const Tape *tape);
