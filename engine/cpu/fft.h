/* Real FFTs of one size, on FFTW. Transforms are unnormalised; a spectrum is size / 2 + 1 complex
 * numbers, interleaved. Arrays lie on 64-byte boundaries. Any thread may transform. */
#pragma once

typedef struct Fft Fft;

Fft *fft_new(int size);
void fft_free(Fft *fft);

void fft_forward(const Fft *fft, const float *signal, float *spectrum);

/* It destroys `spectrum`. */
void fft_inverse(const Fft *fft, float *spectrum, float *signal);

const char *fft_version(void);
