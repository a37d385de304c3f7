/* What the lexicon says at each token, as numbers. */
#pragma once

#include "engine/cpu/kernels/simd.h"

static void priors_forward(const Launch *launch, const Site *site)
{
    Span tokens = rows_of(site, EXTENT_TOKENS, site->examples);
    for (int token = tokens.first; token < tokens.end; token++) {
        float *row = launch->out->row[token];
        uint32_t marks = site->batch->priors[token];
        FOR_FLOATS (i, launch->out->width)
            row[i] = (float)(marks >> i & 1);
    }
}
