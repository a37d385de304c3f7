/* The graph that DAG-LSTM walks (Zhu, Sobhani and Guo, 2016, Figure 1): a chain of words, and for
 * each n-gram that a lexicon knows, a prior path that leaves before it and merges back at its end.
 */
#pragma once

#include "engine/corpus.h"
#include "engine/settings.h"
#include "engine/tape.h"

enum { NO_ROW = -1, NODES_PER_TOKEN = 1 + 2 * LONGEST_NGRAM };

typedef struct {
    int32_t
        child[2];  /* rows of earlier nodes, or NO_ROW; a merge's are the chain, then the prior */
    int32_t token; /* the row of the word at which it stands */
    uint8_t kind;
    uint8_t length; /* for a prior and its merge: the n-gram's words, and what is known of it */
    Prior prior;
} Node;

static inline float prior_manual(Prior prior)
{
    return prior.manual ? 0.5F * (float)(prior.manual - 3) : 0;
}

/* Fills a prior node's PRIOR_FEATURES, which are zero beforehand. A merge has only the first. */
static inline void prior_features(Prior prior, float *features)
{
    features[prior.bin] = 1;
    features[0] = 1;
    features[1 + PMI_BINS] = prior_manual(prior);
}

/* Clears those of a text's priors that the settings give no path. */
void lattice_choose_paths(Priors *priors, int count, const Settings *settings);

/* Writes a sample's nodes from row `first` on, children before parents, and returns the next row.
 */
int lattice_build(Node *nodes, int first, int first_token, const Corpus *corpus,
                  const Sample *sample);
