// The plumbing of the native API's examples, which run on the default device.
#pragma once
#include <skfft.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(skfft_status status) {
    if (status != SKFFT_OK) {
        fprintf(stderr, "%s\n", skfft_error());
        exit(EXIT_FAILURE);
    }
}

static inline void *upload(const void *host, size_t bytes) {
    void *memory = NULL;
    check(skfft_allocate(SKFFT_DEFAULT_DEVICE, &memory, bytes));
    check(skfft_copy(SKFFT_DEFAULT_DEVICE, memory, host, bytes, NULL));
    return memory;
}

static inline void download(void *host, const void *memory, size_t bytes) {
    check(skfft_copy(SKFFT_DEFAULT_DEVICE, host, memory, bytes, NULL));
    check(skfft_synchronize(SKFFT_DEFAULT_DEVICE, NULL));
}

static inline void release(void *memory) {
    check(skfft_free(SKFFT_DEFAULT_DEVICE, memory));
}

// Unlike fmax, this keeps a NaN.
static inline double worse(double worst, double error) {
    return isnan(worst) || fabs(error) <= worst ? worst : fabs(error);
}

static inline int report(const char *what, double worst, double limit) {
    printf("largest %s: %.2g (limit %.2g)\n", what, worst, limit);
    return worst <= limit ? EXIT_SUCCESS : EXIT_FAILURE;
}
