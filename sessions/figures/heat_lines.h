/* Within the heat figure: which lines a row has, and their shades. */
#pragma once

#include "sessions/figures/heat.h"

/* How many hops a row could show; none if it shows effects. */
int heat_hops(const HeatRow *row);

/* The last of them that this choice of hop shows. */
int heat_hop_shown(const HeatRow *row, int hop);

/* For a strength from 0, or if it is signed from -1, to 1. */
Ink heat_shade(double strength, bool is_signed);

/* `labelled` asks for labels even on a lone line, because the rows differ in what they show. */
void heat_lines_make(const Heat *heat, HeatRow *row, bool labelled);
void heat_lines_free(HeatRow *row);
