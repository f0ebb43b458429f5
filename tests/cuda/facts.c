// Compiled twice: with the library's declarations of the driver, and with the toolkit's.
#ifdef WITH_TOOLKIT
#include <cuda.h>
#include <cudaTypedefs.h>
#endif
#include "cuda/driver.h"
#include "facts.h"

#ifdef WITH_TOOLKIT
// CUDA 13 keeps this function in the driver, but only its type in the headers.
extern __typeof__(*(PFN_cuStreamGetCaptureInfo_v11030)0) cuStreamGetCaptureInfo_v2;
#define SAME_PROTOTYPE(name, ...)                                                                            \
    _Static_assert(__builtin_types_compatible_p(__typeof__(&name), __typeof__(driver.name)), #name);
DRIVER_FUNCTIONS(SAME_PROTOTYPE)
#define FACTS toolkit_facts
#else
#define FACTS own_facts
#endif

#define FACT(value)                                                                                          \
    { #value, (long long)(value) }
#define SHAPE(Type) FACT(sizeof(Type)), FACT(_Alignof(Type))
#define FIELD(Type, field) FACT(offsetof(Type, field)), FACT(sizeof(__typeof__(((Type *)0)->field)))

const Fact FACTS[] = {
    FACT(CU_STREAM_PER_THREAD),
    FACT(CUDA_SUCCESS),
    FACT(CUDA_ERROR_INVALID_VALUE),
    FACT(CUDA_ERROR_OUT_OF_MEMORY),
    FACT(CUDA_ERROR_STUB_LIBRARY),
    FACT(CUDA_ERROR_NO_DEVICE),
    FACT(CUDA_ERROR_CONTEXT_IS_DESTROYED),
    FACT(CUDA_ERROR_UNKNOWN),
    FACT(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED),
    FACT(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED),
    FACT(CUDA_ERROR_TOO_MANY_PEERS),
    FACT(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
    FACT(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE),
    FACT(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
    FACT(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
    FACT(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
    FACT(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
    FACT(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
    FACT(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
    FACT(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO),
    FACT(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
    FACT(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH),
    FACT(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
    FACT(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
    FACT(CU_POINTER_ATTRIBUTE_BUFFER_ID),
    FACT(CU_JIT_ERROR_LOG_BUFFER),
    FACT(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES),
    FACT(CU_STREAM_CAPTURE_MODE_GLOBAL),
    FACT(CU_STREAM_CAPTURE_MODE_RELAXED),
    FACT(CU_STREAM_CAPTURE_STATUS_NONE),
    FACT(CU_STREAM_CAPTURE_STATUS_ACTIVE),
    FACT(CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING),
    FACT(CU_STREAM_NON_BLOCKING),
    FACT(CU_EVENT_DISABLE_TIMING),
    FACT(CU_USER_OBJECT_NO_DESTRUCTOR_SYNC),
    FACT(CU_GRAPH_USER_OBJECT_MOVE),
    FACT(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION),
    FACT(CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE),
    FACT(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION),
    SHAPE(CUdevice),
    SHAPE(CUdeviceptr),
    SHAPE(CUresult),
    SHAPE(CUjit_option),
    SHAPE(CUstreamCaptureMode),
    SHAPE(CUstreamCaptureStatus),
    SHAPE(CUlaunchAttribute),
    SHAPE(CUlaunchConfig),
    FIELD(CUlaunchAttribute, id),
    FIELD(CUlaunchAttribute, value.clusterDim),
    FIELD(CUlaunchAttribute, value.clusterDim.x),
    FIELD(CUlaunchAttribute, value.clusterDim.z),
    FIELD(CUlaunchAttribute, value.clusterSchedulingPolicyPreference),
    FIELD(CUlaunchAttribute, value.programmaticStreamSerializationAllowed),
    FIELD(CUlaunchConfig, gridDimX),
    FIELD(CUlaunchConfig, gridDimZ),
    FIELD(CUlaunchConfig, blockDimX),
    FIELD(CUlaunchConfig, blockDimZ),
    FIELD(CUlaunchConfig, sharedMemBytes),
    FIELD(CUlaunchConfig, hStream),
    FIELD(CUlaunchConfig, attrs),
    FIELD(CUlaunchConfig, numAttrs),
    FACT(CU_MEMORYTYPE_UNIFIED),
    SHAPE(CUDA_MEMCPY3D),
    FIELD(CUDA_MEMCPY3D, srcMemoryType),
    FIELD(CUDA_MEMCPY3D, srcDevice),
    FIELD(CUDA_MEMCPY3D, srcPitch),
    FIELD(CUDA_MEMCPY3D, dstMemoryType),
    FIELD(CUDA_MEMCPY3D, dstDevice),
    FIELD(CUDA_MEMCPY3D, dstPitch),
    FIELD(CUDA_MEMCPY3D, WidthInBytes),
    {NULL, 0},
};
