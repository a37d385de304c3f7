/* Runs a predictor forward over texts of any length. One thread at a time may use an Inference; the
 * predictor, which it only reads, must outlive it. */
#pragma once

#include "engine/predictor.h"
#include "engine/program.h"
#include "engine/scores.h"

typedef struct Inference Inference;

Inference *inference_new(const Predictor *predictor, Purpose purpose);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

/* It keeps what it has worked out for each word. Call this when borrowed weights have changed. */
void inference_refresh(Inference *inference);

/* What the members say of one sample, together. It lasts for one call of an Answer. */
typedef struct {
    const Sample *sample;
    int index;                  /* of the sample in the corpus */
    const float *logits;        /* the mean of the members' log-probabilities */
    const float *probabilities; /* their softmax, at the predictor's temperature */
    float loss;

    /* For the other taps: a program for each member, in which the sample is this example. With
     * PURPOSE_SALIENCY, their gradients add up to that of `loss`. */
    Program *const *programs;
    int members, example;
} Reply;

typedef void Answer(const Reply *reply, void *data);

/* Answers every sample, in order. An answer does not depend on the other samples. */
bool inference_run(Inference *inference, const Corpus *corpus, int cores, Answer *answer,
                   void *data, GError **error);

/* The same on one core, with buffers that are no larger than this corpus needs and are not kept. */
bool inference_once(const Predictor *predictor, Purpose purpose, const Corpus *corpus,
                    Answer *answer, void *data, GError **error);

/* An Answer that adds a labelled sample to the Scores at `data`. */
void answer_score(const Reply *reply, void *data);
