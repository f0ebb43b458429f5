// The classic API's two kinds of callback, each a runner: by pointer (staged.c) and JIT (jit.c).
#pragma once
#include "classic/handle.h"
#include "problem/buffer.h"

enum { MAX_SHARED_BYTES = 16 << 10 }; // cuFFT's limit

extern const Runner staged_runner, jit_runner;

static inline Buffer side_of(mufftXtCallbackType type) {
    return type >= MUFFT_CB_ST_COMPLEX ? BUFFER_OUT : BUFFER_IN;
}

// The one type of callback that fits that side of a transform of f32 or f64 data.
mufftXtCallbackType type_for(const Transform *transform, Buffer side);

mufftResult check_known(mufftXtCallbackType type);
mufftResult check_fits(mufftXtCallbackType type, const Transform *transform);
// Refuses a handle that has a third runner.
mufftResult check_runner(const Handle *handle, const Runner *wanted);
mufftResult refuse_unset(mufftXtCallbackType type);

mufftResult staged_set_shared(Handle *handle, mufftXtCallbackType type, size_t bytes);
mufftResult jit_set_shared(Handle *handle, mufftXtCallbackType type, size_t bytes);
