// What differs between the three kinds of callback. Each test program links one file that defines this.
#pragma once
#include "mufft.h"
#include "skfft.h"

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == 0)

static inline void expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        printf("%s:%d: expected %s\nlast error: %s\n", file, line, text, skfft_error());
        exit(1);
    }
}

#ifdef __cplusplus
extern "C" {
#endif
extern const bool kind_needs_gpu, kind_is_jit;
mufftResult attach(mufftHandle plan, mufftXtCallbackType type, void *info);
#ifdef __cplusplus
}
#endif
