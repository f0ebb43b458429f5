// The 16-bit floating formats, in integer arithmetic that compilers can vectorise. Rounds to nearest even.
#pragma once
#include <stdint.h>
#include <string.h>

static inline uint32_t bits_of(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_of(uint32_t bits) {
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

enum {
    FLOAT_INFINITY = 0x7f800000,
    HALF_INFINITY = 0x7c00,
    HALF_SMALLEST_NORMAL = 0x0400,
    HALF_QUIET = 0x0200,
    HALF_SHIFT = 13,                // how many fewer bits of fraction a half has
    HALF_REBIAS = (127 - 15) << 23, // the difference of the exponents' biases
    BFLOAT_QUIET = 0x0040,
};

static inline uint32_t shift_rounding(uint32_t bits, int shift) {
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

static inline float from_bfloat(uint16_t x) {
    return float_of((uint32_t)x << 16);
}

static inline uint16_t to_bfloat(float x) {
    uint32_t bits = bits_of(x);
    return (bits & INT32_MAX) > FLOAT_INFINITY ? bits >> 16 | BFLOAT_QUIET : shift_rounding(bits, 16);
}

static inline float from_half(uint16_t x) {
    int32_t magnitude = x & INT16_MAX;
    uint32_t normal = (magnitude << HALF_SHIFT) + (magnitude >= HALF_INFINITY ? 2 : 1) * HALF_REBIAS;
    uint32_t subnormal = bits_of((float)magnitude * 0x1p-24F);
    uint32_t sign = (uint32_t)(x ^ magnitude) << 16;
    return float_of(sign | (magnitude < HALF_SMALLEST_NORMAL ? subnormal : normal));
}

static inline uint16_t to_half(float x) {
    uint32_t bits = bits_of(x);
    uint32_t magnitude = bits & INT32_MAX;
    // The last place of 0.5 is that of a subnormal half, so the sum does the rounding.
    uint32_t subnormal = bits_of(float_of(magnitude) + 0.5F) - bits_of(0.5F);
    uint32_t normal = shift_rounding(magnitude - HALF_REBIAS, HALF_SHIFT);
    uint32_t half = normal < HALF_INFINITY ? normal : HALF_INFINITY;
    half = magnitude < HALF_REBIAS + (HALF_SMALLEST_NORMAL << HALF_SHIFT) ? subnormal : half;
    half = magnitude > FLOAT_INFINITY ? HALF_INFINITY | HALF_QUIET : half;
    return half | (bits ^ magnitude) >> 16;
}
