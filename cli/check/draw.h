// Random problems that try every corner of the problem description.
#pragma once
#include "check/random.h"

// A valid problem of about max_points points at most. Without `fused` it is a bare Fourier transform.
skfft_problem random_problem(Random *random, int64_t max_points, bool fused);

// The nearest length below or at n whose prime factors are at most `largest_prime`.
int64_t smooth_below(int64_t n, int largest_prime);
