// Joins a caller's callbacks to generated kernels as PTX text: the only way in which they get inlined.
#pragma once
#include "cuda/toolkit.h"
#include "steps/job.h"
#include "support/text.h"

// Makes the PTX that defines skipper_load and skipper_store, for these views' callbacks. Either view
// may be NULL.
skfft_status splice_prepare(const View *in, const View *out, int capability, Code *prelude);

bool calls_back(const char *ptx);
// Under arena_run. The prelude's header replaces the kernel's.
const char *splice_kernel(Arena *arena, const Code *prelude, const char *ptx);
