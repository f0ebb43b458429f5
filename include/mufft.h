// Skipper's classic API: the plan interface of muFFT and cuFFT, with their names and values.
// Data and streams are CUDA's on a GPU. On the CPU, data is in host memory and streams are ignored.
#ifndef MUFFT_H
#define MUFFT_H

#include <stddef.h>

// Where CUDA's headers can be included, their types are used, so that the two mix in any order.
#if __has_include(<library_types.h>) && __has_include(<crt/host_defines.h>)
#include <library_types.h>
#include <vector_types.h>
typedef float2 mufftComplex;
typedef double2 mufftDoubleComplex;
#else
typedef enum libraryPropertyType_t { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;
typedef struct __attribute__((aligned(8))) {
    float x, y;
} mufftComplex;
typedef struct __attribute__((aligned(16))) {
    double x, y;
} mufftDoubleComplex;
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifndef MUFFTAPI
#define MUFFTAPI __attribute__((visibility("default")))
#endif

typedef float mufftReal;
typedef double mufftDoubleReal;
typedef struct CUstream_st *musaStream_t;

// Never 0 or MUFFT_PLAN_NULL, which may be destroyed to no effect.
typedef int mufftHandle;
#define MUFFT_PLAN_NULL (-1)

// The sign of the exponent. Neither direction scales.
#define MUFFT_FORWARD (-1)
#define MUFFT_INVERSE 1

// With SKFFT_LOG=1 in the environment, the reason for each failure is printed to stderr.
typedef enum mufftResult_t {
    MUFFT_SUCCESS = 0,
    MUFFT_INVALID_PLAN = 1,
    MUFFT_ALLOC_FAILED = 2,
    MUFFT_INVALID_TYPE = 3,
    MUFFT_INVALID_VALUE = 4,
    MUFFT_INTERNAL_ERROR = 5,
    MUFFT_EXEC_FAILED = 6,
    MUFFT_SETUP_FAILED = 7,
    MUFFT_INVALID_SIZE = 8,
    MUFFT_UNALIGNED_DATA = 9,
    MUFFT_INCOMPLETE_PARAMETER_LIST = 10,
    MUFFT_INVALID_DEVICE = 11,
    MUFFT_PARSE_ERROR = 12,
    MUFFT_NO_WORKSPACE = 13,
    MUFFT_NOT_IMPLEMENTED = 14,
    MUFFT_LICENSE_ERROR = 15,
    MUFFT_NOT_SUPPORTED = 16,
} mufftResult,
    mufftResult_t;

// R and C are single precision, real and complex; D and Z are double.
typedef enum mufftType_t {
    MUFFT_C2C = 0x29,
    MUFFT_R2C = 0x2a,
    MUFFT_C2R = 0x2c,
    MUFFT_Z2Z = 0x69,
    MUFFT_D2Z = 0x6a,
    MUFFT_Z2D = 0x6c,
} mufftType,
    mufftType_t;

typedef enum musaDataType_t {
    MUSA_R_32F = 0,
    MUSA_R_64F = 1,
    MUSA_R_16F = 2,
    MUSA_C_32F = 4,
    MUSA_C_64F = 5,
    MUSA_C_16F = 6,
    MUSA_R_16BF = 14,
    MUSA_C_16BF = 15,
} musaDataType;

// Plans in one step. Arrays are row-major, so the last length is that of the fastest axis.
// On a side with an embed e, element (x, y, z) of transform b is at
// b * dist + ((x * e[1] + y) * e[2] + z) * stride. A side whose embed is NULL is packed.

MUFFTAPI mufftResult mufftPlan1d(mufftHandle *plan, int nx, mufftType type, int batch);
MUFFTAPI mufftResult mufftPlan2d(mufftHandle *plan, int nx, int ny, mufftType type);
MUFFTAPI mufftResult mufftPlan3d(mufftHandle *plan, int nx, int ny, int nz, mufftType type);
MUFFTAPI mufftResult mufftPlanMany(mufftHandle *plan, int rank, int *n, int *inembed, int istride, int idist,
                                   int *onembed, int ostride, int odist, mufftType type, int batch);
MUFFTAPI mufftResult mufftDestroy(mufftHandle plan);

// Plans in two steps, with room for settings between them. A handle is planned once.

MUFFTAPI mufftResult mufftCreate(mufftHandle *plan);
MUFFTAPI mufftResult mufftMakePlan1d(mufftHandle plan, int nx, mufftType type, int batch, size_t *workSize);
MUFFTAPI mufftResult mufftMakePlan2d(mufftHandle plan, int nx, int ny, mufftType type, size_t *workSize);
MUFFTAPI mufftResult mufftMakePlan3d(mufftHandle plan, int nx, int ny, int nz, mufftType type,
                                     size_t *workSize);
MUFFTAPI mufftResult mufftMakePlanMany(mufftHandle plan, int rank, int *n, int *inembed, int istride,
                                       int idist, int *onembed, int ostride, int odist, mufftType type,
                                       int batch, size_t *workSize);
MUFFTAPI mufftResult mufftMakePlanMany64(mufftHandle plan, int rank, long long *n, long long *inembed,
                                         long long istride, long long idist, long long *onembed,
                                         long long ostride, long long odist, mufftType type, long long batch,
                                         size_t *workSize);
// The way to half and bfloat16 data. The three types have the same precision.
MUFFTAPI mufftResult mufftXtMakePlanMany(mufftHandle plan, int rank, long long *n, long long *inembed,
                                         long long istride, long long idist, musaDataType inputType,
                                         long long *onembed, long long ostride, long long odist,
                                         musaDataType outputType, long long batch, size_t *workSize,
                                         musaDataType executionType);

// The bytes of work area that a plan would need: with default settings, then with a handle's.

MUFFTAPI mufftResult mufftEstimate1d(int nx, mufftType type, int batch, size_t *workSize);
MUFFTAPI mufftResult mufftEstimate2d(int nx, int ny, mufftType type, size_t *workSize);
MUFFTAPI mufftResult mufftEstimate3d(int nx, int ny, int nz, mufftType type, size_t *workSize);
MUFFTAPI mufftResult mufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                                       int ostride, int odist, mufftType type, int batch, size_t *workSize);

MUFFTAPI mufftResult mufftGetSize1d(mufftHandle plan, int nx, mufftType type, int batch, size_t *workSize);
MUFFTAPI mufftResult mufftGetSize2d(mufftHandle plan, int nx, int ny, mufftType type, size_t *workSize);
MUFFTAPI mufftResult mufftGetSize3d(mufftHandle plan, int nx, int ny, int nz, mufftType type,
                                    size_t *workSize);
MUFFTAPI mufftResult mufftGetSizeMany(mufftHandle plan, int rank, int *n, int *inembed, int istride,
                                      int idist, int *onembed, int ostride, int odist, mufftType type,
                                      int batch, size_t *workSize);
MUFFTAPI mufftResult mufftGetSizeMany64(mufftHandle plan, int rank, long long *n, long long *inembed,
                                        long long istride, long long idist, long long *onembed,
                                        long long ostride, long long odist, mufftType type, long long batch,
                                        size_t *workSize);
MUFFTAPI mufftResult mufftXtGetSizeMany(mufftHandle plan, int rank, long long *n, long long *inembed,
                                        long long istride, long long idist, musaDataType inputType,
                                        long long *onembed, long long ostride, long long odist,
                                        musaDataType outputType, long long batch, size_t *workSize,
                                        musaDataType executionType);
// Of a planned handle.
MUFFTAPI mufftResult mufftGetSize(mufftHandle plan, size_t *workSize);

// Execution. Equal pointers mean in place, where packed real rows are padded to 2 * (n/2 + 1).

MUFFTAPI mufftResult mufftExecC2C(mufftHandle plan, mufftComplex *idata, mufftComplex *odata, int direction);
MUFFTAPI mufftResult mufftExecR2C(mufftHandle plan, mufftReal *idata, mufftComplex *odata);
MUFFTAPI mufftResult mufftExecC2R(mufftHandle plan, mufftComplex *idata, mufftReal *odata);
MUFFTAPI mufftResult mufftExecZ2Z(mufftHandle plan, mufftDoubleComplex *idata, mufftDoubleComplex *odata,
                                  int direction);
MUFFTAPI mufftResult mufftExecD2Z(mufftHandle plan, mufftDoubleReal *idata, mufftDoubleComplex *odata);
MUFFTAPI mufftResult mufftExecZ2D(mufftHandle plan, mufftDoubleComplex *idata, mufftDoubleReal *odata);
// For a plan of any type. Real transforms ignore the direction.
MUFFTAPI mufftResult mufftXtExec(mufftHandle plan, void *input, void *output, int direction);

// Settings

typedef enum mufftXtWorkAreaPolicy_t {
    MUFFT_WORKAREA_MINIMAL,
    MUFFT_WORKAREA_USER,
    MUFFT_WORKAREA_PERFORMANCE,
} mufftXtWorkAreaPolicy;

typedef enum mufftCompatibility_t {
    MUFFT_COMPATIBILITY_NATIVE,
    MUFFT_COMPATIBILITY_FFTW_PADDING,
    MUFFT_COMPATIBILITY_FFTW_ASYMMETRIC,
    MUFFT_COMPATIBILITY_FFTW_ALL,
    MUFFT_COMPATIBILITY_DEFAULT = MUFFT_COMPATIBILITY_FFTW_PADDING,
} mufftCompatibility;

typedef enum mufftProperty_t {
    MUFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
    MUFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS = 2,
} mufftProperty;

MUFFTAPI mufftResult mufftSetStream(mufftHandle plan, musaStream_t stream);
// Turned off before planning, it leaves the work area to mufftSetWorkArea.
MUFFTAPI mufftResult mufftSetAutoAllocation(mufftHandle plan, int autoAllocate);
MUFFTAPI mufftResult mufftSetWorkArea(mufftHandle plan, void *workArea);
// MINIMAL succeeds if the plan needs no work area. The other policies are refused.
MUFFTAPI mufftResult mufftXtSetWorkAreaPolicy(mufftHandle plan, mufftXtWorkAreaPolicy policy,
                                              size_t *workSize);
// Without FFTW_PADDING, real rows are packed in place too.
MUFFTAPI mufftResult mufftSetCompatibilityMode(mufftHandle plan, mufftCompatibility mode);
MUFFTAPI mufftResult mufftSetPlanPropertyInt64(mufftHandle plan, mufftProperty property, long long value);
MUFFTAPI mufftResult mufftGetPlanPropertyInt64(mufftHandle plan, mufftProperty property, long long *value);
MUFFTAPI mufftResult mufftResetPlanProperty(mufftHandle plan, mufftProperty property);

// The version is 1000 * major + 100 * minor + patch.
MUFFTAPI mufftResult mufftGetVersion(int *version);
MUFFTAPI mufftResult mufftGetProperty(libraryPropertyType type, int *value);

// Callbacks

typedef enum mufftXtCallbackType_t {
    MUFFT_CB_LD_COMPLEX,
    MUFFT_CB_LD_COMPLEX_DOUBLE,
    MUFFT_CB_LD_REAL,
    MUFFT_CB_LD_REAL_DOUBLE,
    MUFFT_CB_ST_COMPLEX,
    MUFFT_CB_ST_COMPLEX_DOUBLE,
    MUFFT_CB_ST_REAL,
    MUFFT_CB_ST_REAL_DOUBLE,
    MUFFT_CB_UNDEFINED,
} mufftXtCallbackType;

// The offset counts elements from the pointer that was given to Exec.
typedef mufftComplex (*mufftCallbackLoadC)(void *data, size_t offset, void *callerInfo, void *shared);
typedef mufftDoubleComplex (*mufftCallbackLoadZ)(void *data, size_t offset, void *callerInfo, void *shared);
typedef mufftReal (*mufftCallbackLoadR)(void *data, size_t offset, void *callerInfo, void *shared);
typedef mufftDoubleReal (*mufftCallbackLoadD)(void *data, size_t offset, void *callerInfo, void *shared);
typedef void (*mufftCallbackStoreC)(void *data, size_t offset, mufftComplex element, void *callerInfo,
                                    void *shared);
typedef void (*mufftCallbackStoreZ)(void *data, size_t offset, mufftDoubleComplex element, void *callerInfo,
                                    void *shared);
typedef void (*mufftCallbackStoreR)(void *data, size_t offset, mufftReal element, void *callerInfo,
                                    void *shared);
typedef void (*mufftCallbackStoreD)(void *data, size_t offset, mufftDoubleReal element, void *callerInfo,
                                    void *shared);

// After MakePlan, with one entry in each array; callerInfo may be NULL. On the CPU a routine is a host
// function. On a GPU it is a device function, and the program device-links libmufft_callbacks.a.
MUFFTAPI mufftResult mufftXtSetCallback(mufftHandle plan, void **routines, mufftXtCallbackType type,
                                        void **callerInfo);
MUFFTAPI mufftResult mufftXtClearCallback(mufftHandle plan, mufftXtCallbackType type);
// Before MakePlan, on a GPU: LTO-IR that defines a C++ function with an unsigned long long offset.
MUFFTAPI mufftResult mufftXtSetJITCallback(mufftHandle plan, const char *name, const void *code,
                                           size_t codeSize, mufftXtCallbackType type, void **callerInfo);
// Up to 16 KiB for a callback that has been set. Until then its last argument is NULL.
MUFFTAPI mufftResult mufftXtSetCallbackSharedSize(mufftHandle plan, mufftXtCallbackType type,
                                                  size_t sharedSize);

// Several devices

typedef enum mufftXtSubFormat_t {
    MUFFT_XT_FORMAT_INPUT,
    MUFFT_XT_FORMAT_OUTPUT,
    MUFFT_XT_FORMAT_INPLACE,
    MUFFT_XT_FORMAT_INPLACE_SHUFFLED,
    MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
    MUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
    MUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
    MUFFT_FORMAT_UNDEFINED,
} mufftXtSubFormat;

typedef enum mufftXtCopyType_t {
    MUFFT_COPY_HOST_TO_DEVICE,
    MUFFT_COPY_DEVICE_TO_HOST,
    MUFFT_COPY_DEVICE_TO_DEVICE,
    MUFFT_COPY_UNDEFINED,
} mufftXtCopyType;

typedef enum mufftXtQueryType_t { MUFFT_QUERY_1D_FACTORS, MUFFT_QUERY_UNDEFINED } mufftXtQueryType;

typedef struct mufftXt1dFactors_t {
    long long size, stringCount, stringLength, substringLength, factor1, factor2;
    long long stringMask, substringMask, factor1Mask, factor2Mask;
    int stringShift, substringShift, factor1Shift, factor2Shift;
} mufftXt1dFactors;

#define MAX_MUSA_DESCRIPTOR_GPUS 64

typedef struct musaXtDesc_t {
    int version;
    int nGPUs;
    int GPUs[MAX_MUSA_DESCRIPTOR_GPUS];
    void *data[MAX_MUSA_DESCRIPTOR_GPUS];
    size_t size[MAX_MUSA_DESCRIPTOR_GPUS]; // bytes
    void *musaXtState;
} musaXtDesc;

typedef struct musaLibXtDesc_t {
    int version;
    musaXtDesc *descriptor;
    int library;
    int subFormat; // a mufftXtSubFormat
    void *libDescriptor;
} musaLibXtDesc;

// Between Create and MakePlan. From then on, workSize points to one size for each device.
MUFFTAPI mufftResult mufftXtSetGPUs(mufftHandle plan, int nGPUs, int *whichGPUs);
// One pointer for each device.
MUFFTAPI mufftResult mufftXtSetWorkArea(mufftHandle plan, void **workArea);
// Fills in a mufftXt1dFactors, which tells where a single 1D transform leaves each frequency.
MUFFTAPI mufftResult mufftXtQueryPlan(mufftHandle plan, void *queryStruct, mufftXtQueryType queryType);

MUFFTAPI mufftResult mufftXtMalloc(mufftHandle plan, musaLibXtDesc **descriptor, mufftXtSubFormat format);
MUFFTAPI mufftResult mufftXtFree(musaLibXtDesc *descriptor);
// A device side is a descriptor, and a host side an array in natural order. Returns when it is done.
MUFFTAPI mufftResult mufftXtMemcpy(mufftHandle plan, void *dstPointer, void *srcPointer,
                                   mufftXtCopyType type);

// A single transform runs in place, and changes the descriptor's format. Without a stream, these wait.
MUFFTAPI mufftResult mufftXtExecDescriptor(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                                           int direction);
MUFFTAPI mufftResult mufftXtExecDescriptorC2C(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                                              int direction);
MUFFTAPI mufftResult mufftXtExecDescriptorR2C(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output);
MUFFTAPI mufftResult mufftXtExecDescriptorC2R(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output);
MUFFTAPI mufftResult mufftXtExecDescriptorZ2Z(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output,
                                              int direction);
MUFFTAPI mufftResult mufftXtExecDescriptorD2Z(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output);
MUFFTAPI mufftResult mufftXtExecDescriptorZ2D(mufftHandle plan, musaLibXtDesc *input, musaLibXtDesc *output);

#ifdef __cplusplus
}
#endif
#endif
