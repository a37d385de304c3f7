/* The kernel that does most of a step. No example needs another, so a block takes one through a
 * whole list of chores, with a barrier where a launch would be: all hops, forward and back. */
#pragma once

#include "engine/cuda/kernels/attention.cuh"
#include "engine/cuda/kernels/lattice.cuh"
#include "engine/cuda/kernels/linear.cuh"
#include "engine/cuda/kernels/lstm.cuh"
#include "engine/cuda/kernels/spectral.cuh"

DEVICE void perform(const Place &place, const Chore &chore)
{
    switch (chore.routine) {
    case ROUTINE_LOOKUP: return lookup(place, chore);
    case ROUTINE_PRIORS: return priors(place, chore);
    case ROUTINE_POSITIONS: return positions(place, chore);
    case ROUTINE_SPREAD: return spread(place, chore);
    case ROUTINE_SPREAD_BACK: return spread_back(place, chore);
    case ROUTINE_POOL: return pool(place, chore);
    case ROUTINE_POOL_BACK: return pool_back(place, chore);
    case ROUTINE_DROPOUT: return drop(place, chore, chore.out.value, chore.in[0].value, false);
    case ROUTINE_DROPOUT_BACK:
        return drop(place, chore, chore.in[0].gradient, chore.out.gradient, chore.add[0]);
    case ROUTINE_ADD: return add(place, chore);
    case ROUTINE_ADD_BACK: return add_back(place, chore);
    case ROUTINE_LAST: return last(place, chore);
    case ROUTINE_LAST_BACK: return last_back(place, chore);
    case ROUTINE_LINEAR: return linear(place, chore);
    case ROUTINE_LINEAR_BACK: return linear_back(place, chore);
    case ROUTINE_SPECTRAL: return spectral(place, chore);
    case ROUTINE_SPECTRAL_BACK: return spectral_back(place, chore);
    case ROUTINE_SCORE: return score(place, chore);
    case ROUTINE_SCORE_BACK: return score_back(place, chore);
    case ROUTINE_READ: return read(place, chore);
    case ROUTINE_READ_BACK: return read_back(place, chore);
    case ROUTINE_SETTLE: return settle(place, chore);
    case ROUTINE_LSTM_BACK_END: return lstm_back_end(place, chore);
    case ROUTINE_LATTICE: return lattice(place, chore);
    case ROUTINE_LATTICE_BACK: return lattice_back(place, chore);
    case ROUTINE_LOSS: return loss(place, chore);
    case ROUTINE_LOSS_BACK: return loss_back(place, chore);
    }
}

/* A block copies a struct into shared memory a word to a thread, in two halves, so that it can get
 * on with something else while the words arrive. */
template <class T> DEVICE uint32_t word_of(const T *from)
{
    static_assert(sizeof(T) <= 4 * EXAMPLE_THREADS, "a struct must have a thread for each word");
    uint32_t word = 0;
    if (threadIdx.x < sizeof(T) / 4)
        word = ((const uint32_t *)from)[threadIdx.x];
    return word;
}

template <class T> DEVICE void place_word(T *to, uint32_t word)
{
    if (threadIdx.x < sizeof(T) / 4)
        ((uint32_t *)to)[threadIdx.x] = word;
}

KERNEL(routines_kernel, EXAMPLE_THREADS, 2)
{
    __shared__ Step step;
    __shared__ Text text;
    __shared__ Chore chore;
    const Step *whole = call.context.step;
    uint32_t coming = word_of(call.chores);
    place_word(&step, word_of(whole));
    if (blockIdx.x == 0 && threadIdx.x == 0) /* which the fetch's blocks cannot do for each other */
        *call.context.slot = whole->next;
    for (int index = blockIdx.x; index < whole->rows[call.over]; index += gridDim.x) {
        if (call.over == EXTENT_EXAMPLES) {
            place_word(&text, word_of(texts_of(whole) + index));
        } else if (threadIdx.x == 0) {
            text.first[call.over] = index;
            text.end[call.over] = index + 1;
        }
        for (int i = 1; i <= call.chore_count; i++) {
            place_word(&chore, coming);
            __syncthreads();
            coming = word_of(call.chores + (i < call.chore_count ? i : 0));
            perform({call.context, step, text, index}, chore);
            __syncthreads();
        }
    }
}
