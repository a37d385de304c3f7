/* Takes training steps. When to take them, and when to stop, is the caller's business. An
 * ensemble's members step together, so to the caller it is one model with one epoch and one score.
 */
#pragma once

#include "engine/predictor.h"
#include "engine/safetensors.h"
#include "engine/scores.h"

typedef struct Trainer Trainer;

/* `train` and `dev`, every sample of which has a label, must outlive it. It fits the temperature on
 * `dev`, which members that refit also learn from. The weights start as those of `origin` (see
 * inherit.h), or if that is NULL at random. */
Trainer *trainer_new(Model *model, const Corpus *train, const Corpus *dev, const Predictor *origin,
                     const Backend *backend, GError **error);
void trainer_free(Trainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trainer, trainer_free)

int trainer_steps_per_epoch(const Trainer *trainer);
int trainer_useful_cores(const Trainer *trainer);

/* Takes `lr`, `l2` and `clip` for the steps to come, in place of the model's. */
void trainer_steer(Trainer *trainer, const Settings *settings);

/* Learns from the next batch, and adds to `scores` how the first member did on it beforehand. It
 * returns the batch's size. The number of cores changes no result.
 *
 * On a GPU it does not wait for the step, and leaves `scores` behind until trainer_catch_up(),
 * which also tells if a step has failed. */
int trainer_step(Trainer *trainer, int cores, Scores *scores);
bool trainer_catch_up(Trainer *trainer, Scores *scores, GError **error);

/* Adds to `scores` how the members that hold dev out now do on a labelled corpus. */
bool trainer_score(Trainer *trainer, const Corpus *corpus, int cores, Scores *scores,
                   GError **error);

/* It answers on the CPU, wherever it was trained. */
Predictor *trainer_snapshot(Trainer *trainer, GError **error);

/* The only way out and in for the trainer's state, which is all that one step leaves to the next.
 * Saving gives an array of Tensor, which the trainer keeps and which holds until its next step:
 *   "step"          U8: the steps taken, as a little-endian 64-bit number
 *   "weights.NAME"  F32 [rows, runs, columns], for each parameter
 *   "moments.NAME"  F32 [rows, 2, runs, columns]: the optimiser's mean and square, if it learns
 *   "average.NAME"  F32, as the weights: their moving average, if the model answers with one
 * Members after the first have the same under model_file_member_name(). */
const GArray *trainer_save(Trainer *trainer, GError **error);
bool trainer_restore(Trainer *trainer, const Safetensors *file, GError **error);
