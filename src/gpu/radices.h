// Factoring a piece into butterflies.
#pragma once
#include "skfft.h"
#include "steps/job.h"

// The product of the prime factors that are too large for a butterfly in one thread's registers.
int64_t beyond_butterflies(int64_t length, skfft_type precision);

// Floating-point instructions for each point of a complex butterfly, within about 5%.
double butterfly_cost(int radix);

// The fewest radices of at most `cap`, as even as can be, largest first. A larger prime factor is a
// radix of its own. Returns how many, or -1 if that is more than `room`.
int choose_radices(int64_t length, int cap, int *radices, int room);
// Some length has a prime factor beyond the butterflies, whose convolution cannot span a cluster.
bool has_prime_digit(const Job *job);
