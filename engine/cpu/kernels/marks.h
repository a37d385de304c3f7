/* What is known of each token beside its word, as ones and zeros. */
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

static void positions_forward(const Launch *launch, const Site *site)
{
    for (int e = site->examples.first; e < site->examples.end; e++) {
        const Target *target = &site->batch->target[e];
        Span tokens = rows_of_example(site, EXTENT_TOKENS, e);
        for (int token = tokens.first; token < tokens.end; token++) {
            float *row = launch->out->row[token];
            int position =
                formula_position(token - tokens.first, target->term, target->term_length);
            FOR_FLOATS (i, launch->out->width)
                row[i] = (float)(i == position);
        }
    }
}
