/* The `device` setting: which back end does a piece of work. */
#pragma once

#include "engine/predictor.h"

/* The back end for training `model` on `corpus`. Only DEVICE_CUDA can fail. DEVICE_AUTO takes the
 * GPU if the run is long enough to repay starting it, and its first steps there match the CPU's. */
const Backend *device_for_training(Device device, Model *model, const Corpus *corpus,
                                   GError **error);

/* A new reference to a predictor that answers on that device, for inference.h alone. DEVICE_AUTO is
 * the CPU, because reading and splitting a text costs about as much as answering it. */
Predictor *device_predictor(Device device, const Predictor *predictor, GError **error);
