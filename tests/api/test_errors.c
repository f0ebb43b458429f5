// Bad requests are refused with the right status and a sentence that names the cause.
#include "expect.h"

#include <math.h>

typedef struct {
    const char *problem;
    skfft_status status;
    const char *words;
} Refusal;

static const Refusal REFUSALS[] = {
    {"", SKFFT_INVALID_ARGUMENT, "starts with c2c"},
    {"fft 8", SKFFT_INVALID_ARGUMENT, "\"fft\""},
    {"c2c", SKFFT_INVALID_SIZE, "lengths"},
    {"c2c 8x", SKFFT_INVALID_SIZE, "\"8x\""},
    {"c2c 8\xc3\x97 8", SKFFT_INVALID_ARGUMENT, "ASCII"},
    {"c2c 8 1.5", SKFFT_INVALID_SIZE, "batch"},
    {"c2c 2x2x2x2x2x2x2x2x2", SKFFT_INVALID_SIZE, "up to 8"},
    {"c2c 2x2x2x2x2x2x2x2 2", SKFFT_INVALID_SIZE, "batch"},
    {"c2c 99999999999999999999", SKFFT_INVALID_SIZE, "lengths"},
    {"c2c 8 %s%n", SKFFT_INVALID_ARGUMENT, "\"%s%n\""},
    {"c2c 8 norm=unit", SKFFT_INVALID_ARGUMENT, "backward ortho forward"},
    {"c2c 8 scale", SKFFT_INVALID_ARGUMENT, "scale takes"},
    {"c2c 8 scale=0,5", SKFFT_INVALID_ARGUMENT, "0.5"},
    {"c2c 8 scale=1e-400", SKFFT_INVALID_ARGUMENT, "range of a double"},
    {"c2c 8 4 in.strides=1", SKFFT_INVALID_ARGUMENT, "every axis"},
    {"c2c 8x8 axes=2", SKFFT_INVALID_ARGUMENT, "below the rank"},
    {"c2c 8 columns", SKFFT_INVALID_ARGUMENT, "needs a batch"},
    {"c2c 8 4 columns in.strides=8,1", SKFFT_INVALID_ARGUMENT, "sets the strides"},
    {"c2c 0", SKFFT_INVALID_SIZE, "shape[0]"},
    {"c2c 8x-3", SKFFT_INVALID_SIZE, "shape[1]"},
    {"c2c 8 0", SKFFT_INVALID_SIZE, "at least 1"},
    {"c2c 68719476737", SKFFT_INVALID_SIZE, "2^36"},
    {"c2c 9223372036854775807", SKFFT_INVALID_SIZE, "2^36"},
    {"c2c 4294967296x4294967296", SKFFT_INVALID_SIZE, "2^44"},
    {"c2c 2 9223372036854775807", SKFFT_INVALID_SIZE, "2^44"},
    {"c2c 2 9223372036854775807 columns", SKFFT_INVALID_SIZE, "2^44"},
    {"c2c 3 in.strides=-9223372036854775808", SKFFT_INVALID_SIZE, "in.strides"},
    {"c2c 3 out.strides=2305843009213693952", SKFFT_INVALID_SIZE, "out.strides"},
    {"c2c 3 convolve filter_strides=1125899906842624", SKFFT_INVALID_SIZE, "filter_strides"},
    {"c2c 4194301x4194301", SKFFT_OUT_OF_MEMORY, "one transform"},
    {"c2c 65536x65536x4096 either caller_work_area", SKFFT_OUT_OF_MEMORY, "one transform"},
    {"c2c 8 4 out.strides=7,1", SKFFT_INVALID_ARGUMENT, "out.strides"},
    {"c2c 8 4 out.strides=0,1", SKFFT_INVALID_ARGUMENT, "out.strides"},
    {"c2c 8 scale=inf", SKFFT_INVALID_ARGUMENT, "finite"},
    {"c2c 8 out.type=i16", SKFFT_INVALID_ARGUMENT, "input only"},
    {"c2c 8 real_axis=0", SKFFT_INVALID_ARGUMENT, "real_axis"},
    {"r2c 8 4 real_axis=0", SKFFT_INVALID_ARGUMENT, "real_axis"},
    {"r2c 8x8 real_axis=0,1", SKFFT_INVALID_ARGUMENT, "one bit"},
    {"r2r 8", SKFFT_INVALID_ARGUMENT, "cosine"},
    {"r2c 8 dct2", SKFFT_INVALID_ARGUMENT, "use R2R"},
    {"r2r 1 dct1", SKFFT_INVALID_SIZE, "DCT-I"},
    {"r2r 8 4 basis=dct2,dct2", SKFFT_INVALID_ARGUMENT, "batch axis"},
    {"c2r 8 power", SKFFT_INVALID_ARGUMENT, "power"},
    {"r2c 8 convolve", SKFFT_INVALID_ARGUMENT, "filter"},
    {"c2c 8 convolve inverse", SKFFT_INVALID_ARGUMENT, "direction"},
    {"r2c 8 in.multiplier=complex", SKFFT_INVALID_ARGUMENT, "in.multiplier"},
    {"c2r 8 out.multiplier=complex", SKFFT_INVALID_ARGUMENT, "out.multiplier"},
    {"r2c 8 out.shape=6", SKFFT_INVALID_SIZE, "from 1 to 5"},
    {"c2c 8 4 in.shape=2,8", SKFFT_INVALID_ARGUMENT, "batch axis"},
    {"c2c 8 4 in.centred=0", SKFFT_INVALID_ARGUMENT, "in.centred"},
    {"r2c 8 out.centred=0", SKFFT_INVALID_ARGUMENT, "half spectrum"},
    {"c2c 8 device=gpu1000", SKFFT_NO_DEVICE, ""},
};

static void test_refusals(void) {
    for (int i = 0; i < COUNT(REFUSALS); i++) {
        const Refusal *refusal = &REFUSALS[i];
        skfft_problem problem;
        skfft_plan *plan = NULL;
        skfft_status status = skfft_parse(refusal->problem, &problem);
        if (status == SKFFT_OK)
            status = skfft_plan_create(&plan, &problem);
        EXPECT_OF(refusal->problem, status == refusal->status && !plan);
        EXPECT_OF(refusal->problem, strstr(skfft_error(), refusal->words));
    }
}

static skfft_status estimate(skfft_problem problem) {
    size_t bytes = 0;
    return skfft_estimate(&bytes, &problem);
}

static void test_values_that_text_cannot_spell(void) {
    REFUSED(estimate((skfft_problem){0}), SKFFT_INVALID_SIZE, "shape[0]");
    REFUSED(estimate((skfft_problem){.shape = {4, 0, 4}}), SKFFT_INVALID_SIZE, "shape[1]");
    REFUSED(estimate((skfft_problem){.rank = 9}), SKFFT_INVALID_SIZE, "rank");
    REFUSED(estimate((skfft_problem){.rank = -1}), SKFFT_INVALID_SIZE, "rank");
    REFUSED(estimate((skfft_problem){.shape = {4}, .axes = 2}), SKFFT_INVALID_ARGUMENT, "axes");
    REFUSED(estimate((skfft_problem){.shape = {4}, .kind = 7}), SKFFT_INVALID_ARGUMENT, "kind is 7");
    REFUSED(estimate((skfft_problem){.shape = {4}, .in.type = 99}), SKFFT_INVALID_ARGUMENT, "in.type");
    REFUSED(estimate((skfft_problem){.shape = {4}, .basis = {9}}), SKFFT_INVALID_ARGUMENT, "basis");
    REFUSED(estimate((skfft_problem){.shape = {4}, .scale = NAN}), SKFFT_INVALID_ARGUMENT, "scale");
    REFUSED(estimate((skfft_problem){.shape = {4}, .threads = -1}), SKFFT_INVALID_ARGUMENT, "threads");
    REFUSED(estimate((skfft_problem){.shape = {4}, .device = -1}), SKFFT_INVALID_ARGUMENT, "device");
}

static void test_null_arguments(void) {
    skfft_problem problem = {.shape = {4}};
    skfft_plan *plan = NULL;
    REFUSED(skfft_plan_create(NULL, &problem), SKFFT_INVALID_ARGUMENT, "plan is NULL");
    REFUSED(skfft_plan_create(&plan, NULL), SKFFT_INVALID_ARGUMENT, "problem is NULL");
    REFUSED(skfft_estimate(NULL, &problem), SKFFT_INVALID_ARGUMENT, "work_size is NULL");
    REFUSED(skfft_parse(NULL, &problem), SKFFT_INVALID_ARGUMENT, "text is NULL");
    REFUSED(skfft_execute(NULL, &problem, &problem, NULL), SKFFT_INVALID_ARGUMENT, "plan is NULL");
    REFUSED(skfft_query_device(SKFFT_CPU, NULL), SKFFT_INVALID_ARGUMENT, "info is NULL");
    REFUSED(skfft_allocate(SKFFT_CPU, NULL, 1), SKFFT_INVALID_ARGUMENT, "memory is NULL");
    REFUSED(skfft_copy(SKFFT_CPU, NULL, &problem, 1, NULL), SKFFT_INVALID_ARGUMENT, "to is NULL");
    EXPECT(skfft_work_size(NULL) == 0 && skfft_describe(NULL, 0, NULL, false) == 0);
    SUCCEEDS(skfft_free(SKFFT_CPU, NULL));
    skfft_plan_destroy(NULL);
}

static void test_refused_calls_write_nothing(void) {
    float *before = noise(64);
    float *in = on_device(before, 64 * sizeof *in);
    float *out = in + 32;
    skfft_plan *plan = planned("r2c 8 in.multiplier=real");
    skfft_call call = {.in_multiplier = in};
    REFUSED(skfft_execute(plan, NULL, out, &call), SKFFT_INVALID_ARGUMENT, "in is NULL");
    REFUSED(skfft_execute(plan, in, NULL, &call), SKFFT_INVALID_ARGUMENT, "out is NULL");
    REFUSED(skfft_execute(plan, (char *)in + 2, out, &call), SKFFT_INVALID_ARGUMENT, "align");
    REFUSED(skfft_execute(plan, in, out, NULL), SKFFT_INVALID_ARGUMENT, "in_multiplier is NULL");
    call.in_multiplier = out + 9;
    REFUSED(skfft_execute(plan, in, out, &call), SKFFT_INVALID_ARGUMENT, "within the output");
    call = (skfft_call){.in_multiplier = in, .filter = in};
    REFUSED(skfft_execute(plan, in, out, &call), SKFFT_INVALID_ARGUMENT, "filter is given");
    call = (skfft_call){.in_multiplier = in, .direction = SKFFT_INVERSE};
    REFUSED(skfft_execute(plan, in, out, &call), SKFFT_INVALID_ARGUMENT, "second plan");
    call.direction = 2;
    REFUSED(skfft_execute(plan, in, out, &call), SKFFT_INVALID_ARGUMENT, "direction is 2");
    float after[64];
    copy_now(after, in, sizeof after);
    for (int i = 0; i < 64; i++)
        EXPECT(after[i] == before[i]);
    skfft_plan_destroy(plan);
    free_on_device(in);
    free(before);
}

static void test_structs_of_other_versions(void) {
    struct {
        skfft_problem problem;
        int64_t newer_field;
    } newer = {{.shape = {8}, .threads = -1}, 0};
    size_t bytes = 0;
    SUCCEEDS(skfft_estimate_sized(&bytes, &newer.problem, offsetof(skfft_problem, threads)));
    newer.problem.threads = 0;
    SUCCEEDS(skfft_estimate_sized(&bytes, &newer.problem, sizeof newer));
    newer.newer_field = 1;
    REFUSED(skfft_estimate_sized(&bytes, &newer.problem, sizeof newer), SKFFT_UNSUPPORTED, "newer library");
    REFUSED(skfft_parse_sized("c2c 8 threads=2", &newer.problem, offsetof(skfft_problem, threads)),
            SKFFT_UNSUPPORTED, "compile it again");
}

static void test_device_variable(void) {
    skfft_device_info info;
    setenv("SKFFT_DEVICE", " CPU\r\n", true);
    SUCCEEDS(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info));
    EXPECT(info.device == SKFFT_CPU);
    setenv("SKFFT_DEVICE", "cpus", true);
    REFUSED(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info), SKFFT_INVALID_ARGUMENT, "SKFFT_DEVICE");
}

int main(void) {
    test_refusals();
    test_values_that_text_cannot_spell();
    test_null_arguments();
    test_refused_calls_write_nothing();
    test_structs_of_other_versions();
    test_device_variable();
}
