/* The Sweep view and its panels. */
#pragma once

#include "sessions/figures/board.h"
#include "tui/panels/panels.h"

void panel_sweep(Canvas canvas, Scene *scene);

/* How far the selected sweep is, on one row. False if there is no sweep. */
bool panel_sweep_status(Canvas canvas, const Scene *scene);

void panel_leaderboard(Canvas canvas, Scene *scene, Board *board);
void panel_trial(Canvas canvas, const Scene *scene, const Board *board);

void panel_best_so_far(Canvas canvas, const Scene *scene, const Board *board);
void panel_trial_curves(Canvas canvas, const Board *board);

/* Each setting's importance, and beside it the scores against as many settings as fit. */
void panel_effects(Canvas canvas, const Scene *scene, const Board *board);
