// Fails each of the library's host allocations in turn. An error must come back, the next attempt
// must work, and nothing may be left allocated. The linker sends the library's calls here.
#include "expect.h"

#include <errno.h>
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

// In place, so that a plan that is not made for it borrows memory too.
static skfft_status plan_and_run(const skfft_problem *problem, void *data) {
    skfft_plan *plan = NULL;
    skfft_status status = skfft_plan_create(&plan, problem);
    EXPECT((plan != NULL) == (status == SKFFT_OK));
    if (status == SKFFT_OK)
        status = skfft_execute(plan, data, data, NULL);
    if (status == SKFFT_OK && skfft_describe(NULL, 0, plan, false) == 0)
        status = SKFFT_OUT_OF_MEMORY;
    skfft_plan_destroy(plan);
    return status;
}

static void test_problem(const char *text, void *data) {
    skfft_problem problem = parsed(text);
    long before = live;
    int failures = 0;
    for (bool reached = true; reached; failures += reached) {
        countdown = failures + 1;
        skfft_status status = plan_and_run(&problem, data);
        reached = atomic_exchange(&countdown, 0) <= 0;
        EXPECT_OF(text, status == (reached ? SKFFT_OUT_OF_MEMORY : SKFFT_OK));
        EXPECT_OF(text, !reached || strstr(skfft_error(), "memory"));
    }
    EXPECT_OF(text, failures >= 3);
    // A GPU keeps kernels, tables and freed areas in a cache. There, only a sanitizer can tell a leak.
    skfft_device_info info;
    SUCCEEDS(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info));
    EXPECT_OF(text, live == before || info.device != SKFFT_CPU);
}

int main(void) {
    static const char zeros[BUFFER_BYTES];
    void *data = on_device(zeros, sizeof zeros);
    test_problem("c2c 64 3", data);
    test_problem("c2r 131x4 either", data);
    test_problem("d2d 12x10 dct2 inplace", data);
    free_on_device(data);
}
