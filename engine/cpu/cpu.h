/* The CPU back end. */
#pragma once

#include "engine/backend.h"

/* The back ends that this machine can run, one per instruction set, fastest first; then NULL. */
const Backend *cpu_backend_at(int index);

/* The fastest, or the one that $DYMEM_KERNEL names. */
const Backend *cpu_backend(void);
