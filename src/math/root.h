// The one source of roots of unity.
#pragma once
#include <stdint.h>

typedef struct {
    long double re, im;
} Root;

// exp(-2 pi i k / n), for any k. Symmetric roots have exactly equal parts, and 0 and 1 are exact.
Root root_of_unity(int64_t k, int64_t n);
