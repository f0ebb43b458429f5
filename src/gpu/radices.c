#include "gpu/radices.h"

#include "math/integer.h"
#include "steps/butterfly.h"

enum { RADER_COST = 29 }; // of any prime from 29 to 61 whose predecessor is smooth
// Of each repeat of a factor.
static const double TWIDDLE_COST = 1.1;
static const double SPLIT_RADIX_TWIDDLE_COST = 0.4;

// The largest butterflies that a thread's registers hold; they still beat a convolution.
enum { LARGEST_F32_PRIME = 61, LARGEST_F64_PRIME = 47 };

int64_t beyond_butterflies(int64_t length, skfft_type precision) {
    for (int p = 2; length > 1 && p <= (precision == SKFFT_F64 ? LARGEST_F64_PRIME : LARGEST_F32_PRIME); p++)
        while (length % p == 0)
            length /= p;
    return length;
}

static double prime_cost(int p) {
    return p == 2 ? 2 : butterfly_convolves(p) ? RADER_COST : p + 2 - 3.0 / p;
}

double butterfly_cost(int radix) {
    double cost = 0;
    for (int p = 2; radix > 1; p++)
        for (bool repeats = false; radix % p == 0; radix /= p, repeats = true) {
            cost += prime_cost(p);
            if (repeats)
                cost += p == 2 ? SPLIT_RADIX_TWIDDLE_COST : TWIDDLE_COST;
        }
    return cost;
}

// Exactly `count` falling radices, with the first as small as it can be.
static bool factor_into(int64_t length, int count, int cap, int *radices) {
    if (count == 0)
        return length == 1;
    for (int radix = 2; radix <= cap && radix <= length; radix++) {
        int64_t reach = 1;
        for (int i = 0; i < count && reach < length; i++)
            reach *= radix;
        radices[0] = radix;
        if (reach >= length && length % radix == 0 &&
            factor_into(length / radix, count - 1, radix, radices + 1))
            return true;
    }
    return false;
}

int choose_radices(int64_t length, int cap, int *radices, int room) {
    int primes = 0;
    for (int64_t p = largest_factor(length); p > cap; p = largest_factor(length)) {
        if (primes == room)
            return -1;
        radices[primes++] = (int)p;
        length /= p;
    }
    for (int count = 0; primes + count <= room; count++)
        if (factor_into(length, count, cap, radices + primes))
            return primes + count;
    return -1;
}

bool has_prime_digit(const Job *job) {
    for (int axis = 0; axis < job->rank; axis++)
        if (job->transformed >> axis & 1 && beyond_butterflies(job->length[axis], job->precision) > 1)
            return true;
    return false;
}
