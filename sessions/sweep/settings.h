/* Sorts the settings that a user gave a sweep into its base, its space and its first trials. */
#pragma once

#include "sessions/sweep/definition.h"

/* {"base", "space", "first"}, typed and located, so that equal sweeps compare equal however they
 * were written. Of `options`, only the plain fields are set. */
json_t *settings_of_sweep(json_t *given, const Definition *options, const Workspace *workspace,
                          GError **error);

/* For those, a list of every setting's default: the base's, then each model's under each preset. */
json_t *defaults_of_sweep(json_t *settings);
