// Refusals, work areas, streams and failures. It runs on the CPU and on two simulated GPUs, where
// work that is out of order or in the wrong context fails.
#include "simulator.h"
#include "trial.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

enum { SIDE = 32, POINTS = SIDE * SIDE };

static int pair[] = {1, 0};
static size_t sizes[2];

static mufftHandle on_pair(void) {
    mufftHandle plan;
    EXPECT(!mufftCreate(&plan) && !mufftXtSetGPUs(plan, 2, pair));
    return plan;
}

static void check_lists_and_sizes(void) {
    mufftHandle plan;
    EXPECT(!mufftCreate(&plan));
    EXPECT(mufftXtSetGPUs(plan, 1, pair) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtSetGPUs(plan, 2, NULL) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtSetGPUs(plan, 2, (int[]){0, 99}) == MUFFT_INVALID_DEVICE);
    EXPECT(mufftXtSetGPUs(plan, 2, (int[]){-1, 0}) == MUFFT_INVALID_DEVICE);
    EXPECT(!mufftXtSetGPUs(plan, 3, (int[]){0, 0, 0}) && !mufftXtSetGPUs(plan, 2, pair));
    EXPECT(mufftMakePlan1d(plan, 32, MUFFT_C2C, 1, sizes) == MUFFT_INVALID_SIZE);
    EXPECT(mufftMakePlan1d(plan, 96, MUFFT_C2C, 1, sizes) == MUFFT_INVALID_SIZE);
    EXPECT(mufftMakePlan1d(plan, 64, MUFFT_R2C, 1, sizes) == MUFFT_INVALID_SIZE);
    EXPECT(mufftMakePlan2d(plan, 16, 64, MUFFT_C2C, sizes) == MUFFT_INVALID_SIZE);
    EXPECT(mufftMakePlan2d(plan, 1, 1, MUFFT_C2C, sizes) == MUFFT_INVALID_SIZE);
    EXPECT(mufftXtMakePlanMany(plan, 1, (long long[]){64}, NULL, 1, 0, MUSA_C_16F, NULL, 1, 0, MUSA_C_16F, 2,
                               sizes, MUSA_C_16F) == MUFFT_SETUP_FAILED);
    int n[] = {33, 35}, wide[] = {33, 40};
    EXPECT(mufftMakePlanMany(plan, 1, n, n, 4, 1, n, 4, 1, MUFFT_C2C, 4, sizes) == MUFFT_NOT_SUPPORTED);
    EXPECT(mufftMakePlanMany(plan, 2, n, wide, 1, 1, n, 1, 1, MUFFT_C2C, 1, sizes) == MUFFT_NOT_SUPPORTED);

    size_t estimates[2];
    musaLibXtDesc *data;
    EXPECT(!mufftGetSize2d(plan, 33, 35, MUFFT_C2C, estimates));
    EXPECT(!mufftMakePlanMany(plan, 2, n, n, 1, 1, n, 1, 1, MUFFT_C2C, 1, sizes));
    EXPECT(memcmp(estimates, sizes, sizeof sizes) == 0);
    EXPECT(mufftXtSetGPUs(plan, 2, pair) == MUFFT_INVALID_PLAN);
    EXPECT(!mufftXtMalloc(plan, &data, MUFFT_XT_FORMAT_INPLACE));
    EXPECT(data->descriptor->size[0] == 4760 && data->descriptor->size[1] == 4488); // as cuFFT's are
    EXPECT(!mufftXtFree(data) && !mufftXtFree(NULL) && !mufftDestroy(plan));

    EXPECT(!mufftPlan1d(&plan, 64, MUFFT_C2C, 1) && !mufftXtMalloc(plan, &data, MUFFT_XT_FORMAT_INPLACE));
    EXPECT(mufftXtExecDescriptorC2C(plan, data, data, MUFFT_FORWARD) == MUFFT_EXEC_FAILED);
    EXPECT(!mufftXtFree(data) && !mufftDestroy(plan));
}

static void check_formats(void) {
    static mufftComplex host[POINTS];
    mufftHandle plan = on_pair();
    musaLibXtDesc *a, *b;
    EXPECT(!mufftMakePlan1d(plan, POINTS, MUFFT_C2C, 1, sizes));
    EXPECT(mufftXtMalloc(plan, &a, MUFFT_XT_FORMAT_DISTRIBUTED_INPUT) == MUFFT_INVALID_VALUE);
    EXPECT(!mufftXtMalloc(plan, &a, MUFFT_XT_FORMAT_INPLACE));
    EXPECT(!mufftXtMalloc(plan, &b, MUFFT_XT_FORMAT_INPLACE_SHUFFLED));
    EXPECT(mufftExecC2C(plan, host, host, MUFFT_FORWARD) == MUFFT_INTERNAL_ERROR);
    EXPECT(mufftXtExecDescriptorC2C(plan, a, b, MUFFT_FORWARD) == MUFFT_EXEC_FAILED);
    EXPECT(mufftXtExecDescriptorC2C(plan, b, b, MUFFT_FORWARD) == MUFFT_INVALID_TYPE);
    EXPECT(mufftXtExecDescriptorC2C(plan, a, a, 0) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtExecDescriptorZ2Z(plan, a, a, MUFFT_FORWARD) == MUFFT_INVALID_VALUE);
    EXPECT(mufftXtMemcpy(plan, b, host, MUFFT_COPY_HOST_TO_DEVICE) == MUFFT_INVALID_TYPE);
    EXPECT(mufftXtMemcpy(plan, b, a, MUFFT_COPY_DEVICE_TO_DEVICE) == MUFFT_INTERNAL_ERROR);
    EXPECT(mufftXtMemcpy(plan, a, a, MUFFT_COPY_DEVICE_TO_DEVICE) == MUFFT_INVALID_VALUE);
    b->subFormat = INPUT_SHUFFLED;
    EXPECT(mufftXtMemcpy(plan, host, b, MUFFT_COPY_DEVICE_TO_HOST) == MUFFT_INVALID_TYPE);
    a->descriptor->size[1]--;
    EXPECT(mufftXtExecDescriptor(plan, a, a, MUFFT_FORWARD) == MUFFT_INVALID_VALUE);
    EXPECT(!mufftXtFree(a) && !mufftXtFree(b) && !mufftDestroy(plan));
}

// Five impulses of four points, two apart, with ten elements from each to the next.
static void check_strided_batch(void) {
    enum { BATCH = 5, DISTANCE = 10 };
    mufftComplex host[BATCH * DISTANCE] = {0};
    for (int b = 0; b < BATCH; b++)
        host[b * DISTANCE].x = (float)b + 1;
    mufftHandle plan = on_pair();
    musaLibXtDesc *data;
    int n = 4;
    EXPECT(!mufftMakePlanMany(plan, 1, &n, &n, 2, DISTANCE, &n, 2, DISTANCE, MUFFT_C2C, BATCH, sizes));
    EXPECT(!mufftXtMalloc(plan, &data, MUFFT_XT_FORMAT_INPLACE));
    EXPECT(!mufftXtMemcpy(plan, data, host, MUFFT_COPY_HOST_TO_DEVICE));
    EXPECT(!mufftXtExecDescriptorC2C(plan, data, data, MUFFT_FORWARD));
    EXPECT(!mufftXtMemcpy(plan, host, data, MUFFT_COPY_DEVICE_TO_HOST));
    for (int i = 0; i < BATCH * DISTANCE; i++) {
        int height = i % 2 || i % DISTANCE >= 2 * n ? 0 : i / DISTANCE + 1;
        EXPECT(host[i].x == (float)height);
    }
    EXPECT(!mufftXtFree(data) && !mufftDestroy(plan));
}

// The caller brings the descriptor, the work areas and a stream, and orders nothing by itself but that
// stream. A transform there and back multiplies by the number of points.
static void check_callers_own(void) {
    static mufftComplex host[POINTS];
    const size_t half = sizeof host / 2;
    musaXtDesc parts = {.nGPUs = 2, .GPUs = {pair[0], pair[1]}, .size = {half, half}};
    musaLibXtDesc data = {.descriptor = &parts, .subFormat = NATURAL};
    void *areas[2], *stream;
    mufftHandle plan = on_pair();
    EXPECT(!mufftSetAutoAllocation(plan, 0) && !mufftMakePlan2d(plan, SIDE, SIDE, MUFFT_C2C, sizes));
    EXPECT(!skfft_stream_create(device_of(1), &stream) && !mufftSetStream(plan, stream));
    for (int i = 0; i < POINTS; i++)
        host[i] = (mufftComplex){(float)i, 1};
    for (int i = 0; i < 2; i++) {
        EXPECT(!skfft_allocate(device_of(pair[i]), &parts.data[i], half));
        EXPECT(!skfft_allocate(device_of(pair[i]), &areas[i], sizes[i]));
    }
    EXPECT(mufftXtExecDescriptorC2C(plan, &data, &data, MUFFT_FORWARD) == MUFFT_NO_WORKSPACE);
    EXPECT(!mufftXtSetWorkArea(plan, areas));
    EXPECT(!mufftXtMemcpy(plan, &data, host, MUFFT_COPY_HOST_TO_DEVICE));
    EXPECT(!skfft_copy(device_of(1), parts.data[0], host, half, stream));
    EXPECT(!mufftXtExecDescriptorC2C(plan, &data, &data, MUFFT_FORWARD) && data.subFormat == SHUFFLED);
    EXPECT(!mufftXtExecDescriptorC2C(plan, &data, &data, MUFFT_INVERSE) && data.subFormat == NATURAL);
    EXPECT(!skfft_copy(device_of(1), areas[0], parts.data[1], half, stream));
    EXPECT(!skfft_copy(device_of(1), host, areas[0], half, stream) &&
           !skfft_synchronize(device_of(1), stream));
    for (int i = 0; i < POINTS / 2; i++)
        EXPECT(fabsf(host[i].x / POINTS - (float)i - POINTS * 0.5F) < 1e-2F);
    for (int i = 0; i < 2; i++)
        EXPECT(!skfft_free(device_of(pair[i]), parts.data[i]) && !skfft_free(device_of(pair[i]), areas[i]));
    EXPECT(!mufftDestroy(plan) && !skfft_stream_destroy(device_of(1), stream));
}

static bool try_everything(mufftHandle plan, musaLibXtDesc **data) {
    static mufftComplex host[64];
    return !mufftXtSetGPUs(plan, 2, pair) && !mufftMakePlan1d(plan, 64, MUFFT_C2C, 1, sizes) &&
           !mufftXtMalloc(plan, data, MUFFT_XT_FORMAT_INPLACE) &&
           !mufftXtMemcpy(plan, *data, host, MUFFT_COPY_HOST_TO_DEVICE) &&
           !mufftXtExecDescriptorC2C(plan, *data, *data, MUFFT_FORWARD);
}

// Each driver call fails in turn. No stream is left behind, no context left current, and nothing misused.
static void check_failures(void *simulator) {
    __typeof__(simulator_state) *state = dlsym(simulator, "simulator_state");
    __typeof__(simulator_fail_call) *fail_call = dlsym(simulator, "simulator_fail_call");
    __typeof__(cuCtxGetCurrent) *get_current = dlsym(simulator, "cuCtxGetCurrent");
    SimulatorState before = state();
    EXPECT(before.peer_links == 2);
    int refusals = 0;
    bool was_reached = true;
    for (int n = 1; was_reached; n++) {
        mufftHandle plan;
        musaLibXtDesc *data = NULL;
        CUcontext current;
        EXPECT(!mufftCreate(&plan));
        fail_call(n, CUDA_ERROR_OUT_OF_MEMORY);
        bool succeeded = try_everything(plan, &data);
        was_reached = !state().failure_pending;
        fail_call(0, CUDA_SUCCESS);
        refusals += !succeeded;
        EXPECT(succeeded || was_reached);
        EXPECT(!mufftXtFree(data) && !mufftDestroy(plan));
        EXPECT(state().streams == before.streams && !get_current(&current) && !current);
    }
    EXPECT(refusals > 0 && state().faults == 0);
}

int main(void) {
    check_lists_and_sizes();
    check_formats();
    check_strided_batch();
    check_callers_own();
    void *simulator = device_of(0) == SKFFT_CPU ? NULL : dlopen("libcuda.so.1", RTLD_NOW);
    if (simulator)
        check_failures(simulator);
    return 0;
}
