/* Signals as bytes on a pipe, since any thread may be the one that gets them. */
#pragma once

/* Catches each signal in the list, which ends with 0, unless it is being ignored, as under nohup.
 * Returns the descriptor to poll. */
int signals_catch(const int *numbers);

/* The next signal that has arrived, or 0. */
int signals_take(void);
