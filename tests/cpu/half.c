// Every value of the two 16-bit formats, and the rounding on both sides of every midpoint.
#include "cpu/simd/half.h"
#include "api/expect.h"

#include <math.h>

typedef struct {
    const char *name;
    int fraction_bits, bias;
    float (*widen)(uint16_t);
    uint16_t (*narrow)(float);
} Format;

// By the definition. Infinity's bits give the next power of two, which is where rounding overflows to.
static double value_of(Format format, int bits) {
    int exponent = bits >> format.fraction_bits;
    int fraction = bits & ((1 << format.fraction_bits) - 1);
    int significand = exponent ? fraction + (1 << format.fraction_bits) : fraction;
    return ldexp(significand, (exponent ? exponent : 1) - format.bias - format.fraction_bits);
}

static void test_format(Format format) {
    enum { SIGN = 0x8000 };
    int infinity = (2 * format.bias + 1) << format.fraction_bits;
    for (int bits = 0; bits < infinity; bits++) {
        float value = (float)value_of(format, bits);
        float midpoint = (float)((value + value_of(format, bits + 1)) / 2);
        EXPECT_OF(format.name, format.widen(bits) == value && format.widen(bits | SIGN) == -value);
        EXPECT_OF(format.name, format.narrow(value) == bits && format.narrow(-value) == (bits | SIGN));
        EXPECT_OF(format.name, format.narrow(nextafterf(midpoint, 0)) == bits);
        EXPECT_OF(format.name, format.narrow(midpoint) == bits + bits % 2);
        EXPECT_OF(format.name, format.narrow(nextafterf(midpoint, INFINITY)) == bits + 1);
    }
    EXPECT_OF(format.name, format.widen(infinity) == INFINITY && format.narrow(INFINITY) == infinity);
    for (int bits = infinity + 1; bits < SIGN; bits++)
        EXPECT_OF(format.name, isnan(format.widen(format.narrow(format.widen(bits)))));
    EXPECT_OF(format.name, isnan(format.widen(format.narrow(float_of(FLOAT_INFINITY + 1)))));
}

int main(void) {
    test_format((Format){"f16", 10, 15, from_half, to_half});
    test_format((Format){"bf16", 7, 127, from_bfloat, to_bfloat});
    return 0;
}
