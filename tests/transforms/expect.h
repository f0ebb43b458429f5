// Expectations that report a failure and carry on.
#pragma once
#include "check/common.h"
#include <stdio.h>
#include <stdlib.h>

enum { SKIPPED = 3 }; // what the skfft command also returns without its device

static int failures;

// The message is printf's arguments.
#define EXPECT(condition, ...)                                                                               \
    ((condition) || (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), failures++, false))

static inline void need_device(void) {
    skfft_device_info info;
    skfft_status status = skfft_query_device(SKFFT_DEFAULT_DEVICE, &info);
    if (status != SKFFT_OK) {
        puts(skfft_error());
        exit(status == SKFFT_NO_DEVICE ? SKIPPED : EXIT_FAILURE);
    }
}

static inline skfft_problem parsed(const char *text) {
    skfft_problem problem;
    if (!EXPECT(succeeded(skfft_parse(text, &problem)), "%s: %s", text, failure()))
        exit(EXIT_FAILURE);
    return problem;
}
