// The simulated driver catches misuse of streams, contexts, captures and the device's limits.
#include "expect.h"

enum { BYTES = 64 };

static const char EMPTY[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry test()\n{\nret;\n}\n";

static void check_streams(void) {
    CUstream first, second;
    CUevent event;
    CUdeviceptr a, b;
    SUCCEEDS(cuStreamCreate(&first, 0));
    SUCCEEDS(cuStreamCreate(&second, 0));
    SUCCEEDS(cuEventCreate(&event, 0));
    SUCCEEDS(cuMemAlloc_v2(&a, BYTES));
    SUCCEEDS(cuMemAlloc_v2(&b, BYTES));
    SUCCEEDS(cuMemsetD8Async(a, 1, BYTES / 2, first));
    SUCCEEDS(cuMemsetD8Async(a + BYTES / 2, 2, BYTES / 2, second));
    FAULTS(cuMemcpyAsync(b, a, BYTES, second), "race between streams");
    SUCCEEDS(cuEventRecord(event, first));
    SUCCEEDS(cuStreamWaitEvent(second, event, 0));
    SUCCEEDS(cuMemcpyAsync(b, a, BYTES, second));
    FAULTS(cuMemsetD8Async(a, 3, 1, first), "race between streams");
    SUCCEEDS(cuMemsetD8Async(a, 3, 1, NULL));
    FAULTS(cuMemcpyAsync(b + 1, a, BYTES, NULL), "out of bounds");
    SUCCEEDS(cuStreamDestroy_v2(first));
    FAULTS(cuStreamSynchronize(first), "destroyed");
}

static void check_capture(void) {
    CUstream stream;
    CUgraph graph;
    CUgraphExec executable;
    CUdeviceptr memory, other;
    unsigned char byte;
    SUCCEEDS(cuStreamCreate(&stream, 0));
    SUCCEEDS(cuMemAlloc_v2(&memory, 1));
    SUCCEEDS(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SUCCEEDS(cuMemsetD8Async(memory, 7, 1, stream));
    SUCCEEDS(cuStreamEndCapture(stream, &graph));
    SUCCEEDS(cuGraphInstantiateWithFlags(&executable, graph, 0));
    SUCCEEDS(cuGraphDestroy(graph));
    SUCCEEDS(cuMemcpyAsync((uintptr_t)&byte, memory, 1, stream));
    EXPECT(byte == 0xff);
    SUCCEEDS(cuGraphLaunch(executable, stream));
    SUCCEEDS(cuMemcpyAsync((uintptr_t)&byte, memory, 1, stream));
    EXPECT(byte == 7);
    SUCCEEDS(cuGraphExecDestroy(executable));

    SUCCEEDS(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    FAULTS(cuMemAlloc_v2(&other, 1), "capture is invalidated");
    EXPECT(cuStreamEndCapture(stream, &graph) != CUDA_SUCCESS);
}

static void check_limits(void) {
    CUmodule module;
    CUfunction function;
    SUCCEEDS(load_kernel(EMPTY, &module, &function));
    CUlaunchConfig config = {.gridDimX = 16, 1, 1, .blockDimX = 1025, 1, 1};
    FAULTS(cuLaunchKernelEx(&config, function, NULL, NULL), "number of threads");
    config.blockDimX = 1024;
    config.sharedMemBytes = 64 * 1024;
    FAULTS(cuLaunchKernelEx(&config, function, NULL, NULL), "shared memory");
    FAULTS(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 228 * 1024),
           "limits");
    SUCCEEDS(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 227 * 1024));
    config.attrs = &(CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, {.clusterDim = {16, 1, 1}}};
    config.numAttrs = 1;
    FAULTS(cuLaunchKernelEx(&config, function, NULL, NULL), "size of the cluster");
    SUCCEEDS(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
    SUCCEEDS(cuLaunchKernelEx(&config, function, NULL, NULL));
}

static void check_contexts(void) {
    CUmodule module;
    CUfunction function;
    CUstream stream;
    CUdeviceptr memory;
    CUcontext other;
    char byte = 0;
    SUCCEEDS(load_kernel(EMPTY, &module, &function));
    SUCCEEDS(cuStreamCreate(&stream, 0));
    SUCCEEDS(cuMemAlloc_v2(&memory, 1));
    SUCCEEDS(cuCtxCreate_v2(&other, 0, 1));
    CUlaunchConfig config = {.gridDimX = 1, 1, 1, .blockDimX = 1, 1, 1};
    FAULTS(cuLaunchKernelEx(&config, function, NULL, NULL), "kernel belongs to another context");
    FAULTS(cuMemsetD8Async(memory, 0, 1, stream), "stream belongs to another context");
    FAULTS(cuMemcpyAsync(memory, (uintptr_t)&byte, 1, NULL), "neither side");
    FAULTS(load_kernel(".version 8.0 .target sm_90 .address_size 64 .visible .entry test() {}", &module,
                       &function),
           "too new for the Simulated T4");
    SUCCEEDS(cuCtxDestroy_v2(other));
}

static void check_planned_failure(void) {
    CUdeviceptr memory;
    int64_t before = simulator_state().allocations;
    simulator_fail_call(2, CUDA_ERROR_OUT_OF_MEMORY);
    SUCCEEDS(cuMemAlloc_v2(&memory, 1));
    EXPECT(simulator_state().failure_pending);
    EXPECT(cuMemAlloc_v2(&memory, 1) == CUDA_ERROR_OUT_OF_MEMORY);
    EXPECT(!simulator_state().failure_pending && simulator_state().allocations == before + 1);
}

int main(void) {
    CUcontext context;
    setenv("SKFFT_SIMULATOR_DEVICES", "sm_90, sm_75", true);
    SUCCEEDS(cuInit(0));
    SUCCEEDS(cuCtxCreate_v2(&context, 0, 0));
    check_streams();
    check_capture();
    check_limits();
    check_contexts();
    check_planned_failure();
    SUCCEEDS(cuCtxDestroy_v2(context));
    SimulatorState left = simulator_state();
    EXPECT(!left.allocations && !left.bytes && !left.modules && !left.streams && !left.events);
    return 0;
}
