// The archive that a program device-links to use callbacks by pointer on a GPU. A device function's
// address means something only inside its own module, so the kernel that calls it must be there too.
//
// The archive's XtSetCallback comes before the library's, and brings the kernel along.
#include "callbacks/transfer.h"

namespace {

constexpr int THREADS = 256;
constexpr int64_t MAX_BLOCKS = 1 << 30; // past these, threads take several elements

__global__ void transfer_kernel(const __grid_constant__ Transfer transfer) {
    extern __shared__ double2 shared[];
    int64_t step = int64_t{gridDim.x} * THREADS;
    for (int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x; i < transfer.elements; i += step)
        transfer_element(&transfer, i, transfer.shared_bytes ? shared : nullptr);
}

int launch(const Transfer *transfer, void *stream) {
    int64_t blocks = (transfer->elements + THREADS - 1) / THREADS;
    void *arguments[] = {const_cast<Transfer *>(transfer)};
    return cudaLaunchKernel(transfer_kernel, blocks < MAX_BLOCKS ? blocks : MAX_BLOCKS, THREADS, arguments,
                            transfer->shared_bytes, static_cast<cudaStream_t>(stream));
}

} // namespace

mufftResult mufftXtSetCallback(mufftHandle plan, void **routines, mufftXtCallbackType type,
                               void **callerInfo) {
    return mufftXtSetLinkedCallback(plan, routines, type, callerInfo, false, launch);
}

mufftResult mufftXtClearCallback(mufftHandle plan, mufftXtCallbackType type) {
    return mufftXtSetLinkedCallback(plan, nullptr, type, nullptr, true, launch);
}
