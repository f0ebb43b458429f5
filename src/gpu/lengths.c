// Which lengths the GPU transforms directly, and which are cheapest to pad to.
#include "gpu/program.h"
#include "gpu/radices.h"
#include "gpu/tile.h"
#include "math/integer.h"

#include <math.h>

// A prime digit beats a convolution of the whole axis while its own convolution has small radices.
// Its twiddles are a whole table, which may be as long as the axis.
enum { LARGEST_INNER_FACTOR = 19, LONGEST_WITH_PRIME = 1 << 22 };
enum { INNER_CAP = 16 }; // radices that leave the registers room for the convolution

// Instructions for each point: the exchange and twiddle of one stage, and the rest of a convolution.
static const double STAGE_COST = 9;
static const double FIXED_COST = 8;
// Radices below the largest leave threads idle, and odd ones cost bank conflicts and partial sectors.
static const double IDLE_COST = 0.1;
static const double ODD_FACTOR = 1.08;
// The largest radices that a convolution runs well with.
enum { F32_CAP = 36, F64_CAP = 24 };
// With more of an odd factor, a length costs more than the little padding that it saves.
enum { MOST_THREES = 81, MOST_FIVES = 125, MOST_SEVENS = 49 };

bool gpu_handles(const Limits *limits, int64_t length, skfft_type precision) {
    int64_t rest = beyond_butterflies(length, precision);
    int64_t padded_bytes = (rest + rest / 2) * 2 * type_bytes(precision); // see inner_stride
    int radices[MAX_INNER];
    return rest == 1 ||
           (length <= LONGEST_WITH_PRIME && padded_bytes + SHARED_HEADER_BYTES <= limits->shared_per_block &&
            smallest_factor(rest) == rest && largest_factor(rest - 1) <= LARGEST_INNER_FACTOR &&
            choose_radices(rest - 1, INNER_CAP, radices, MAX_INNER) > 0);
}

static double length_cost(int64_t length, skfft_type precision) {
    int radices[2 * MAX_RADICES];
    int count = choose_radices(length, precision == SKFFT_F64 ? F64_CAP : F32_CAP, radices, 2 * MAX_RADICES);
    double cost = FIXED_COST;
    for (int i = 0; i < count; i++) {
        double idle = 1 + IDLE_COST * (1 - (double)radices[i] / radices[0]);
        cost += (STAGE_COST + butterfly_cost(radices[i])) * idle * (radices[i] % 4 ? ODD_FACTOR : 1);
    }
    return count < 0 ? INFINITY : cost * (double)length;
}

int64_t gpu_fast_length(int64_t n, skfft_type precision) {
    int64_t best = 0;
    double best_cost = INFINITY;
    for (int64_t sevens = 1; sevens <= MOST_SEVENS; sevens *= 7)
        for (int64_t fives = sevens; fives <= MOST_FIVES * sevens; fives *= 5)
            for (int64_t odd = fives; odd <= MOST_THREES * fives && odd < 2 * n; odd *= 3) {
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
