// Inputs that have broken other FFT libraries, with the results that they must give.
// With the argument "huge", it runs those that take long at their full size instead.
#include "check/full.h"
#include "expect.h"
#include <string.h>

// Takes, soils and frees memory, where a plan must not be keeping anything.
static bool churn(skfft_device device, const void *rubbish, size_t bytes) {
    void *memory = NULL;
    return succeeded(skfft_allocate(device, &memory, bytes)) &&
           succeeded(skfft_copy(device, memory, rubbish, bytes, NULL)) &&
           succeeded(skfft_synchronize(device, NULL)) && succeeded(skfft_free(device, memory));
}

// Runs a problem twice, with an input that starts `offset` bytes into its allocation. The output
// keeps what it held wherever the transform does not write.
static void transform(const char *text, const void *in, size_t in_bytes, void *out, size_t out_bytes,
                      size_t offset) {
    skfft_problem problem = parsed(text);
    skfft_device device = problem.device;
    skfft_plan *plan = NULL;
    char *from = NULL, *to = NULL, *in_after = allocate(in_bytes, 1), *first = allocate(out_bytes, 1);
    bool ok = succeeded(skfft_plan_create(&plan, &problem)) &&
              succeeded(skfft_allocate(device, (void **)&from, offset + in_bytes)) &&
              succeeded(skfft_allocate(device, (void **)&to, out_bytes)) &&
              succeeded(skfft_copy(device, from + offset, in, in_bytes, NULL)) &&
              succeeded(skfft_copy(device, to, out, out_bytes, NULL)) &&
              succeeded(skfft_execute(plan, from + offset, to, NULL)) &&
              succeeded(skfft_copy(device, first, to, out_bytes, NULL)) && churn(device, in, in_bytes) &&
              succeeded(skfft_execute(plan, from + offset, to, NULL)) &&
              succeeded(skfft_copy(device, out, to, out_bytes, NULL)) &&
              succeeded(skfft_copy(device, in_after, from + offset, in_bytes, NULL)) &&
              succeeded(skfft_synchronize(device, NULL));
    if (EXPECT(ok, "%s: %s", text, failure())) {
        EXPECT(memcmp(in, in_after, in_bytes) == 0, "%s changed its input", text);
        EXPECT(memcmp(first, out, out_bytes) == 0, "%s gave other bits the second time", text);
    }
    skfft_free(device, from);
    skfft_free(device, to);
    skfft_plan_destroy(plan);
    free(in_after);
    free(first);
}

#define TRANSFORM(text, in, out) transform(text, in, sizeof(in), out, sizeof(out), 0)

static void expect_numbers(const char *text, const void *found, skfft_type type, const double *wanted,
                           int count) {
    for (int i = 0; i < count; i++)
        EXPECT(fabs(read_number(found, type, i) - wanted[i]) < 1e-4, "%s: number %d is %g and should be %g",
               text, i, read_number(found, type, i), wanted[i]);
}

static void unit_axis(void) {
    double ramp[3][11][2] = {0}, spectrum[3][11][2] = {0};
    for (int i = 0; i < 3 * 11; i++)
        ramp[i / 11][i % 11][1] = i % 11;
    TRANSFORM("z2z 1x11 3", ramp, spectrum);
    for (int member = 0; member < 3; member++)
        expect_numbers("z2z 1x11 3", spectrum[member], SKFFT_F64, (double[]){0, 55, -18.7313, -5.5}, 4);

    float signal[] = {1, 2, 3, 4}, tall[8] = {0}, wide[6] = {0}, back[4] = {0};
    TRANSFORM("r2c 4x1", signal, tall);
    TRANSFORM("c2r 4x1", tall, back);
    expect_numbers("4x1", back, SKFFT_F32, (double[]){4, 8, 12, 16}, 4);
    memset(back, 0, sizeof back);
    TRANSFORM("r2c 1x4", signal, wide);
    TRANSFORM("c2r 1x4", wide, back);
    expect_numbers("1x4", back, SKFFT_F32, (double[]){4, 8, 12, 16}, 4);
}

static void strides_with_gaps(void) {
    const char *text = "r2c 4 2 in.strides=8,2 out.strides=9,3";
    const double spectra[6][2] = {{8, 0}, {3, 1}, {-6, 0}, {-2, 0}, {-4, 22}, {38, 0}},
                 untouched[] = {77, 77};
    float in[] = {2, NAN, 3, NAN, -1, NAN, 4, NAN, 7, NAN, -21, NAN, 11, NAN, 1}, out[18][2];
    for (int i = 0; i < 18; i++)
        out[i][0] = out[i][1] = 77;
    TRANSFORM(text, in, out);
    for (int i = 0; i < 18; i++)
        expect_numbers(text, out[i], SKFFT_F32, i % 3 ? untouched : spectra[i / 3], 2);
}

static void spectra_that_are_not_hermitian(void) {
    static float spectrum[4097][2] = {{1, 100}}, signal[8192];
    TRANSFORM("c2r 8192", spectrum, signal);
    for (int i = 0; i < COUNT(signal) && !failures; i++)
        expect_numbers("c2r 8192", &signal[i], SKFFT_F32, (double[]){1}, 1);

    double square[] = {1, 1, 2, 2, 3, 3, 4, 4}, image[4] = {0};
    TRANSFORM("z2d 2x2", square, image);
    expect_numbers("z2d 2x2", image, SKFFT_F64, (double[]){10, -2, -4, 0}, 4);
}

static void ones_at_an_odd_address(const char *text, skfft_type type, int side) {
    int64_t points = (int64_t)side * side * side, numbers = 2LL * side * side * (side / 2 + 1),
            size = number_bytes(type);
    void *ones = allocate(points, size), *spectrum = allocate(numbers, size);
    for (int64_t i = 0; i < points; i++)
        write_number(ones, type, i, 1);
    transform(text, ones, points * size, spectrum, numbers * size, size);
    double worst = 0;
    for (int64_t i = 0; i < numbers && !isnan(worst); i++) {
        double error = fabs(read_number(spectrum, type, i) / points - (i == 0));
        worst = error <= worst ? worst : error;
    }
    EXPECT(worst < (type == SKFFT_F64 ? 1e-15 : 4e-7), "%s of ones is off by %g", text, worst);
    free(ones);
    free(spectrum);
}

static void half_precision_overflows_only_where_it_must(void) {
    static uint16_t in[64 * 64 * 64], out[64 * 64 * 33 * 2];
    Random random = {1};
    for (int i = 0; i < COUNT(in); i++)
        write_number(in, SKFFT_F16, i, random_fraction(&random));
    for (int scaled = 0; scaled < 2; scaled++) {
        TRANSFORM(scaled ? "r2c 64x64x64 in.type=f16 out.type=f16 norm=ortho"
                         : "r2c 64x64x64 in.type=f16 out.type=f16",
                  in, out);
        int overflows = 0;
        for (int i = 0; i < COUNT(out); i++)
            overflows += !isfinite(read_number(out, SKFFT_F16, i));
        double first = read_number(out, SKFFT_F16, 0);
        EXPECT(scaled ? overflows == 0 && fabs(first - 256) < 2 : overflows == 1 && isinf(first),
               "%d overflows, and bin 0 is %g", overflows, first);
    }
}

// cases.txt has these sizes too, and there they are compared with the reference.
static void noise_repeats_exactly(const char *text, int side) {
    int64_t numbers = 2LL * side * side;
    float *in = allocate(numbers, sizeof *in), *out = allocate(numbers, sizeof *out);
    fill_randomly(in, SKFFT_F32, numbers, &(Random){1});
    transform(text, in, numbers * sizeof *in, out, numbers * sizeof *out, 0);
    free(in);
    free(out);
}

static double large_mean(const Index *index, int part, Random *random) {
    (void)index;
    return (part ? -300 : 1000) + random_fraction(random);
}

static void expect_right(const char *text, InputRule *rule) {
    skfft_problem problem = parsed(text);
    double error = 0;
    EXPECT(check_fully(&problem, rule, &error), "%s: %s", text, failure());
}

int main(int argc, char **argv) {
    need_device();
    if (argc > 1 && strcmp(argv[1], "huge") == 0) {
        noise_repeats_exactly("c2c 5999x5999", 5999);
        expect_right("c2c 1208x1208", large_mean);
        return failures > 0;
    }
    noise_repeats_exactly("c2c 119x119", 119);
    unit_axis();
    strides_with_gaps();
    spectra_that_are_not_hermitian();
    ones_at_an_odd_address("r2c 98x98x98", SKFFT_F32, 98);
    ones_at_an_odd_address("d2z 35x35x35", SKFFT_F64, 35);
    half_precision_overflows_only_where_it_must();
    expect_right("c2c 302x302", large_mean);
    expect_right("z2z 100 inverse scale=0.01", NULL);
    return failures > 0;
}
