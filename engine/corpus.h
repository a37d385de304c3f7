/* Examples as ids, packed for batching. */
#pragma once

#include "datasets/lexicon.h"

enum { NO_LABEL = -1, CATEGORY_UNKNOWN = 0 };

typedef struct {
    uint32_t first; /* where its ids start in Corpus.words */
    int32_t length;
    int32_t term,
        term_length; /* among those ids; no length means no term. A category's is its anchor */
    int32_t category;
    int32_t label;
    int32_t cut; /* how many of the text's leading words the length cap dropped */
    float fade;  /* for PURPOSE_SALIENCY: how far its words' vectors shrink toward zero, up to 1 */
    bool opposite; /* the aspects of its text have opposite labels */
} Sample;

typedef struct {
    GArray *words;   /* of int32_t */
    GArray *priors;  /* of Priors, beside the words; or empty */
    GArray *samples; /* of Sample */
} Corpus;

Corpus *corpus_new(void);
void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

/* A new corpus with the samples of both. */
Corpus *corpus_join(const Corpus *first, const Corpus *second);

void corpus_clear(Corpus *corpus);

static inline int corpus_size(const Corpus *corpus)
{
    return (int)corpus->samples->len;
}

static inline Sample *corpus_sample(const Corpus *corpus, int index)
{
    return &g_array_index(corpus->samples, Sample, index);
}

static inline int32_t *corpus_words(const Corpus *corpus, const Sample *sample)
{
    return &g_array_index(corpus->words, int32_t, sample->first);
}

/* NULL if the corpus has none. */
static inline Priors *corpus_priors(const Corpus *corpus, const Sample *sample)
{
    return corpus->priors->len ? (Priors *)corpus->priors->data + sample->first : NULL;
}

/* Narrows a sample to `cap` words around its term, or its first `cap`. The term stays whole. */
void sample_cap(Sample *sample, int cap);

/* The samples' lengths, as an array of int, longest first. */
GArray *corpus_lengths(const Corpus *corpus);
