/* All that a run needs to go on, in one file, so that one rename replaces it whole. It is a model
 * file (see model_file.h) of the best weights so far, and can be read as one. Format 1 adds:
 *
 *   metadata  "checkpoint"  1
 *             "place"       JSON: whatever the caller needs beside the trainer
 *   tensors   the trainer's state; see trainer_save() */
#pragma once

#include "engine/safetensors.h"
#include "engine/trainer.h"

bool checkpoint_write(Outlet out, Trainer *trainer, const Predictor *best, json_t *place,
                      GError **error);

typedef struct {
    Safetensors *file;
    json_t *place;
} Checkpoint;

Checkpoint *checkpoint_open(const char *path, GError **error);
void checkpoint_close(Checkpoint *checkpoint);

/* Restores a trainer of `model`, and returns the best weights. */
Predictor *checkpoint_restore(const Checkpoint *checkpoint, Trainer *trainer, Model *model,
                              GError **error);
