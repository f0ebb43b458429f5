// Result codes. They are those that cuFFT 12.0.0 gave on an H100, except where a comment says otherwise.
#include "expect.h"

#include <limits.h>
#include <string.h>

enum {
    UNKNOWN_HANDLE = INT_MAX,
    NEEDS_WORK_AREA = 65537, // a prime that is convolved in several passes on any device
    BUFFER_BYTES = 1 << 20,
};

static void *in, *out;
static size_t size;

static mufftHandle planned(int n, mufftType type) {
    mufftHandle plan;
    SUCCEEDS(mufftPlan1d(&plan, n, type, 1));
    return plan;
}

static mufftResult forward(mufftHandle plan) {
    return mufftExecC2C(plan, in, out, MUFFT_FORWARD);
}

static void allocate_buffers(void) {
    static char zeros[BUFFER_BYTES];
    in = device_copy(zeros, sizeof zeros);
    out = device_copy(zeros, sizeof zeros);
}

static void free_buffers(void) {
    SUCCEEDS(musaFree(in));
    SUCCEEDS(musaFree(out));
}

static void versions(void) {
    int version = 0, major = -1, minor = -1, patch = -1;
    SUCCEEDS(mufftGetVersion(&version));
    SUCCEEDS(mufftGetProperty(MAJOR_VERSION, &major));
    SUCCEEDS(mufftGetProperty(MINOR_VERSION, &minor));
    SUCCEEDS(mufftGetProperty(PATCH_LEVEL, &patch));
    HOLDS(major == SKFFT_VERSION_MAJOR && minor == SKFFT_VERSION_MINOR && patch == SKFFT_VERSION_PATCH);
    EXPECT(1000 * major + 100 * minor + patch, version);
    SUCCEEDS(mufftGetVersion(NULL));
    EXPECT(MUFFT_INVALID_TYPE, mufftGetProperty(3, &major));
    EXPECT(MUFFT_INVALID_VALUE, mufftGetProperty(MAJOR_VERSION, NULL));
}

static void unknown_handles(void) {
    mufftHandle stale = planned(8, MUFFT_C2C);
    SUCCEEDS(mufftDestroy(stale));
    mufftHandle successor = planned(8, MUFFT_C2C); // cuFFT would give it the stale number
    const mufftHandle unknown[] = {stale, 0, UNKNOWN_HANDLE, INT_MIN};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) {
        mufftHandle plan = unknown[i];
        EXPECT(MUFFT_INVALID_PLAN, mufftSetStream(plan, NULL));
        EXPECT(MUFFT_INVALID_PLAN, mufftSetAutoAllocation(plan, 0));
        EXPECT(MUFFT_INVALID_PLAN, mufftSetWorkArea(plan, in));
        EXPECT(MUFFT_INVALID_PLAN, mufftSetCompatibilityMode(plan, MUFFT_COMPATIBILITY_DEFAULT));
        EXPECT(MUFFT_INVALID_PLAN, mufftResetPlanProperty(plan, MUFFT_PLAN_PROPERTY_INT64_PATIENT_JIT));
        EXPECT(MUFFT_INVALID_PLAN, mufftGetSize(plan, &size));
        EXPECT(MUFFT_INVALID_PLAN, mufftGetSize1d(plan, 8, MUFFT_C2C, 1, &size));
        EXPECT(MUFFT_INVALID_PLAN, mufftMakePlan1d(plan, 8, MUFFT_C2C, 1, &size));
        EXPECT(MUFFT_INVALID_PLAN, forward(plan));
        EXPECT(MUFFT_INVALID_PLAN, mufftDestroy(plan));
    }
    SUCCEEDS(mufftDestroy(MUFFT_PLAN_NULL));
    SUCCEEDS(mufftDestroy(successor));
}

static void states(void) {
    SUCCEEDS(mufftDestroy(empty_handle()));
    mufftHandle plan = empty_handle();
    SUCCEEDS(mufftSetStream(plan, NULL));
    SUCCEEDS(mufftSetWorkArea(plan, NULL));
    EXPECT(MUFFT_INVALID_PLAN, mufftGetSize(plan, &size));
    EXPECT(MUFFT_INVALID_PLAN, forward(plan));
    EXPECT(MUFFT_INVALID_PLAN, mufftXtExec(plan, in, out, MUFFT_FORWARD));
    EXPECT(MUFFT_INVALID_PLAN, mufftXtSetWorkAreaPolicy(plan, MUFFT_WORKAREA_MINIMAL, &size));
    SUCCEEDS(mufftGetSize1d(plan, 8, MUFFT_C2C, 1, &size));
    EXPECT(MUFFT_INVALID_SIZE, mufftMakePlan1d(plan, 0, MUFFT_C2C, 1, &size));
    SUCCEEDS(mufftMakePlan1d(plan, 8, MUFFT_C2C, 1, &size));
    EXPECT(MUFFT_INVALID_PLAN, mufftMakePlan1d(plan, 16, MUFFT_C2C, 1, &size));
    SUCCEEDS(mufftGetSize1d(plan, 1 << 20, MUFFT_R2C, 1, &size));
    SUCCEEDS(forward(plan));
    SUCCEEDS(mufftDestroy(plan));

    EXPECT(MUFFT_INVALID_SIZE, mufftPlan1d(&plan, 0, MUFFT_C2C, 1));
    EXPECT(0, plan);
}

static mufftResult packed(int rank, int *n, mufftType type, int batch) {
    return mufftEstimateMany(rank, n, NULL, 1, 0, NULL, 1, 0, type, batch, &size);
}

static void shapes(void) {
    mufftHandle plan;
    for (int bad = 0; bad >= -1; bad--) {
        EXPECT(MUFFT_INVALID_SIZE, mufftPlan1d(&plan, bad, MUFFT_C2C, 1));
        EXPECT(MUFFT_INVALID_SIZE, mufftPlan1d(&plan, 8, MUFFT_C2C, bad));
        EXPECT(MUFFT_INVALID_SIZE, mufftPlan2d(&plan, bad, 8, MUFFT_C2C));
        EXPECT(MUFFT_INVALID_SIZE, mufftPlan2d(&plan, 8, bad, MUFFT_C2C));    // cuFFT accepts it
        EXPECT(MUFFT_INVALID_SIZE, mufftPlan3d(&plan, 8, 8, bad, MUFFT_C2C)); // likewise
        EXPECT(MUFFT_INVALID_SIZE, packed(1, &bad, MUFFT_C2C, 1));
        EXPECT(MUFFT_INVALID_SIZE, packed(1, INTS(8), MUFFT_C2C, bad));
        EXPECT(MUFFT_INVALID_VALUE, packed(bad, INTS(8), MUFFT_C2C, 1));
    }
    EXPECT(MUFFT_INVALID_VALUE, packed(4, INTS(4, 4, 4, 4), MUFFT_C2C, 1));
    HOLDS(strstr(skfft_error(), "rank is 4") != NULL);
    EXPECT(MUFFT_INVALID_TYPE, mufftPlan1d(&plan, 8, 0x2b, 1));
    EXPECT(MUFFT_INVALID_TYPE, mufftPlan1d(&plan, 0, 0, 1));
}

static mufftResult size_of(mufftHandle plan, long long n, long long batch) {
    return mufftGetSizeMany64(plan, 1, &n, NULL, 1, 0, NULL, 1, 0, MUFFT_C2C, batch, &size);
}

static void huge_sizes(void) {
    mufftHandle plan = empty_handle();
    SUCCEEDS(mufftGetSize1d(plan, 1024, MUFFT_C2C, 1 << 23, &size));
    SUCCEEDS(size_of(plan, 1LL << 32, 1));
    SUCCEEDS(size_of(plan, 131, 1 << 26));                      // cuFFT cannot do it
    EXPECT(MUFFT_INVALID_SIZE, size_of(plan, 1024, 1LL << 60)); // cuFFT accepts it
    long long *embed = LONGS(8, LLONG_MAX);
    EXPECT(MUFFT_INVALID_VALUE,
           mufftGetSizeMany64(plan, 2, LONGS(8, 8), embed, 2, 1, embed, 2, 1, MUFFT_C2C, 1, &size));
    SUCCEEDS(mufftDestroy(plan));
}

static void null_pointers(void) {
    mufftHandle plan = empty_handle();
    EXPECT(MUFFT_INVALID_VALUE, mufftCreate(NULL));
    EXPECT(MUFFT_INVALID_VALUE, mufftPlan1d(NULL, 8, MUFFT_C2C, 1));
    EXPECT(MUFFT_INVALID_VALUE, packed(1, NULL, MUFFT_C2C, 1));
    EXPECT(MUFFT_INVALID_VALUE, mufftEstimate1d(8, MUFFT_C2C, 1, NULL));
    EXPECT(MUFFT_INVALID_VALUE, mufftMakePlan1d(plan, 8, MUFFT_C2C, 1, NULL));
    SUCCEEDS(mufftMakePlan1d(plan, 8, MUFFT_C2C, 1, &size));
    EXPECT(MUFFT_INVALID_VALUE, mufftGetSize(plan, NULL));
    EXPECT(MUFFT_INVALID_VALUE, mufftExecC2C(plan, NULL, out, MUFFT_FORWARD)); // cuFFT faults
    EXPECT(MUFFT_INVALID_VALUE, mufftExecC2C(plan, in, NULL, MUFFT_FORWARD));  // cuFFT: EXEC_FAILED
    SUCCEEDS(mufftDestroy(plan));
}

static mufftResult strided(int istride, int idist, int ostride, int odist, int batch) {
    int n = 8;
    return mufftEstimateMany(1, &n, &n, istride, idist, &n, ostride, odist, MUFFT_C2C, batch, &size);
}

static mufftResult embedded(int *inembed, int *onembed) {
    return mufftEstimateMany(2, INTS(4, 8), inembed, 1, 40, onembed, 1, 40, MUFFT_C2C, 2, &size);
}

static void bad_layouts(void) {
    for (int bad = 0; bad >= -1; bad--) {
        EXPECT(MUFFT_INVALID_VALUE, strided(bad, 8, 1, 8, 2));
        EXPECT(MUFFT_INVALID_VALUE, strided(1, bad, 1, 8, 2));
        EXPECT(MUFFT_INVALID_VALUE, strided(1, 8, bad, 8, 2));
        EXPECT(MUFFT_INVALID_VALUE, strided(1, 8, 1, bad, 2));
        EXPECT(MUFFT_INVALID_VALUE, strided(1, bad, 1, bad, 1));
    }
    EXPECT(MUFFT_INVALID_VALUE, embedded(INTS(4, -8), INTS(4, 8)));
    // Outputs that overlap, which cuFFT accepts and gets wrong.
    EXPECT(MUFFT_INVALID_VALUE, strided(1, 8, 1, 3, 4));
    EXPECT(MUFFT_INVALID_VALUE, embedded(INTS(4, 8), INTS(4, 6)));
}

static void directions_and_types(void) {
    mufftHandle complex = planned(8, MUFFT_C2C), real = planned(8, MUFFT_R2C);
    for (int direction = -2; direction <= 2; direction += 2) {
        EXPECT(MUFFT_INVALID_VALUE, mufftExecC2C(complex, in, out, direction));
        EXPECT(MUFFT_INVALID_VALUE, mufftXtExec(complex, in, out, direction));
        SUCCEEDS(mufftXtExec(real, in, out, direction)); // cuFFT refuses it
    }
    EXPECT(MUFFT_INVALID_VALUE, mufftExecC2R(real, in, out));
    // cuFFT accepts the rest.
    EXPECT(MUFFT_INVALID_VALUE, mufftExecD2Z(real, in, out));
    EXPECT(MUFFT_INVALID_VALUE, forward(real));
    EXPECT(MUFFT_INVALID_VALUE, mufftExecR2C(complex, in, out));
    EXPECT(MUFFT_INVALID_VALUE, mufftExecZ2Z(complex, in, out, MUFFT_FORWARD));
    SUCCEEDS(mufftDestroy(complex));
    SUCCEEDS(mufftDestroy(real));
}

static mufftResult skewed(mufftType type, int in_bytes, int out_bytes) {
    mufftHandle plan = planned(64, type);
    mufftResult result = mufftXtExec(plan, (char *)in + in_bytes, (char *)out + out_bytes, MUFFT_FORWARD);
    SUCCEEDS(mufftDestroy(plan));
    return result;
}

static void misaligned_data(void) {
    EXPECT(MUFFT_INVALID_VALUE, skewed(MUFFT_C2C, 4, 0));
    EXPECT(MUFFT_INVALID_VALUE, skewed(MUFFT_C2C, 0, 4));
    EXPECT(MUFFT_INVALID_VALUE, skewed(MUFFT_Z2Z, 8, 0));
    EXPECT(MUFFT_INVALID_VALUE, skewed(MUFFT_R2C, 2, 0));
    SUCCEEDS(skewed(MUFFT_C2C, 8, 8));
}

static mufftResult typed(musaDataType input, musaDataType output, musaDataType execution) {
    mufftHandle plan = empty_handle();
    mufftResult result =
        mufftXtGetSizeMany(plan, 1, LONGS(12), NULL, 1, 0, input, NULL, 1, 0, output, 1, &size, execution);
    SUCCEEDS(mufftDestroy(plan));
    return result;
}

static void data_types(void) {
    const musaDataType complex_int8 = 7;
    SUCCEEDS(typed(MUSA_R_32F, MUSA_C_32F, MUSA_R_32F));
    SUCCEEDS(typed(MUSA_C_16F, MUSA_C_16F, MUSA_C_16F)); // cuFFT needs a power of two
    EXPECT(MUFFT_INVALID_TYPE, typed(MUSA_R_32F, MUSA_R_32F, MUSA_C_32F));
    EXPECT(MUFFT_INVALID_TYPE, typed(MUSA_C_32F, MUSA_C_64F, MUSA_C_64F));
    EXPECT(MUFFT_INVALID_TYPE, typed(MUSA_C_32F, MUSA_C_32F, MUSA_C_64F));
    EXPECT(MUFFT_INVALID_TYPE, typed(MUSA_C_16F, MUSA_C_16F, MUSA_C_32F));
    EXPECT(MUFFT_INVALID_TYPE, typed(complex_int8, complex_int8, complex_int8));
}

static void work_areas(void) {
    size_t estimated = 0, reported = 0;
    mufftHandle plan = empty_handle();
    SUCCEEDS(mufftSetAutoAllocation(plan, 0));
    SUCCEEDS(mufftEstimate1d(NEEDS_WORK_AREA, MUFFT_C2C, 1, &estimated));
    SUCCEEDS(mufftMakePlan1d(plan, NEEDS_WORK_AREA, MUFFT_C2C, 1, &size));
    SUCCEEDS(mufftGetSize(plan, &reported));
    HOLDS(size > 0 && estimated == size && reported == size);
    EXPECT(MUFFT_NO_WORKSPACE, forward(plan));
    SUCCEEDS(mufftDestroy(plan));

    plan = planned(NEEDS_WORK_AREA, MUFFT_C2C);
    EXPECT(MUFFT_INVALID_SIZE, mufftXtSetWorkAreaPolicy(plan, MUFFT_WORKAREA_MINIMAL, &size));
    SUCCEEDS(mufftSetAutoAllocation(plan, 0));
    SUCCEEDS(forward(plan));
    SUCCEEDS(mufftSetWorkArea(plan, NULL));
    EXPECT(MUFFT_NO_WORKSPACE, forward(plan));
    SUCCEEDS(mufftDestroy(plan));
}

static void policies(void) {
    mufftHandle plan = planned(8, MUFFT_C2C);
    SUCCEEDS(mufftXtSetWorkAreaPolicy(plan, MUFFT_WORKAREA_MINIMAL, &size));
    EXPECT(0, size);
    SUCCEEDS(mufftSetWorkArea(plan, NULL));
    SUCCEEDS(forward(plan));
    EXPECT(MUFFT_INVALID_PLAN, mufftXtSetWorkAreaPolicy(plan, MUFFT_WORKAREA_USER, &size));
    EXPECT(MUFFT_INVALID_PLAN, mufftXtSetWorkAreaPolicy(plan, MUFFT_WORKAREA_PERFORMANCE, &size));
    EXPECT(MUFFT_INVALID_VALUE, mufftXtSetWorkAreaPolicy(plan, 9, &size)); // cuFFT accepts it
    EXPECT(MUFFT_INVALID_VALUE, mufftSetCompatibilityMode(plan, 4));
    SUCCEEDS(mufftDestroy(plan));
}

static void properties(void) {
    const mufftProperty patient = MUFFT_PLAN_PROPERTY_INT64_PATIENT_JIT;
    const mufftProperty threads = MUFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS;
    mufftHandle plan = empty_handle();
    long long value = -1;
    SUCCEEDS(mufftSetPlanPropertyInt64(plan, patient, 5));
    HOLDS(mufftGetPlanPropertyInt64(plan, patient, &value) == MUFFT_SUCCESS && value == 1);
    SUCCEEDS(mufftResetPlanProperty(plan, patient));
    HOLDS(mufftGetPlanPropertyInt64(plan, patient, &value) == MUFFT_SUCCESS && value == 0);
    EXPECT(MUFFT_NOT_SUPPORTED, mufftSetPlanPropertyInt64(plan, threads, 4));
    EXPECT(MUFFT_NOT_SUPPORTED, mufftGetPlanPropertyInt64(plan, threads, &value));
    EXPECT(MUFFT_INVALID_VALUE, mufftGetPlanPropertyInt64(plan, 0, &value));
    EXPECT(MUFFT_INVALID_VALUE, mufftSetPlanPropertyInt64(plan, 99, 1));
    EXPECT(MUFFT_INVALID_VALUE, mufftGetPlanPropertyInt64(plan, patient, NULL));
    SUCCEEDS(mufftMakePlan1d(plan, 8, MUFFT_C2C, 1, &size));
    EXPECT(MUFFT_NOT_SUPPORTED, mufftSetPlanPropertyInt64(plan, patient, 1));
    EXPECT(MUFFT_NOT_SUPPORTED, mufftResetPlanProperty(plan, patient));
    SUCCEEDS(mufftGetPlanPropertyInt64(plan, patient, &value));
    SUCCEEDS(mufftDestroy(plan));
}

int main(int argc, char **argv) {
    void (*const tests[])(void) = {allocate_buffers,
                                   versions,
                                   unknown_handles,
                                   states,
                                   shapes,
                                   huge_sizes,
                                   null_pointers,
                                   bad_layouts,
                                   directions_and_types,
                                   misaligned_data,
                                   data_types,
                                   work_areas,
                                   policies,
                                   properties,
                                   free_buffers,
                                   NULL};
    return run_tests(argc, argv, tests);
}
