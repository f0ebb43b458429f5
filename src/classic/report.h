// Classic calls return only a code, so the reason goes to skfft_error and, with SKFFT_LOG=1, to stderr.
#pragma once
#include "mufft.h"
#include "skfft.h"

// Records the reason and returns the code.
mufftResult refuse(mufftResult code, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The code for a native call's status, while planning and while executing.
mufftResult planning_result(skfft_status status);
mufftResult execution_result(skfft_status status);

void log_plan(mufftHandle handle, const skfft_problem *problem, size_t work_size);

#define REQUIRE(call)                                                                                        \
    do {                                                                                                     \
        mufftResult required = (call);                                                                       \
        if (required != MUFFT_SUCCESS)                                                                       \
            return required;                                                                                 \
    } while (0)

// Refuses a NULL argument by its name.
#define REQUIRE_POINTER(argument)                                                                            \
    do {                                                                                                     \
        if (!(argument)) {                                                                                   \
            refuse(MUFFT_INVALID_VALUE, #argument " is NULL");                                               \
            return MUFFT_INVALID_VALUE;                                                                      \
        }                                                                                                    \
    } while (0)
