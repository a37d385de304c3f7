/* Takes training steps. When to take them, and when to stop, is the caller's business. */
#pragma once

#include "engine/predictor.h"
#include "engine/scores.h"

typedef struct Trainer Trainer;

/* `corpus`, every sample of which has a label, must outlive it. */
Trainer *trainer_new(Model *model, const Corpus *corpus, const Backend *backend, GError **error);
void trainer_free(Trainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trainer, trainer_free)

int trainer_steps_per_epoch(const Trainer *trainer);
int trainer_useful_cores(const Trainer *trainer);

/* Learns from the next batch, and adds to `scores` how the model did on it beforehand. It returns
 * the batch's size. The number of cores changes no result. */
int trainer_step(Trainer *trainer, int cores, Scores *scores);

/* Adds to `scores` how the present weights do on a labelled corpus. */
bool trainer_score(Trainer *trainer, const Corpus *corpus, int cores, Scores *scores,
                   GError **error);

Predictor *trainer_snapshot(const Trainer *trainer, GError **error);
