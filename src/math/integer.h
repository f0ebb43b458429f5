// Integer arithmetic that planning needs everywhere.
#pragma once
#include <stdint.h>

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}
static inline int64_t ceil_div(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}
static inline int64_t round_up(int64_t a, int64_t multiple) {
    return ceil_div(a, multiple) * multiple;
}
static inline int64_t floor_mod(int64_t a, int64_t modulus) {
    return (a % modulus + modulus) % modulus;
}

int64_t gcd(int64_t a, int64_t b);
int64_t smallest_factor(int64_t n); // prime, or 1 for n = 1
int64_t largest_factor(int64_t n);  // likewise
int64_t multiply_mod(int64_t a, int64_t b, int64_t modulus);
int64_t power_mod(int64_t base, int64_t exponent, int64_t modulus);
int64_t primitive_root(int64_t prime);

// n / divisor is n * multiplier >> (32 + shift).
typedef struct {
    uint32_t multiplier;
    int shift;
} Reciprocal;

// Exact for n from 0 to `largest`. Both arguments are below 2^31, and the divisor is at least 2.
Reciprocal reciprocal(int64_t divisor, int64_t largest);
