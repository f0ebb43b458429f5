// Everything that the library asks of libcuda.so.1, which it opens at run time.
#pragma once
#include "skfft.h"

#ifndef CUDA_VERSION // a program that has the toolkit's cuda.h uses that instead
#include "cuda/types.h"
#endif

// X(exported symbol, parameters...). Each returns a CUresult, and all exist from CUDA 12.0.
// clang-format off
#define DRIVER_FUNCTIONS(X) \
    X(cuDriverGetVersion, int *version) \
    X(cuInit, unsigned flags) \
    X(cuGetErrorString, CUresult error, const char **text) \
    X(cuDeviceGetCount, int *count) \
    X(cuDeviceGet, CUdevice *device, int ordinal) \
    X(cuDeviceGetName, char *name, int capacity, CUdevice device) \
    X(cuDeviceTotalMem_v2, size_t *bytes, CUdevice device) \
    X(cuDeviceGetAttribute, int *value, CUdevice_attribute attribute, CUdevice device) \
    X(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice device) \
    X(cuDevicePrimaryCtxRelease_v2, CUdevice device) \
    X(cuCtxGetCurrent, CUcontext *context) \
    X(cuCtxGetDevice, CUdevice *device) \
    X(cuCtxGetId, CUcontext context, unsigned long long *id) \
    X(cuCtxPushCurrent_v2, CUcontext context) \
    X(cuCtxPopCurrent_v2, CUcontext *context) \
    X(cuDeviceCanAccessPeer, int *can, CUdevice device, CUdevice peer) \
    X(cuCtxEnablePeerAccess, CUcontext peer, unsigned flags) \
    X(cuMemAlloc_v2, CUdeviceptr *memory, size_t bytes) \
    X(cuMemFree_v2, CUdeviceptr memory) \
    X(cuMemAllocAsync, CUdeviceptr *memory, size_t bytes, CUstream stream) \
    X(cuMemFreeAsync, CUdeviceptr memory, CUstream stream) \
    X(cuPointerGetAttribute, void *value, CUpointer_attribute attribute, CUdeviceptr memory) \
    X(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) \
    X(cuMemcpy3DAsync_v2, const CUDA_MEMCPY3D *copy, CUstream stream) \
    X(cuStreamCreate, CUstream *stream, unsigned flags) \
    X(cuStreamDestroy_v2, CUstream stream) \
    X(cuStreamSynchronize, CUstream stream) \
    X(cuStreamGetId, CUstream stream, unsigned long long *id) \
    X(cuStreamGetCtx, CUstream stream, CUcontext *context) \
    X(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags) \
    X(cuEventCreate, CUevent *event, unsigned flags) \
    X(cuEventDestroy_v2, CUevent event) \
    X(cuEventRecord, CUevent event, CUstream stream) \
    X(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode *mode) \
    X(cuStreamGetCaptureInfo_v2, CUstream stream, CUstreamCaptureStatus *status, uint64_t *id, \
      CUgraph *graph, const CUgraphNode **dependencies, size_t *dependency_count) \
    X(cuUserObjectCreate, CUuserObject *object, void *data, CUhostFn destroy, unsigned references, \
      unsigned flags) \
    X(cuUserObjectRelease, CUuserObject object, unsigned references) \
    X(cuGraphRetainUserObject, CUgraph graph, CUuserObject object, unsigned references, unsigned flags) \
    X(cuModuleLoadDataEx, CUmodule *module, const void *image, unsigned option_count, \
      CUjit_option *options, void **values) \
    X(cuModuleUnload, CUmodule module) \
    X(cuModuleGetFunction, CUfunction *function, CUmodule module, const char *name) \
    X(cuFuncSetAttribute, CUfunction function, CUfunction_attribute attribute, int value) \
    X(cuOccupancyMaxPotentialClusterSize, int *blocks, CUfunction function, const CUlaunchConfig *config) \
    X(cuLaunchKernelEx, const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra)
// clang-format on

#define DRIVER_POINTER(name, ...) CUresult (*name)(__VA_ARGS__);

typedef struct {
    int version; // 1000 * major + 10 * minor
    DRIVER_FUNCTIONS(DRIVER_POINTER)
} Driver;

// Fills in one entry of a table of functions, and says whether the library has it.
#define FIND_FUNCTION(table, library, name) ((*(void **)&(table).name = dlsym(library, #name)) != NULL)

// Filled in once gpu_count has found a device.
extern Driver driver;

// Turns the result of a driver call into a status, and a failure into a sentence.
skfft_status driver_status(CUresult result, const char *call);
#define CUDA(name, ...) driver_status(driver.name(__VA_ARGS__), #name)

static inline void *device_pointer(CUdeviceptr address) {
    return (void *)(uintptr_t)address;
}
