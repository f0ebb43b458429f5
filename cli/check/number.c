#include "check/number.h"

// A 16-bit float has a sign, an exponent and this many bits of fraction.
enum { F16_FRACTION = 10, BF16_FRACTION = 7, SIGN = 0x8000 };

static int exponent_bias(int fraction_bits) {
    return (1 << (14 - fraction_bits)) - 1;
}

static double decode(uint16_t bits, int fraction_bits) {
    int bias = exponent_bias(fraction_bits), one = 1 << fraction_bits;
    int exponent = (bits & ~SIGN) / one, fraction = bits % one;
    double size = exponent == 2 * bias + 1 ? (fraction ? NAN : INFINITY)
                  : exponent == 0          ? ldexp(fraction, 1 - bias - fraction_bits)
                                           : ldexp(one + fraction, exponent - bias - fraction_bits);
    return bits & SIGN ? -size : size;
}

static uint16_t encode(double value, int fraction_bits) {
    int bias = exponent_bias(fraction_bits), infinity = (2 * bias + 1) << fraction_bits;
    if (isnan(value))
        return SIGN - 1;
    int exponent = (int)fmin(fmax(logb(value), 1 - bias), bias);
    // The leading one adds to the exponent field, and so does a carry from rounding.
    double bits =
        ((exponent + bias - 1) << fraction_bits) + rint(ldexp(fabs(value), fraction_bits - exponent));
    return (signbit(value) ? SIGN : 0) | (int)fmin(bits, infinity);
}

double read_number(const void *memory, skfft_type type, int64_t index) {
    switch (type) {
    case SKFFT_F64:
        return ((const double *)memory)[index];
    case SKFFT_F16:
        return decode(((const uint16_t *)memory)[index], F16_FRACTION);
    case SKFFT_BF16:
        return decode(((const uint16_t *)memory)[index], BF16_FRACTION);
    case SKFFT_I8:
        return ((const int8_t *)memory)[index];
    case SKFFT_I16:
        return ((const int16_t *)memory)[index];
    default:
        return ((const float *)memory)[index];
    }
}

void write_number(void *memory, skfft_type type, int64_t index, double value) {
    switch (type) {
    case SKFFT_F64:
        ((double *)memory)[index] = value;
        break;
    case SKFFT_F16:
        ((uint16_t *)memory)[index] = encode(value, F16_FRACTION);
        break;
    case SKFFT_BF16:
        ((uint16_t *)memory)[index] = encode(value, BF16_FRACTION);
        break;
    case SKFFT_I8:
        ((int8_t *)memory)[index] = (int8_t)floor(value);
        break;
    case SKFFT_I16:
        ((int16_t *)memory)[index] = (int16_t)floor(value);
        break;
    default:
        ((float *)memory)[index] = (float)value;
    }
}

void fill_randomly(void *memory, skfft_type type, int64_t count, Random *random) {
    double range = is_integer(type) ? 1 << (8 * number_bytes(type) - 1) : 1;
    for (int64_t i = 0; i < count; i++)
        write_number(memory, type, i, range * (2 * random_fraction(random) - 1));
}

const void *noise_pool(skfft_type type) {
    static void *pools[SKFFT_I16 + 1];
    if (!pools[type]) {
        pools[type] = allocate(NOISE_POOL, number_bytes(type));
        fill_randomly(pools[type], type, NOISE_POOL, &(Random){type});
    }
    return pools[type];
}
