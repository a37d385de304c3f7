/* The options that say how sentences are shaded, for every command that shows or writes them. */
#pragma once

#include "scripting/command.h"
#include "sessions/attention.h"

// clang-format off
#define ASPECT {"aspect", .help = "A term to look for in the text, or a category such as food"}
#define SHADING \
    {"method", .help = "attention, leave-one-out or integrated-gradients"}, \
    {"hop", .help = "A number from 1, last, all, or auto for all if they fit"}, \
    {"parts", true, .help = "Show what each hop is made of, and the distance term apart"}, \
    {"weights", true, .help = "Show each word's number"}
// clang-format on

/* Replaces whatever the call's SHADING options name. After an error, some may have been replaced.
 * The hop may become FITTING_HOPS. */
bool shading_parse(const Call *call, Method *method, HeatOptions *options, GError **error);
