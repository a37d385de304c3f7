/* The parts of the Attention view that stand without it. */
#pragma once

#include "sessions/attention.h"
#include "tui/panels/panels.h"

/* The heat figure alone, in the roomiest style that fits. Returns the rows that it needs. `targets`
 * may be NULL. */
int panel_attention_bare(Canvas canvas, const Attention *attention, Targets *targets);

/* The dev score through training, and the moment that is shown. A second row takes any caveat. */
void panel_timeline(Canvas canvas, const Attention *attention, Targets *targets);
