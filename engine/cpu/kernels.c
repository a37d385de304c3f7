/* The CPU's kernel table. This file is compiled once for each instruction set, with ISA naming it;
 * the kernels are included, rather than linked, so that each copy has its own. */
#include "engine/cpu/kernels/add.h"
#include "engine/cpu/kernels/attention.h"
#include "engine/cpu/kernels/dropout.h"
#include "engine/cpu/kernels/lattice.h"
#include "engine/cpu/kernels/linear.h"
#include "engine/cpu/kernels/lookup.h"
#include "engine/cpu/kernels/loss.h"
#include "engine/cpu/kernels/lstm.h"
#include "engine/cpu/kernels/marks.h"
#include "engine/cpu/kernels/spectral.h"

const KernelTable G_PASTE(cpu_kernels_, ISA) = {
    .ops =
        {
            [OP_LOOKUP] = {lookup_forward, NULL, lookup_update},
            [OP_PRIORS] = {priors_forward, NULL, NULL},
            [OP_POSITIONS] = {positions_forward, NULL, NULL},
            [OP_POOL] = {pool_forward, pool_backward, NULL},
            [OP_DROPOUT] = {dropout_forward, dropout_backward, NULL},
            [OP_LINEAR] = {linear_forward, linear_backward, linear_update},
            [OP_SPECTRUM] = {spectrum_forward, NULL, NULL},
            [OP_SPECTRAL] = {spectral_forward, spectral_backward, spectral_update},
            [OP_SCORE] = {score_forward, score_backward, NULL},
            [OP_READ] = {read_forward, read_backward, NULL},
            [OP_SPREAD] = {spread_forward, spread_backward, NULL},
            [OP_ADD] = {add_forward, add_backward, NULL},
            [OP_LSTM] = {lstm_forward, lstm_backward, lstm_update},
            [OP_LATTICE] = {lattice_forward, lattice_backward, lattice_update},
            [OP_LAST] = {last_forward, last_backward, NULL},
            [OP_LOSS] = {loss_forward, loss_backward, NULL},
        },
    .settle = settle,
    .release = step_held,
    .catch_up = lookup_catch_up,
    .fade = lookup_faded,
};
