#include "math/integer.h"

#include <stdbool.h>

int64_t gcd(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int64_t smallest_factor(int64_t n) {
    for (int64_t p = 2; p * p <= n; p += p == 2 ? 1 : 2)
        if (n % p == 0)
            return p;
    return n;
}

int64_t largest_factor(int64_t n) {
    for (int64_t p = smallest_factor(n); p < n; p = smallest_factor(n))
        n /= p;
    return n;
}

int64_t multiply_mod(int64_t a, int64_t b, int64_t modulus) {
    return (int64_t)(__extension__(__int128) a * b % modulus);
}

int64_t power_mod(int64_t base, int64_t exponent, int64_t modulus) {
    int64_t result = 1;
    for (; exponent; exponent /= 2, base = multiply_mod(base, base, modulus))
        if (exponent % 2)
            result = multiply_mod(result, base, modulus);
    return result;
}

static bool generates(int64_t g, int64_t prime) {
    for (int64_t rest = prime - 1; rest > 1; rest /= smallest_factor(rest))
        if (power_mod(g, (prime - 1) / smallest_factor(rest), prime) == 1)
            return false;
    return true;
}

int64_t primitive_root(int64_t prime) {
    int64_t g = 1;
    while (!generates(g, prime))
        g++;
    return g;
}

// The multiplier is rounded up, and its excess must add less than one to the largest dividend.
Reciprocal reciprocal(int64_t divisor, int64_t largest) {
    for (int shift = 0;; shift++) {
        int64_t one = INT64_C(1) << (32 + shift);
        int64_t multiplier = ceil_div(one, divisor);
        if ((multiplier * divisor - one) * largest < one)
            return (Reciprocal){(uint32_t)multiplier, shift};
    }
}
