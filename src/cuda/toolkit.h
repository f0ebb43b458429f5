// NVRTC and nvJitLink, which are opened only for plans that have JIT callbacks.
#pragma once
#include "skfft.h"

// What these functions make comes from malloc, and ends with a zero byte that is not counted.
typedef struct {
    const void *data;
    size_t bytes;
} Code;

// The capability is 10 * major + minor.
skfft_status toolkit_compile_to_lto(const char *source, int capability, Code *lto);
skfft_status toolkit_link_to_ptx(const Code *inputs, int count, int capability, Code *ptx);
// A toolkit may be newer than the driver, which then takes its machine code but not its PTX.
skfft_status toolkit_assemble(const char *ptx, int capability, Code *cubin);
