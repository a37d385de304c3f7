/* Prints the FLOP/s of one core that does nothing but multiply-adds in registers. */
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX__)
#define LANES 8
#else
#define LANES 4
#endif

/* Enough independent chains to hide the latency, and few enough for sixteen registers. */
enum { CHAINS = 12, TURNS = 4000000 };

typedef float Vector __attribute__((vector_size(LANES * sizeof(float))));

static volatile float opaque = 0.5F;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(void)
{
    Vector half = (Vector){0} + opaque, chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chains[i] = half * opaque;
    double start = now();
    for (int turn = 0; turn < TURNS; turn++)
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            chains[i] = chains[i] * half + half;
    for (int i = 0; i < CHAINS; i++)
        for (int lane = 0; lane < LANES; lane++)
            opaque = chains[i][lane];
    printf("%g\n", 2.0 * LANES * CHAINS * TURNS / (now() - start));
    return 0;
}
