// Work areas, batches cut into slices, and buffers that overlap.
#include "expect.h"

enum { WORK_LIMIT = 64 << 20 };

static size_t estimated(skfft_problem problem) {
    size_t bytes = 0;
    SUCCEEDS(skfft_estimate(&bytes, &problem));
    return bytes;
}

static void test_work_is_bounded(void) {
    static const char *const BATCHES[] = {"c2r 131x137 10007", "c2c 1000003 1001",
                                          "h2h 4194304 999",   "z2d 512x512x512 77",
                                          "r2c 10007 100003",  "r2r 1009x9 10007 convolve"};
    static const char *const WAYS[] = {"", "inplace", "either", "columns"};
    for (int i = 0; i < COUNT(BATCHES); i++) {
        for (int way = 0; way < COUNT(WAYS); way++) {
            char text[128];
            snprintf(text, sizeof text, "%s %s", BATCHES[i], WAYS[way]);
            skfft_problem two = parsed(text);
            two.shape[0] = 2;
            size_t bytes = estimated(parsed(text));
            EXPECT_OF(text, bytes <= WORK_LIMIT || bytes <= estimated(two));
        }
    }
}

// Rotating a spectrum in place takes a temporary as large as the batch, so a large batch is sliced.
// Out of place it takes none.
static void test_slices(const char *layout, size_t floats, const char *slices) {
    char text[4096];
    snprintf(text, sizeof text, "%s inplace device=cpu", layout);
    skfft_plan *sliced = planned(text);
    EXPECT(skfft_work_size(sliced) == estimated(parsed(text)) && skfft_work_size(sliced) <= WORK_LIMIT);
    snprintf(text, sizeof text, "%s device=cpu", layout);
    skfft_plan *whole = planned(text);
    skfft_describe(text, sizeof text, sliced, false);
    EXPECT_OF(text, strstr(text, slices) && strstr(text, "remainder"));

    float *data = noise(floats);
    float *wanted = noise(floats);
    float *multiplier = noise(floats / 64);
    skfft_call call = {.out_multiplier = multiplier};
    SUCCEEDS(skfft_execute(whole, data, wanted, &call));
    SUCCEEDS(skfft_execute(sliced, data, data, &call));
    EXPECT_OF(layout, agree(data, wanted, floats));
    skfft_plan_destroy(sliced);
    skfft_plan_destroy(whole);
    free(data);
    free(wanted);
    free(multiplier);
}

static void test_callers_work_area(void) {
    enum { INPUTS = 12 * 10, OUTPUTS = 5 * 7 };
    keep_jobs_apart(true);
    skfft_plan *plan = planned("r2r 12x10 dct2 out.shape=5,7 caller_work_area");
    skfft_plan *with_its_own = planned("r2r 12x10 dct2 out.shape=5,7");
    keep_jobs_apart(false);
    size_t bytes = skfft_work_size(plan);
    float *values = noise(INPUTS);
    float *in = on_device(values, sizeof(float[INPUTS]));
    float *out = on_device(NULL, sizeof(float[2 * OUTPUTS]));
    char *area = on_device(NULL, bytes + 1);
    REFUSED(skfft_execute(plan, in, out, NULL), SKFFT_INVALID_ARGUMENT, "work_area is NULL");
    REFUSED(skfft_execute(plan, in, out, &(skfft_call){.work_area = in + 1}), SKFFT_INVALID_ARGUMENT,
            "overlaps in");
    SUCCEEDS(skfft_execute(plan, in, out, &(skfft_call){.work_area = area + 1}));
    SUCCEEDS(skfft_execute(with_its_own, in, out + OUTPUTS, NULL));
    float results[2 * OUTPUTS];
    copy_now(results, out, sizeof results);
    EXPECT(agree(results, results + OUTPUTS, OUTPUTS));
    skfft_plan_destroy(plan);
    skfft_plan_destroy(with_its_own);
    free_on_device(area);
    free_on_device(in);
    free_on_device(out);
    free(values);
}

static void test_output_overlapping_input(const char *text) {
    enum { FLOATS = 2 * 16 * 40, ROOM = 4 * FLOATS };
    static const int SHIFTS[] = {FLOATS, 0, 2, -2, FLOATS - 2, 2 - FLOATS}; // the first is clear of it
    skfft_plan *plan = planned(text);
    float *values = noise(ROOM);
    float results[COUNT(SHIFTS)][FLOATS];
    for (int i = 0; i < COUNT(SHIFTS); i++) {
        float *memory = on_device(values, sizeof(float[ROOM]));
        float *out = memory + FLOATS + SHIFTS[i];
        SUCCEEDS(skfft_execute(plan, memory + FLOATS + (strstr(text, "=-") ? FLOATS - 32 : 0), out, NULL));
        copy_now(results[i], out, sizeof results[i]);
        EXPECT_OF(text, agree(results[i], results[0], FLOATS));
        free_on_device(memory);
    }
    skfft_plan_destroy(plan);
    free(values);
}

static void test_next_fast_length(void) {
    for (int64_t n = 1; n < INT64_C(1) << 36; n += n / 3 + 1) {
        int64_t fast = skfft_next_fast_length(n, SKFFT_C2C);
        int64_t fast_real = skfft_next_fast_length(n, SKFFT_R2C);
        EXPECT(fast >= n && fast < 2 * n && fast_real >= n && fast_real < 2 * n);
        EXPECT(n == 1 || fast_real % 2 == 0);
    }
    EXPECT(skfft_next_fast_length(1021, SKFFT_C2C) == 1024);
    EXPECT(skfft_next_fast_length(0, SKFFT_C2C) == 0 && skfft_next_fast_length(INT64_MAX, SKFFT_R2C) == 0);
}

int main(void) {
    test_work_is_bounded();
    test_slices("c2c 64 140001 out.centred=1 out.multiplier=real out.multiplier_strides=1,0", 2 * 64 * 140001,
                "1 slices");
    test_slices("c2c 2x64x140001 axes=1 out.centred=1 out.multiplier=real out.multiplier_strides=1,0,2",
                2 * 2 * 64 * 140001, "2 slices");
    test_callers_work_area();
    test_output_overlapping_input("c2c 16 40");
    test_output_overlapping_input("c2c 16 40 inplace");
    test_output_overlapping_input("c2c 16 40 either in.strides=-16,1");
    test_next_fast_length();
}
