/* What every back end's kernels must agree on: the names of each op's inputs and by-products, and
 * the order in which a recurrence reads. It compiles as C and as CUDA. */
#pragma once

#include "engine/formulas.h"
#include "engine/tape.h"

/* Indices into Op.in. */
enum { ADD_X, ADD_SHIFT };
enum { LINEAR_X, LINEAR_WEIGHTS, LINEAR_BIAS };
enum { SPECTRAL_A, SPECTRAL_H1, SPECTRAL_H2, SPECTRAL_FILTERS };
enum { SCORE_MEMORIES, SCORE_QUERY };
enum { READ_SCORES, READ_CONTENTS, READ_CARRIED, READ_SHIFT, READ_MIX };
enum { LSTM_INPUT, LSTM_WEIGHTS, LSTM_SHIFT };
enum { BLOCK_INPUT, BLOCK_HIDDEN, BLOCK_PEEP, BLOCK_PEEP_OUT, BLOCK_PARTS }; /* for each NodeKind */

/* Indices into Op.kept. */
enum { READ_WEIGHTS, READ_SQUASHED };
enum { LSTM_GATES, LSTM_C, LSTM_DC, LSTM_PREVIOUS };
enum { LATTICE_GATES, LATTICE_C, LATTICE_DC, LATTICE_DGATES, LATTICE_TRUST };

/* The rows that a reading visits: `first`, then every `step` on, `length` in all. */
typedef struct {
    int first, step, length;
} Walk;

FORMULA bool reading_is_backward(int reading)
{
    return reading == READING_BACK_TO_TERM || reading == READING_BACK;
}

/* Over an example's rows, from `first` to before `end`. */
FORMULA Walk walk_over(int reading, int first, int end, int term, int term_length)
{
    Walk walk = {first, 1, reading == READING_TO_TERM ? term + term_length : end - first};
    Walk back = {end - 1, -1, end - first - (reading == READING_BACK_TO_TERM ? term : 0)};
    return reading_is_backward(reading) ? back : walk;
}

FORMULA int walk_at(Walk walk, int time)
{
    return walk.first + time * walk.step;
}
