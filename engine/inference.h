/* Runs a model forward over texts of any length. One thread at a time may use an Inference; the
 * model and the weights, which it only reads, must outlive it. */
#pragma once

#include "engine/program.h"
#include "engine/scores.h"

typedef struct Inference Inference;

Inference *inference_new(const Model *model, const Weights *weights, Purpose purpose);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

/* Called for sample `index` of the corpus, whose taps are in row `example` of the program. */
typedef void Answer(const Program *program, int example, int index, void *data);

/* Answers every sample, in order. An answer does not depend on the other samples. */
bool inference_run(Inference *inference, const Corpus *corpus, int cores, Answer *answer,
                   void *data, GError **error);

/* The same on one core, with buffers that are no larger than this corpus needs and are not kept. */
bool inference_once(const Model *model, const Weights *weights, Purpose purpose,
                    const Corpus *corpus, Answer *answer, void *data, GError **error);

/* An Answer that adds a labelled sample to the Scores at `data`. */
void answer_score(const Program *program, int example, int index, void *data);
