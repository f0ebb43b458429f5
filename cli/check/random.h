// Seeded random numbers that are the same on every machine.
#pragma once
#include "check/common.h"
#include <math.h>

typedef struct {
    uint64_t state;
} Random;

// The SplitMix64 generator.
static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

// A stream of its own for each index, so that a list can be entered anywhere.
static inline Random random_stream(uint64_t seed, uint64_t index) {
    Random parent = {seed};
    parent.state = random_bits(&parent) ^ index;
    return (Random){random_bits(&parent)};
}

static inline Random random_from_text(const char *text) {
    Random random = {0};
    for (; *text; text++)
        random = random_stream(random.state, (unsigned char)*text);
    return random;
}

// In [0, 1).
static inline double random_fraction(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

// Both ends are included.
static inline int64_t random_between(Random *random, int64_t low, int64_t high) {
    return low + (int64_t)(random_bits(random) % (uint64_t)(high - low + 1));
}

// Each octave is as likely as any other.
static inline int64_t random_magnitude(Random *random, int64_t low, int64_t high) {
    return least(high, (int64_t)(low * pow((high + 1.0) / low, random_fraction(random))));
}

static inline bool one_in(Random *random, int n) {
    return random_between(random, 1, n) == 1;
}

#define RANDOM_CHOICE(random, array) ((array)[random_between(random, 0, COUNT(array) - 1)])
