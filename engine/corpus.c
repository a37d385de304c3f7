#include "engine/corpus.h"

Corpus *corpus_new(void)
{
    Corpus *corpus = g_new(Corpus, 1);
    corpus->words = g_array_sized_new(FALSE, FALSE, sizeof(int32_t), 256);
    corpus->priors = g_array_new(FALSE, FALSE, sizeof(Priors));
    corpus->samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    return corpus;
}

void corpus_free(Corpus *corpus)
{
    g_array_unref(corpus->words);
    g_array_unref(corpus->priors);
    g_array_unref(corpus->samples);
    g_free(corpus);
}

static void append(Corpus *to, const Corpus *from)
{
    for (int i = 0; i < corpus_size(from); i++) {
        Sample sample = *corpus_sample(from, i);
        sample.first += to->words->len;
        g_array_append_val(to->samples, sample);
    }
    g_array_append_vals(to->words, from->words->data, from->words->len);
    g_array_append_vals(to->priors, from->priors->data, from->priors->len);
}

Corpus *corpus_join(const Corpus *first, const Corpus *second)
{
    Corpus *both = corpus_new();
    append(both, first);
    append(both, second);
    return both;
}

void corpus_clear(Corpus *corpus)
{
    g_array_set_size(corpus->words, 0);
    g_array_set_size(corpus->priors, 0);
    g_array_set_size(corpus->samples, 0);
}

void sample_cap(Sample *sample, int cap)
{
    cap = MAX(cap, sample->term_length);
    if (sample->length <= cap)
        return;
    int centred = sample->term - (cap - sample->term_length) / 2;
    int cut = CLAMP(centred, 0, sample->length - cap);
    sample->first += cut;
    sample->term -= cut;
    sample->cut += cut;
    sample->length = cap;
}

static int longer_first(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

GArray *corpus_lengths(const Corpus *corpus)
{
    GArray *lengths = g_array_sized_new(FALSE, FALSE, sizeof(int), corpus->samples->len);
    for (int i = 0; i < corpus_size(corpus); i++)
        g_array_append_val(lengths, corpus_sample(corpus, i)->length);
    g_array_sort(lengths, longer_first);
    return lengths;
}
