// The reference is right: it agrees with the definitions, with SciPy's figures and with itself.
#include "check/reference.h"
#include "expect.h"

enum { MAX_LENGTH = 40 };
static const long double tolerance = 1e-16L;

static void fourier_matches_its_definition(int n, skfft_direction direction) {
    Random random = {n};
    Complex x[MAX_LENGTH], y[MAX_LENGTH];
    for (int j = 0; j < n; j++)
        x[j] = y[j] = random_fraction(&random) + I * random_fraction(&random);
    Dft *dft = dft_create(SKFFT_FOURIER, n, direction, false);
    dft_run(dft, y, 1);
    dft_destroy(dft);
    for (int k = 0; k < n; k++) {
        Complex sum = 0;
        for (int j = 0; j < n; j++)
            sum += x[j] * cexpl(direction * 2 * M_PIl * I * (j * k % n) / n);
        EXPECT(cabsl(sum - y[k]) < tolerance, "bin %d of %d", k, n);
    }
}

// scipy.fft.dct and dst of [1, 2, 4], types 1 to 4, with norm=None and then norm="ortho".
static void trigonometric_matches_scipy(void) {
    static const double wanted[2][8][3] = {
        {{9.0000000, -3.0000000, 1.0000000},
         {14.0000000, -5.1961524, 1.0000000},
         {8.4641016, -7.0000000, 1.5358984},
         {6.8308311, -7.0710678, 5.4166176},
         {11.0710678, -6.0000000, 3.0710678},
         {9.0000000, -5.1961524, 6.0000000},
         {8.4641016, -2.0000000, 1.5358984},
         {11.0734718, -1.4142136, 1.1739769}},
        {{3.9142136, -2.1213203, 1.0857864},
         {4.0414519, -2.1213203, 0.4082483},
         {3.6245570, -2.6886361, 0.7961299},
         {2.7886751, -2.8867513, 2.2113249},
         {3.9142136, -2.1213203, 1.0857864},
         {3.6742346, -2.1213203, 1.7320508},
         {4.1318629, -1.4929045, 1.3034358},
         {4.5207259, -0.5773503, 0.4792741}},
    };
    for (int orthogonal = 0; orthogonal < 2; orthogonal++)
        for (skfft_basis basis = SKFFT_DCT1; basis <= SKFFT_DST4; basis++) {
            const Complex unit = 1 + 2 * I, signal[3] = {unit, 2 * unit, 4 * unit};
            Complex x[3] = {signal[0], signal[1], signal[2]};
            long double n = logical_length(basis, 3);
            Dft *forward = dft_create(basis, 3, SKFFT_FORWARD, orthogonal);
            Dft *inverse = dft_create(basis, 3, SKFFT_INVERSE, orthogonal);
            dft_run(forward, x, 1);
            for (int k = 0; k < 3; k++)
                EXPECT(cabsl(x[k] / (orthogonal ? sqrtl(n) : 1) - unit * wanted[orthogonal][basis - 1][k]) <
                           1e-6,
                       "basis %d, bin %d", basis, k);
            dft_run(inverse, x, 1);
            for (int j = 0; j < 3; j++)
                EXPECT(cabsl(x[j] / n - signal[j]) < tolerance, "basis %d, point %d", basis, j);
            dft_destroy(forward);
            dft_destroy(inverse);
        }
}

static void direct_sums_match_transforms(const char *text) {
    skfft_problem problem = parsed(text);
    Layout layout;
    if (!EXPECT(layout_create(&layout, &problem, false), "%s", failure()))
        return;
    layout.arrays[IN].values = noise_pool(layout.arrays[IN].type);
    layout.arrays[IN].is_noise = true;
    const Array *out = &layout.arrays[OUT];
    Reference reference = reference_create(&layout);
    for (int64_t number = 0; number < element_count(out); number += 97) {
        Index index = {0};
        set_index(&index, out->shape, (1U << out->rank) - 1, number);
        Member member = reference_member(&reference, &index);
        Complex gap = direct_sum(&layout, &index) - reference_output(&reference, &member, &index);
        EXPECT(cabsl(gap) < tolerance * sqrtl(member.typical), "%s: output %lld", text, (long long)number);
        member_destroy(&member);
    }
    reference_destroy(&reference);
}

static void half_precision_is_ieee(void) {
    static const struct {
        skfft_type type;
        uint16_t bits;
        double value;
    } known[] = {{SKFFT_F16, 0x3c00, 1},       {SKFFT_F16, 0xc100, -2.5}, {SKFFT_F16, 0x7bff, 65504},
                 {SKFFT_F16, 0x0001, 0x1p-24}, {SKFFT_F16, 0x0000, 0},    {SKFFT_F16, 0x7c00, INFINITY},
                 {SKFFT_BF16, 0x3f80, 1},      {SKFFT_BF16, 0xc020, -2.5}};
    for (int i = 0; i < COUNT(known); i++) {
        uint16_t bits = 0;
        write_number(&bits, known[i].type, 0, known[i].value * (1 - 1e-6));
        EXPECT(bits == known[i].bits, "%g is written as %#x", known[i].value, bits);
        EXPECT(read_number(&known[i].bits, known[i].type, 0) == known[i].value, "%#x", known[i].bits);
    }
}

int main(void) {
    for (int n = 1; n <= MAX_LENGTH; n++) {
        fourier_matches_its_definition(n, SKFFT_FORWARD);
        fourier_matches_its_definition(n, SKFFT_INVERSE);
    }
    trigonometric_matches_scipy();
    direct_sums_match_transforms("c2c 1100 2 inverse norm=ortho");
    direct_sums_match_transforms("r2c 6x7x30 axes=0,2 in.strides=-300,1,9");
    direct_sums_match_transforms("z2d 9x10 5 columns");
    direct_sums_match_transforms("c2r 1031x3 real_axis=0");
    half_precision_is_ieee();
    return failures > 0;
}
