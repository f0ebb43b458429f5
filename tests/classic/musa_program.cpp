// A muFFT program as C++ users write it, with typed pointers and default arguments.
#include <mufftXt.h>
#include <musa_runtime.h>

#include <algorithm>
#include <cmath>
#include <vector>

int main() {
    const int n = 12;
    std::vector<muComplex> host(n);
    host[0].x = 3;
    const size_t bytes = n * sizeof host[0];

    mufftComplex *data = nullptr;
    musaStream_t stream = nullptr;
    mufftHandle plan = MUFFT_PLAN_NULL;
    bool failed = musaMalloc(&data, bytes) || musaStreamCreate(&stream) ||
                  mufftPlan1d(&plan, n, MUFFT_C2C, 1) || mufftSetStream(plan, stream) ||
                  musaMemcpyAsync(data, host.data(), bytes, musaMemcpyHostToDevice) ||
                  mufftExecC2C(plan, data, data, MUFFT_FORWARD) || musaDeviceSynchronize() ||
                  musaMemcpy(host.data(), data, bytes, musaMemcpyDeviceToHost) || mufftDestroy(plan) ||
                  musaStreamDestroy(stream) || musaFree(data);

    auto is_flat = [](muComplex bin) { return std::hypot(bin.x - 3, bin.y) < 1e-5; };
    return !failed && std::all_of(host.begin(), host.end(), is_flat) ? 0 : 1;
}
