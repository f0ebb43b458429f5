// Fails each of the library's host allocations in turn. An error must come back, the next attempt
// must work, and nothing may be left allocated. The linker sends the library's calls here.
#include "expect.h"

#include <errno.h>
#include <mufft.h>
#include <stdatomic.h>

static atomic_long countdown; // the allocation that brings this to zero fails
static atomic_long live;

static bool allow(void) {
    bool allowed = atomic_fetch_sub(&countdown, 1) != 1;
    live += allowed;
    return allowed;
}

void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes) {
    return allow() ? __real_malloc(bytes) : NULL;
}

void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
    return allow() ? __real_calloc(count, size) : NULL;
}

int __real_posix_memalign(void **memory, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes) {
    return allow() ? __real_posix_memalign(memory, alignment, bytes) : ENOMEM;
}

void __real_free(void *memory), __wrap_free(void *memory);
void __wrap_free(void *memory) {
    live -= memory != NULL;
    __real_free(memory);
}

enum { BUFFER_BYTES = 1 << 16 };

static void *data;

// In place, so that a plan that is not made for it borrows memory too.
static skfft_status plan_and_run(const char *text) {
    skfft_problem problem = parsed(text);
    skfft_plan *plan = NULL;
    skfft_status status = skfft_plan_create(&plan, &problem);
    EXPECT((plan != NULL) == (status == SKFFT_OK));
    if (status == SKFFT_OK)
        status = skfft_execute(plan, data, data, NULL);
    if (status == SKFFT_OK && skfft_describe(NULL, 0, plan, false) == 0)
        status = SKFFT_OUT_OF_MEMORY;
    skfft_plan_destroy(plan);
    return status;
}

static skfft_status finish_classic(const char *subject, mufftHandle plan, mufftResult result) {
    EXPECT_OF(subject, result == MUFFT_SUCCESS || result == MUFFT_ALLOC_FAILED);
    EXPECT_OF(subject, !plan || mufftDestroy(plan) == MUFFT_SUCCESS);
    return result == MUFFT_SUCCESS ? SKFFT_OK : SKFFT_OUT_OF_MEMORY;
}

static skfft_status plan_for_two_devices(const char *subject) {
    mufftHandle plan = 0;
    size_t sizes[2];
    musaLibXtDesc *parts = NULL;
    mufftResult result = mufftCreate(&plan);
    result = result ? result : mufftXtSetGPUs(plan, 2, (int[]){0, 0});
    result = result ? result : mufftMakePlan1d(plan, 64, MUFFT_C2C, 1, sizes);
    result = result ? result : mufftXtMalloc(plan, &parts, MUFFT_XT_FORMAT_INPLACE);
    result = result ? result : mufftXtFree(parts);
    return finish_classic(subject, plan, result);
}

static skfft_status set_callbacks(const char *subject) {
    mufftHandle plan = 0;
    void *never_called = (void *)abort;
    mufftResult result = mufftPlan1d(&plan, 64, MUFFT_C2C, 3);
    result = result ? result : mufftXtSetCallback(plan, &never_called, MUFFT_CB_LD_COMPLEX, NULL);
    result = result ? result : mufftXtSetCallback(plan, &never_called, MUFFT_CB_ST_COMPLEX, NULL);
    return finish_classic(subject, plan, result);
}

static bool is_on_cpu(void) {
    skfft_device_info info;
    SUCCEEDS(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info));
    return info.device == SKFFT_CPU;
}

static void fail_each_allocation(skfft_status (*attempt)(const char *), const char *subject) {
    long before = live;
    int failures = 0;
    for (bool reached = true; reached; failures += reached) {
        countdown = failures + 1;
        skfft_status status = attempt(subject);
        reached = atomic_exchange(&countdown, 0) <= 0;
        EXPECT_OF(subject, status == (reached ? SKFFT_OUT_OF_MEMORY : SKFFT_OK));
        EXPECT_OF(subject, !reached || strstr(skfft_error(), "memory"));
    }
    EXPECT_OF(subject, failures >= 3);
    // A GPU keeps kernels, tables and freed areas in a cache. There, only a sanitizer can tell a leak.
    EXPECT_OF(subject, live == before || !is_on_cpu());
}

int main(void) {
    static const char zeros[BUFFER_BYTES];
    data = on_device(zeros, sizeof zeros);
    fail_each_allocation(plan_and_run, "c2c 64 3");
    fail_each_allocation(plan_and_run, "c2r 131x4 either");
    fail_each_allocation(plan_and_run, "d2d 12x10 dct2 inplace");
    fail_each_allocation(plan_for_two_devices, "two devices");
    if (is_on_cpu())
        fail_each_allocation(set_callbacks, "callbacks");
    free_on_device(data);
}
