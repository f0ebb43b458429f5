// Callbacks as device functions: for device linking, or with LTO defined, as LTO-IR.
#define ROUTINE __device__
#define COUNT(counter) atomicAdd(counter, 1)
#ifdef LTO
using Offset = unsigned long long;
#else
using Offset = size_t;
#endif
__constant__ float load_gain = 4;
__device__ float store_gain = 4;
#include "routines.h"

#ifdef LTO
namespace outer::inner {
__device__ mufftReal load_r(void *data, Offset offset, void *info, void *shared) {
    return ::load_r(data, offset, info, shared);
}
} // namespace outer::inner
#else
#include "kind.h"

__device__ void *addresses[] = ALL_ROUTINES;

const bool kind_needs_gpu = true, kind_is_jit = false;

mufftResult attach(mufftHandle plan, mufftXtCallbackType type, void *info) {
    void *routine = nullptr;
    SUCCEEDS(cudaMemcpyFromSymbol(&routine, addresses, sizeof routine, type * sizeof routine));
    return mufftXtSetCallback(plan, &routine, type, &info);
}
#endif
