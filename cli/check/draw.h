// Random problems that try every corner of the problem description.
#pragma once
#include "check/random.h"

// A valid problem of about max_points points at most. Without `fused` it is a bare Fourier transform.
skfft_problem random_problem(Random *random, int64_t max_points, bool fused);

// At most `limit`. Two in three have only small prime factors, and may fall below `low` for it.
int64_t random_length(Random *random, int64_t low, int64_t limit);

// The nearest length below or at n whose prime factors are at most `largest_prime`.
int64_t smooth_below(int64_t n, int largest_prime);
