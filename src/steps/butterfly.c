#include "steps/butterfly.h"

#include "math/integer.h"
#include "math/root.h"

// From here a prime is cheaper as Rader's convolution than by its definition, if p - 1 is smooth.
enum { RADER_FROM = 29, RADER_LARGEST_FACTOR = 7 };

bool butterfly_convolves(int prime) {
    return prime >= RADER_FROM && largest_factor(prime - 1) <= RADER_LARGEST_FACTOR;
}

static Complex times(Function *f, Complex x, Root w) {
    Value re = ir_real(f, w.re);
    return complex_mul(f, x, (Complex){re, ir_real(f, w.im)});
}

static Complex rotate(Function *f, Complex x, int k, int n) {
    return times(f, x, root_of_unity(k, n));
}

static Complex times_i(Complex x) {
    return (Complex){-x.im, x.re};
}

static bool is_real(const Complex *x, int n) {
    for (int k = 0; k < n; k++)
        if (!is_zero(x[k].im))
            return false;
    return true;
}

static bool is_hermitian(const Complex *x, int n) {
    for (int k = 0; k < n; k++) {
        Complex mirror = x[(n - k) % n];
        if (x[k].re != mirror.re || (x[k].im != -mirror.im && !(is_zero(x[k].im) && is_zero(mirror.im))))
            return false;
    }
    return true;
}

void make_hermitian(Complex *x, int n) {
    for (int k = 0; 2 * k <= n; k++)
        x[(n - k) % n] = k == 0 || 2 * k == n ? (Complex){x[k].re, ZERO} : conjugate(x[k]);
}

// Transforms the n points x[(first + i * step) % period] into y.
static void transform_every(Function *f, Complex *y, int n, const Complex *x, int first, int step,
                            int period) {
    for (int i = 0; i < n; i++)
        y[i] = x[(first + i * step) % period];
    butterfly_forward(f, y, n);
}

// An odd length by its definition, pairing each index with its negative.
static void direct(Function *f, Complex *x, int n) {
    Complex sum[MAX_BUTTERFLY];
    Complex difference[MAX_BUTTERFLY];
    Root root[MAX_BUTTERFLY];
    Complex first = x[0];
    for (int j = 0; j < n; j++)
        root[j] = root_of_unity(j, n);
    for (int j = 1; 2 * j < n; j++) {
        sum[j] = x[j];
        difference[j] = x[n - j];
        complex_add_and_sub(f, &sum[j], &difference[j]);
        x[0] = complex_add(f, x[0], sum[j]);
    }
    for (int k = 1; 2 * k < n; k++) {
        Complex even = first;
        Complex odd = {ZERO, ZERO};
        for (int j = 1; 2 * j < n; j++) {
            even = complex_add(f, even, complex_scale(f, sum[j], ir_real(f, root[j * k % n].re)));
            odd = complex_add(f, odd, complex_scale(f, difference[j], ir_real(f, root[j * k % n].im)));
        }
        x[k] = complex_add(f, even, times_i(odd));
        x[n - k] = complex_sub(f, even, times_i(odd));
    }
}

// Bin k of the DFT of the roots of p in the order of g's powers, divided by p - 1.
static Root rader_filter(const Root *roots, const Root *cycle, int k, int p) {
    Root sum = {0, 0};
    for (int j = 0; j < p - 1; j++) {
        Root w = cycle[j * k % (p - 1)];
        sum.re += roots[j].re * w.re - roots[j].im * w.im;
        sum.im += roots[j].re * w.im + roots[j].im * w.re;
    }
    return k ? (Root){sum.re / (p - 1), sum.im / (p - 1)} : (Root){-1.0L / (p - 1), 0};
}

// A prime length as a cyclic convolution of the points other than 0, ordered by a generator's powers.
static void rader(Function *f, Complex *x, int p) {
    Complex y[MAX_BUTTERFLY];
    Root roots[MAX_BUTTERFLY];
    Root cycle[MAX_BUTTERFLY];
    int64_t g = primitive_root(p);
    for (int j = 0; j < p - 1; j++) {
        y[j] = x[power_mod(g, p - 1 - j, p)];
        roots[j] = root_of_unity(power_mod(g, j, p), p);
        cycle[j] = root_of_unity(j, p - 1);
    }
    butterfly_forward(f, y, p - 1);
    Complex total = complex_add(f, x[0], y[0]);
    for (int k = 0; k < p - 1; k++)
        y[k] = times(f, y[k], rader_filter(roots, cycle, k, p));
    y[0] = complex_add(f, y[0], x[0]);
    butterfly_backward(f, y, p - 1);
    x[0] = total;
    for (int j = 0; j < p - 1; j++)
        x[power_mod(g, j, p)] = y[j];
}

// n = a * b with no common factor, which needs no twiddles (Good and Thomas).
static void coprime(Function *f, Complex *x, int a, int b) {
    Complex y[MAX_BUTTERFLY];
    Complex z[MAX_BUTTERFLY];
    int n = a * b;
    for (int i = 0; i < n; i += b)
        transform_every(f, &y[i], b, x, i, a, n);
    for (int k = 0; k < b; k++) {
        transform_every(f, z, a, y, k, b, n);
        for (int out = k; out < n; out += b)
            x[out] = z[out % a];
    }
}

// n = a * b by decimation in time, which keeps real inputs real for the first step.
static void in_time(Function *f, Complex *x, int a, int b) {
    Complex y[MAX_BUTTERFLY];
    Complex z[MAX_BUTTERFLY];
    int n = a * b;
    for (int i = 0, row = 0; i < a; i++, row += b)
        transform_every(f, &y[row], b, x, i, a, n);
    for (int k = 0; k < b; k++) {
        for (int i = 0; i < a; i++)
            z[i] = rotate(f, y[i * b + k], i * k, n);
        butterfly_forward(f, z, a);
        for (int i = 0; i < a; i++)
            x[k + b * i] = z[i];
    }
}

// n = a * b by decimation in frequency, which splits a Hermitian input into Hermitian parts.
static void hermitian(Function *f, Complex *x, int a, int b) {
    Complex y[MAX_BUTTERFLY];
    Complex z[MAX_BUTTERFLY];
    int n = a * b;
    for (int j = 0; 2 * j <= b; j++) {
        transform_every(f, z, a, x, j, b, n);
        for (int k = 0; k < a; k++)
            y[k * b + j] = rotate(f, z[k], j * k, n);
    }
    for (int k = 0, row = 0; k < a; k++, row += b) {
        make_hermitian(&y[row], b);
        butterfly_forward(f, &y[row], b);
        for (int j = 0; j < b; j++)
            x[k + a * j] = y[row + j];
    }
}

// A multiple of 4 as one half and two quarters.
static void split_radix(Function *f, Complex *x, int n) {
    Complex even[MAX_BUTTERFLY];
    Complex up[MAX_BUTTERFLY];
    Complex down[MAX_BUTTERFLY];
    int q = n / 4;
    transform_every(f, even, 2 * q, x, 0, 2, n);
    transform_every(f, up, q, x, 1, 4, n);
    transform_every(f, down, q, x, n - 1, 4, n);
    for (int k = 0; k < q; k++) {
        Complex sum = rotate(f, up[k], k, n);
        Complex difference = rotate(f, down[k], -k, n);
        complex_add_and_sub(f, &sum, &difference);
        Complex turned = times_i(difference);
        x[k] = complex_add(f, even[k], sum);
        x[k + 2 * q] = complex_sub(f, even[k], sum);
        x[k + q] = complex_sub(f, even[k + q], turned);
        x[k + 3 * q] = complex_add(f, even[k + q], turned);
    }
}

void butterfly_forward(Function *f, Complex *x, int n) {
    if (n < 2)
        return;
    bool real = is_real(x, n);
    bool symmetric = is_hermitian(x, n);
    int p = (int)smallest_factor(n);
    int power = p;
    while (n / power % p == 0)
        power *= p;

    if (n == 2)
        complex_add_and_sub(f, &x[0], &x[1]);
    else if (n == p && butterfly_convolves(n) && !real && !symmetric)
        rader(f, x, n);
    else if (n == p)
        direct(f, x, n);
    else if (symmetric)
        hermitian(f, x, p, n / p);
    else if (power < n)
        coprime(f, x, power, n / power);
    else if (p == 2)
        split_radix(f, x, n);
    else
        in_time(f, x, p, n / p);
    if (real)
        make_hermitian(x, n);
}

void butterfly_backward(Function *f, Complex *x, int n) {
    for (int k = 0; k < n; k++)
        x[k] = conjugate(x[k]);
    butterfly_forward(f, x, n);
    for (int k = 0; k < n; k++)
        x[k] = conjugate(x[k]);
}
