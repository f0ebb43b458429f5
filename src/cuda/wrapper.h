// Turns a plan's JIT callbacks into PTX, by linking their LTO-IR to a wrapper written in C++.
#pragma once
#include "cuda/toolkit.h"
#include "steps/job.h"

// The PTX has a kernel named skipper_load for `in`, and skipper_store for `out`; either may be NULL.
// Their bodies are fit only for splice_kernel.
skfft_status wrap_callbacks(const View *in, const View *out, int capability, Code *ptx);
