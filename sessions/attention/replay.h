/* Trains a run over again, in memory, to have the weights that it once had. Training is
 * deterministic, so the run itself need keep nothing. One thread at a time may use a replay. */
#pragma once

#include "engine/predictor.h"
#include "sessions/run.h"

typedef struct Replay Replay;

/* On the main thread, as is replay_update(), which tells it what the run has done since. */
Replay *replay_new(Run *run);
void replay_update(Replay *replay, const Run *run);
void replay_free(Replay *replay);

/* Goes on to that epoch, and returns the weights there. */
Predictor *replay_advance(Replay *replay, double epoch, Progress *progress, GError **error);

/* Whether it has passed the run's best epoch with another loss on dev, as it may if the run was
 * trained on a GPU or another kind of CPU. */
bool replay_strayed(const Replay *replay);
