#include "engine/cpu/blas.h"

#include <cblas.h>
#include <glib.h>
#include <pthread.h>

static void use_one_thread(void)
{
    openblas_set_num_threads(1);
}

void blas_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, use_one_thread);
}

void blas_product(Operand c, Operand a, Operand b, int m, int n, int k, bool add)
{
    cblas_sgemm(CblasRowMajor, a.transposed ? CblasTrans : CblasNoTrans,
                b.transposed ? CblasTrans : CblasNoTrans, m, n, k, 1, a.start, a.stride, b.start,
                b.stride, add, c.start, c.stride);
}

const char *blas_core(void)
{
    return openblas_get_corename();
}

int blas_lanes(void)
{
    static const char *const avx512[] = {"SkylakeX", "Cooperlake", "SapphireRapids", NULL};
    static const char *const avx[] = {"Haswell", "Zen", "Sandybridge", "Excavator", NULL};
    return g_strv_contains(avx512, blas_core()) ? 16 : g_strv_contains(avx, blas_core()) ? 8 : 4;
}

const char *blas_version(void)
{
    return openblas_get_config();
}

bool blas_check(void)
{
    /* Awkward sizes, and small whole numbers, whose sums are exact. */
    enum { M = 131, N = 67, K = 301 };
    g_autofree float *a = g_new(float, M *K);
    g_autofree float *c = g_new(float, M *N);
    for (int i = 0; i < M * K; i++)
        a[i] = (float)(i % 13 - 6);
    blas_prepare();
    blas_product((Operand){c, N, false}, (Operand){a, K, false}, (Operand){a, K, true}, M, N, K,
                 false);
    for (int i = 0; i < M * N; i++) {
        float expected = 0;
        for (int k = 0; k < K; k++)
            expected += a[i / N * K + k] * a[i % N * K + k];
        if (c[i] != expected)
            return false;
    }
    return true;
}
