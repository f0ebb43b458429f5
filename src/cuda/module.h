// Kernels compiled by the driver. The context must be current.
#pragma once
#include "cuda/cache.h"
#include "gpu/program.h"

enum { PORTABLE_CLUSTER_BLOCKS = 8 };

// Finds the module of this PTX, which may not be compiled yet.
skfft_status module_take(Cache *cache, const char *ptx, Resource **module);
// Compiles it, unless that is done, and allows it the kernel's shared memory and cluster. The driver
// compiles it if toolkit_capability is 0, and otherwise the toolkit does, for that kind of GPU.
skfft_status module_prepare(Resource *module, const Kernel *kernel, int toolkit_capability);

static inline CUlaunchConfig launch_shape(const Kernel *kernel) {
    return (CUlaunchConfig){
        kernel->blocks, 1, 1, kernel->threads, 1, 1, .sharedMemBytes = kernel->shared_bytes};
}

// False may also mean that another thread is at work on it.
bool module_is_compiled(Resource *module);
