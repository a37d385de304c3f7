/* OpenBLAS, held to one thread, because the back end splits the work itself. */
#pragma once

#include <stdbool.h>

/* A row-major matrix whose rows are `stride` floats apart. */
typedef struct {
    float *start;
    int stride;
    bool transposed;
} Operand;

/* Call before the first product. */
void blas_prepare(void);

/* c (m by n) = a (m by k) times b (k by n); with `add`, on top of c. */
void blas_product(Operand c, Operand a, Operand b, int m, int n, int k, bool add);

/* The name of the kernels that it chose for this CPU, and how many floats they take at a time. */
const char *blas_core(void);
int blas_lanes(void);

const char *blas_version(void);

/* Whether a product comes out right; some builds misbehave on CPUs newer than they are. */
bool blas_check(void);
