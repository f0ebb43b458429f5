#include "expect.h"

#include "check/common.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static atomic_int failures;

void expect_equal(long long expected, long long actual, const char *text, const char *file, int line) {
    if (actual == expected)
        return;
    failures++;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n  last error: %s\n", file, line, text, actual, expected,
            skfft_error());
}

int failure_count(void) {
    return failures;
}

int run_tests(int argc, char **argv, void (*const tests[])(void)) {
    skfft_device_info info = {0};
    SUCCEEDS(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info));
    if (failures == 0 && argc > 1 && strcmp(argv[1], "gpu") == 0 && info.device == SKFFT_CPU)
        return EXIT_SKIPPED;
    for (int i = 0; tests[i]; i++)
        tests[i]();
    printf("%d failures on %s\n", failures, info.name);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

void *device_copy(const void *host, size_t bytes) {
    void *memory = NULL;
    SUCCEEDS(musaMalloc(&memory, bytes));
    SUCCEEDS(musaMemcpy(memory, host, bytes, musaMemcpyHostToDevice));
    return memory;
}

mufftHandle empty_handle(void) {
    mufftHandle plan;
    SUCCEEDS(mufftCreate(&plan));
    return plan;
}

mufftHandle handle_without_work_area(void) {
    mufftHandle plan = empty_handle();
    SUCCEEDS(mufftSetAutoAllocation(plan, 0));
    return plan;
}

void *dirty_area(size_t bytes) {
    if (bytes == 0)
        return NULL;
    char *dirt = memset(allocate(bytes, 1), 0x7f, bytes);
    void *area = device_copy(dirt, bytes);
    free(dirt);
    return area;
}
