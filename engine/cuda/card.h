/* Finding the GPU. CUDA is in a module that is loaded on first use, so the program starts as fast,
 * and runs as well, where there is none. */
#pragma once

#include "engine/cuda/driver.h"

typedef struct {
    const Driver *driver; /* NULL if there is no usable card, */
    const char *absence;  /* and then why */
    char name[256];
} Card;

/* The module is $DYMEM_CUDA_MODULE, or dymem-cuda.so beside the program. It is tried once, and
 * stays loaded. Any thread may call this. */
const Card *card_get(void);
