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

// What each point of a convolution costs more for each odd factor of its length, and for having any.
// They are fitted to timings of the lengths near twice some forty primes.
static const double THREE_COST = 1.016;
static const double FIVE_COST = 1.021;
static const double SEVEN_COST = 1.05;
static const double UNEVEN_COST = 1.02;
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

static double length_cost(int64_t length) {
    double cost = (double)length * (length & (length - 1) ? UNEVEN_COST : 1);
    for (; length % 3 == 0; length /= 3)
        cost *= THREE_COST;
    for (; length % 5 == 0; length /= 5)
        cost *= FIVE_COST;
    for (; length % 7 == 0; length /= 7)
        cost *= SEVEN_COST;
    return cost;
}

int64_t gpu_fast_length(int64_t n) {
    int64_t best = 0;
    double best_cost = INFINITY;
    for (int64_t sevens = 1; sevens <= MOST_SEVENS; sevens *= 7)
        for (int64_t fives = sevens; fives <= MOST_FIVES * sevens; fives *= 5)
            for (int64_t odd = fives; odd <= MOST_THREES * fives && odd < 2 * n; odd *= 3) {
                int64_t length = odd;
                while (length < n)
                    length *= 2;
                double cost = length_cost(length);
                if (cost < best_cost) {
                    best = length;
                    best_cost = cost;
                }
            }
    return best;
}
