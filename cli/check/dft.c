#include "check/dft.h"
#include <math.h>
#include <stdlib.h>

// A cosine or sine transform sums 2 x[j] cos or sin(pi (j + in/2) (k + out/2) / (n + extra)).
typedef struct {
    bool is_sine;
    int in, out, extra;
} Trigonometric;

static const Trigonometric trigonometric[] = {
    [SKFFT_DCT1] = {false, 0, 0, -1}, [SKFFT_DCT2] = {false, 1, 0, 0}, [SKFFT_DCT3] = {false, 0, 1, 0},
    [SKFFT_DCT4] = {false, 1, 1, 0},  [SKFFT_DST1] = {true, 2, 2, 1},  [SKFFT_DST2] = {true, 1, 2, 0},
    [SKFFT_DST3] = {true, 2, 1, 0},   [SKFFT_DST4] = {true, 1, 1, 0},
};

// Every transform is: multiply by `before`, pad to a power of two, then either transform or, with
// a chirp, convolve (Bluestein), and multiply by `after`.
struct Dft {
    skfft_basis basis;
    int64_t n, padded;
    Complex *roots, *before, *after, *chirp;
};

Complex turn(long double fraction) {
    long double angle = 2 * M_PIl * (fraction - rintl(fraction));
    return cosl(angle) + I * sinl(angle);
}

int64_t logical_length(skfft_basis basis, int64_t n) {
    return basis == SKFFT_FOURIER ? n : 2 * (n + trigonometric[basis].extra);
}

static void radix2(const Dft *dft, Complex *x) {
    int64_t n = dft->padded;
    for (int64_t i = 1, reversed = 0; i < n; i++) {
        for (int64_t bit = n / 2; !((reversed ^= bit) & bit);)
            bit /= 2;
        if (i < reversed) {
            Complex held = x[i];
            x[i] = x[reversed];
            x[reversed] = held;
        }
    }
    for (int64_t half = 1, step = n / 2; half < n; half *= 2, step /= 2)
        for (Complex *pair = x; pair < x + n; pair += 2 * half)
            for (int64_t k = 0; k < half; k++) {
                Complex odd = pair[k + half] * dft->roots[k * step];
                pair[k + half] = pair[k] - odd;
                pair[k] += odd;
            }
}

// jk = (j^2 + k^2 - (k - j)^2) / 2 turns the sum into a convolution.
static void prepare_chirp(Dft *dft, int64_t period, int sign) {
    dft->chirp = allocate(dft->padded, sizeof(Complex));
    for (int64_t j = 0, square = 0; j < dft->n; square = (square + 2 * j + 1) % (2 * period), j++) {
        dft->before[j] = dft->after[j] = turn(sign * square / (2.0L * period));
        dft->chirp[j] = dft->chirp[(dft->padded - j) % dft->padded] = conjl(dft->before[j]) / dft->padded;
    }
    radix2(dft, dft->chirp);
}

static void prepare_trigonometric(Dft *dft, bool inverse, bool orthogonal) {
    Trigonometric t = trigonometric[dft->basis];
    int in = inverse ? t.out : t.in, out = inverse ? t.in : t.out;
    int64_t period = logical_length(dft->basis, dft->n);
    for (int64_t j = 0; j < dft->n; j++) {
        // A point that lies on an axis of symmetry counts once; the others count twice.
        bool in_on_axis = (2 * j + in) % period == 0, out_on_axis = (2 * j + out) % period == 0;
        dft->before[j] *= turn(-j * out / (2.0L * period)) * (!in_on_axis ? 2 : orthogonal ? M_SQRT2l : 1);
        dft->after[j] *= turn(-in * (2 * j + out) / (4.0L * period)) * (t.is_sine ? I : 1) *
                         (out_on_axis && orthogonal ? M_SQRT1_2l : 1);
    }
}

Dft *dft_create(skfft_basis basis, int64_t n, skfft_direction direction, bool orthogonal) {
    Dft *dft = allocate(1, sizeof *dft);
    *dft = (Dft){.basis = basis, .n = n, .padded = 1};
    bool needs_chirp = basis != SKFFT_FOURIER || (n & (n - 1));
    while (dft->padded < (needs_chirp ? 2 * n - 1 : n))
        dft->padded *= 2;
    int sign = basis == SKFFT_FOURIER ? direction : SKFFT_FORWARD;
    dft->roots = allocate(dft->padded / 2, sizeof(Complex));
    for (int64_t k = 0; k < dft->padded / 2; k++)
        dft->roots[k] = turn((long double)(sign * k) / dft->padded);
    if (needs_chirp) {
        dft->before = allocate(n, sizeof(Complex));
        dft->after = allocate(n, sizeof(Complex));
        prepare_chirp(dft, logical_length(basis, n), sign);
    }
    if (basis != SKFFT_FOURIER)
        prepare_trigonometric(dft, direction == SKFFT_INVERSE, orthogonal);
    return dft;
}

void dft_destroy(Dft *dft) {
    if (!dft)
        return;
    free(dft->roots);
    free(dft->before);
    free(dft->after);
    free(dft->chirp);
    free(dft);
}

// Transforms the first n values of x; the rest are zero.
static void run_padded(const Dft *dft, Complex *x) {
    if (!dft->chirp) {
        radix2(dft, x);
        return;
    }
    for (int64_t j = 0; j < dft->n; j++)
        x[j] *= dft->before[j];
    radix2(dft, x);
    for (int64_t k = 0; k < dft->padded; k++)
        x[k] = conjl(x[k] * dft->chirp[k]);
    radix2(dft, x);
    for (int64_t k = 0; k < dft->n; k++)
        x[k] = conjl(x[k]) * dft->after[k];
}

void dft_run(const Dft *dft, Complex *line, int64_t stride) {
    // Cosine and sine transforms take the real and the imaginary parts one at a time.
    bool in_parts = dft->basis != SKFFT_FOURIER;
    Complex *x = allocate(dft->padded << in_parts, sizeof *x), *y = x + dft->padded;
    for (int64_t j = 0; j < dft->n; j++) {
        x[j] = in_parts ? creall(line[j * stride]) : line[j * stride];
        if (in_parts)
            y[j] = cimagl(line[j * stride]);
    }
    run_padded(dft, x);
    if (in_parts)
        run_padded(dft, y);
    for (int64_t k = 0; k < dft->n; k++)
        line[k * stride] = in_parts ? creall(x[k]) + I * creall(y[k]) : x[k];
    free(x);
}
