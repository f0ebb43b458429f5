// The arrays that a transform touches.
#pragma once
#include "skfft.h"

// The memory that a call supplies, and then that which it does not.
typedef enum {
    BUFFER_IN,
    BUFFER_OUT,
    BUFFER_IN_MULTIPLIER,
    BUFFER_OUT_MULTIPLIER,
    BUFFER_FILTER,
    BUFFER_TEMPORARY, // the part of the work area that carries data from job to job
    BUFFER_SCRATCH,   // the part that a device uses within one job
    // Where the input and the output start, whichever slice of them a job has: callbacks count from there.
    BUFFER_IN_ORIGIN,
    BUFFER_OUT_ORIGIN,
    BUFFER_TABLE,
    BUFFER_SHELF, // a GPU block's shared memory, between two jobs that it does in turn
} Buffer;

// The buffers before the work area are the ones that a problem describes.
enum { PROBLEM_BUFFERS = BUFFER_TEMPORARY };

// What a work area stays within, unless two transforms need more.
enum { PROMISED_WORK_BYTES = 64 << 20 };

static inline bool is_factor(Buffer buffer) {
    return buffer == BUFFER_IN_MULTIPLIER || buffer == BUFFER_OUT_MULTIPLIER || buffer == BUFFER_FILTER;
}

static inline int type_bytes(skfft_type type) {
    return type == SKFFT_F64 ? 8 : type == SKFFT_I8 ? 1 : type <= SKFFT_F32 ? 4 : 2;
}
