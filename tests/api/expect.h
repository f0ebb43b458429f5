// What the tests of the native API share.
#pragma once
#include "skfft.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// `subject` says which case failed.
#define EXPECT_OF(subject, condition)                                                                        \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            give_up(subject, #condition, __FILE__, __LINE__);                                                \
    } while (0)
#define EXPECT(condition) EXPECT_OF("", condition)
#define SUCCEEDS(call) EXPECT((call) == SKFFT_OK)
#define REFUSED(call, status, words) EXPECT((call) == (status) && strstr(skfft_error(), words))

_Noreturn static inline void give_up(const char *subject, const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s\n  expected %s\n  last error: %s\n", file, line, subject, condition,
            skfft_error());
    exit(1);
}

static inline skfft_problem parsed(const char *text) {
    skfft_problem problem;
    EXPECT_OF(text, skfft_parse(text, &problem) == SKFFT_OK);
    return problem;
}

static inline skfft_plan *planned(const char *text) {
    skfft_problem problem = parsed(text);
    skfft_plan *plan = NULL;
    EXPECT_OF(text, skfft_plan_create(&plan, &problem) == SKFFT_OK);
    return plan;
}

// A GPU would do small jobs in one block, with no work area between them.
static inline void keep_jobs_apart(bool apart) {
    setenv("SKFFT_GPU_SCHEDULE", apart ? "3" : "0", true);
}

static inline void copy_now(void *to, const void *from, size_t bytes) {
    SUCCEEDS(skfft_copy(SKFFT_DEFAULT_DEVICE, to, from, bytes, NULL));
    SUCCEEDS(skfft_synchronize(SKFFT_DEFAULT_DEVICE, NULL));
}

// A buffer on the default device, holding `values` unless that is NULL.
static inline void *on_device(const void *values, size_t bytes) {
    void *memory = NULL;
    SUCCEEDS(skfft_allocate(SKFFT_DEFAULT_DEVICE, &memory, bytes));
    if (values)
        copy_now(memory, values, bytes);
    return memory;
}

static inline void free_on_device(void *memory) {
    SUCCEEDS(skfft_free(SKFFT_DEFAULT_DEVICE, memory));
}

// Always the same numbers, between -1 and 1, in memory from malloc.
static inline float *noise(size_t count) {
    float *values = malloc(count * sizeof *values);
    EXPECT(values);
    uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = (float)(int32_t)state * 0x1p-31F;
    }
    return values;
}

// To within the rounding of two single-precision transforms.
static inline bool agree(const float *a, const float *b, size_t count) {
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        error += (double)(a[i] - b[i]) * (a[i] - b[i]);
        size += (double)b[i] * b[i];
    }
    return size > 0 && error <= 1e-12 * size;
}
