// What tests can ask of the simulated driver, beyond the functions that the library uses.
// Link to the `simulator` target, or find these with dlsym, which fails on a real driver.
#pragma once
#include "cuda/driver.h"

typedef struct {
    // Alive now
    int64_t allocations, bytes, modules, streams, events;
    // So far
    int64_t calls, module_loads, launches, copies, peer_links;
    int64_t waits;  // calls that block the host: synchronising, cuMemFree and cuModuleUnload
    int64_t faults; // each also went to stderr
    bool failure_pending;
} SimulatorState;

#pragma GCC visibility push(default)

SimulatorState simulator_state(void);
// Makes the nth call from now do nothing and return the error; 0 disarms it. The calls that only put
// something back (a context, a capture mode, a reference) are not counted and never fail.
void simulator_fail_call(int n, CUresult error);
// The message of the latest fault.
const char *simulator_fault(void);

#ifndef CUDA_VERSION
typedef struct CUgraphExec_st *CUgraphExec;

#define DECLARE_DRIVER_FUNCTION(name, ...) CUresult name(__VA_ARGS__);
DRIVER_FUNCTIONS(DECLARE_DRIVER_FUNCTION)
CUresult cuMemsetD8Async(CUdeviceptr memory, unsigned char value, size_t bytes, CUstream stream);

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxDestroy_v2(CUcontext context);
CUresult cuCtxSetCurrent(CUcontext context);
CUresult cuCtxSynchronize(void);
CUresult cuDevicePrimaryCtxReset_v2(CUdevice device);
CUresult cuMemGetInfo_v2(size_t *available, size_t *total);
CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream);
CUresult cuModuleLoadData(CUmodule *module, const void *image);
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra);
CUresult cuEventSynchronize(CUevent event);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode);
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph);
CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags);
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream);
CUresult cuGraphExecDestroy(CUgraphExec executable);
CUresult cuGraphDestroy(CUgraph graph);
#endif

#pragma GCC visibility pop
