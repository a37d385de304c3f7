/* The CPU's kernel table. This file is compiled once for each instruction set, with ISA naming it;
 * the kernels are included, rather than linked, so that each copy has its own. */
#include "engine/cpu/kernels/attention.h"
#include "engine/cpu/kernels/dropout.h"
#include "engine/cpu/kernels/linear.h"
#include "engine/cpu/kernels/lookup.h"
#include "engine/cpu/kernels/loss.h"
#include "engine/cpu/kernels/spectral.h"

const KernelTable G_PASTE(cpu_kernels_, ISA) = {
    .ops =
        {
            [OP_LOOKUP] = {lookup_forward, NULL, lookup_update},
            [OP_POOL] = {pool_forward, pool_backward, NULL},
            [OP_DROPOUT] = {dropout_forward, dropout_backward, NULL},
            [OP_LINEAR] = {linear_forward, linear_backward, linear_update},
            [OP_SPECTRUM] = {spectrum_forward, NULL, NULL},
            [OP_SPECTRAL] = {spectral_forward, spectral_backward, spectral_update},
            [OP_SCORE] = {score_forward, score_backward, NULL},
            [OP_READ] = {read_forward, read_backward, NULL},
            [OP_LOSS] = {loss_forward, loss_backward, NULL},
        },
    .settle = settle,
};
