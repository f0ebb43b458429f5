// One-dimensional transforms in long double. Nothing here is shared with the library.
#pragma once
#include "check/common.h"
#include <complex.h>

typedef long double complex Complex;

// exp(2 pi i fraction)
Complex turn(long double fraction);

static inline long double squared(Complex z) {
    return creall(z) * creall(z) + cimagl(z) * cimagl(z);
}

typedef struct Dft Dft;

// Unscaled. The direction and the orthogonal form of a cosine or sine transform are SciPy's.
Dft *dft_create(skfft_basis basis, int64_t n, skfft_direction direction, bool orthogonal);
void dft_destroy(Dft *dft);
void dft_run(const Dft *dft, Complex *line, int64_t stride);

// The length of the Fourier transform that this one is a part of, and is normalised by.
int64_t logical_length(skfft_basis basis, int64_t n);
