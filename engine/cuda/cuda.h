/* The CUDA back end. */
#pragma once

#include "engine/backend.h"

/* NULL, with the reason, if there is no module, driver or card. The first call may take a second.
 */
const Backend *cuda_backend(GError **error);

/* The card's name, or "none: " and why, as a new string. */
char *cuda_describe(void);

/* Lets many runs overlap on one card. It sets a variable of the environment, so it must come before
 * the program has threads. */
void cuda_prepare_process(void);
