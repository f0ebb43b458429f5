// Which lengths the GPU transforms directly, and which are cheapest to pad to.
#include "gpu/program.h"
#include "gpu/radices.h"
#include "gpu/tile.h"
#include "math/integer.h"

#include <math.h>

// The largest butterflies that a thread's registers hold; they still beat a convolution.
enum { LARGEST_F32_PRIME = 61, LARGEST_F64_PRIME = 47 };

// Instructions for each point: the exchange and twiddle of one stage, and the rest of a convolution.
static const double STAGE_COST = 9;
static const double FIXED_COST = 8;

bool gpu_handles(int64_t length, skfft_type precision) {
    for (int p = 2; p <= (precision == SKFFT_F64 ? LARGEST_F64_PRIME : LARGEST_F32_PRIME); p++)
        while (length % p == 0)
            length /= p;
    return length == 1;
}

static double length_cost(int64_t length, skfft_type precision) {
    int radices[2 * MAX_RADICES];
    int count = choose_radices(length, precision == SKFFT_F64 ? 24 : 36, radices, 2 * MAX_RADICES);
    double cost = FIXED_COST;
    for (int i = 0; i < count; i++) {
        // Uneven radices leave threads idle, and odd ones cost bank conflicts and partial sectors.
        double idle = 1 + 0.1 * (1 - (double)radices[i] / radices[0]);
        cost += (STAGE_COST + butterfly_cost(radices[i])) * idle * (radices[i] % 4 ? 1.08 : 1);
    }
    return count < 0 ? INFINITY : cost * (double)length;
}

int64_t gpu_fast_length(const Limits *limits, int64_t n, skfft_type precision) {
    (void)limits;
    int64_t best = 0;
    double best_cost = INFINITY;
    for (int64_t sevens = 1; sevens <= 49; sevens *= 7)
        for (int64_t fives = sevens; fives <= 125 * sevens; fives *= 5)
            for (int64_t odd = fives; odd <= 81 * fives && odd < 2 * n; odd *= 3) {
                int64_t length = odd;
                while (length < n)
                    length *= 2;
                double cost = length_cost(length, precision);
                if (cost < best_cost) {
                    best = length;
                    best_cost = cost;
                }
            }
    return best;
}
