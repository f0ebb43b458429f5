// Removes a whistle from a signal: transform, zero the high frequencies, transform back.
// Runs on the GPU if there is one, and on the CPU otherwise.
//
//   cc filter.c -I$PREFIX/include/skfft/musa -lmufft -lm
#include <math.h>
#include <mufft.h>
#include <musa_runtime.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 4000, BINS = SAMPLES / 2 + 1, CUTOFF = 100 };

static void check(int code) {
    if (code != 0) {
        fprintf(stderr, "failed with code %d: %s\n", code, skfft_error());
        exit(EXIT_FAILURE);
    }
}

static double tone(int cycles, int sample) {
    return sin(2 * M_PI * cycles * sample / SAMPLES);
}

int main(void) {
    static float samples[SAMPLES];
    static const mufftComplex silence[BINS - CUTOFF];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = tone(5, i) + 0.5 * tone(900, i);

    mufftReal *signal;
    mufftComplex *spectrum;
    check(musaMalloc((void **)&signal, SAMPLES * sizeof *signal));
    check(musaMalloc((void **)&spectrum, BINS * sizeof *spectrum));

    mufftHandle forward, inverse;
    check(mufftPlan1d(&forward, SAMPLES, MUFFT_R2C, 1));
    check(mufftPlan1d(&inverse, SAMPLES, MUFFT_C2R, 1));

    check(musaMemcpy(signal, samples, sizeof samples, musaMemcpyHostToDevice));
    check(mufftExecR2C(forward, signal, spectrum));
    check(musaMemcpy(spectrum + CUTOFF, silence, sizeof silence, musaMemcpyHostToDevice));
    check(mufftExecC2R(inverse, spectrum, signal));
    check(musaMemcpy(samples, signal, sizeof samples, musaMemcpyDeviceToHost));

    check(mufftDestroy(forward));
    check(mufftDestroy(inverse));
    check(musaFree(signal));
    check(musaFree(spectrum));

    // A round trip multiplies by the length. Only the low tone should be left.
    double error = 0;
    for (int i = 0; i < SAMPLES; i++)
        error += pow(samples[i] / SAMPLES - tone(5, i), 2);
    error = sqrt(error / SAMPLES);
    printf("the filtered signal is within %.1e of the low tone\n", error);
    return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
