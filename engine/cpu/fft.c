#include "engine/cpu/fft.h"

#include <fftw3.h>
#include <glib.h>
#include <pthread.h>

struct Fft {
    fftwf_plan forward, inverse;
};

/* FFTW's planner is one per process, and not thread-safe. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

Fft *fft_new(int size)
{
    Fft *fft = g_new(Fft, 1);
    float *signal = g_aligned_alloc(size, sizeof(float), 64);
    fftwf_complex *spectrum = g_aligned_alloc(size / 2 + 1, sizeof(fftwf_complex), 64);
    pthread_mutex_lock(&planner);
    /* FFTW_MEASURE would choose by timing, and two runs of one seed could then differ. */
    fft->forward = fftwf_plan_dft_r2c_1d(size, signal, spectrum, FFTW_ESTIMATE);
    fft->inverse = fftwf_plan_dft_c2r_1d(size, spectrum, signal, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    g_aligned_free(signal);
    g_aligned_free(spectrum);
    return fft;
}

void fft_free(Fft *fft)
{
    pthread_mutex_lock(&planner);
    fftwf_destroy_plan(fft->forward);
    fftwf_destroy_plan(fft->inverse);
    pthread_mutex_unlock(&planner);
    g_free(fft);
}

void fft_forward(const Fft *fft, const float *signal, float *spectrum)
{
    fftwf_execute_dft_r2c(fft->forward, (float *)signal, (fftwf_complex *)spectrum);
}

void fft_inverse(const Fft *fft, float *spectrum, float *signal)
{
    fftwf_execute_dft_c2r(fft->inverse, (fftwf_complex *)spectrum, signal);
}

const char *fft_version(void)
{
    return fftwf_version;
}
