/* What is chosen in the Sweep view. */
#pragma once

#include "scripting/command.h"
#include "sessions/figures/board.h"

Handler trials_handle_trial, trials_handle_board;

/* The selected sweep's board, up to date; NULL if there is no sweep. The desk owns it. */
Board *trials_board(Desk *desk);

/* In the Sweep view, a typed command that could take a sweep and names nothing means that one. */
void trials_aim(Request *request, const Desk *desk);
