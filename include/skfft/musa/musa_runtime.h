// Enough of the MUSA runtime for a muFFT program to build unchanged: memory, copies and streams,
// on the device that classic plans use. Put this folder on the include path and link libmufft.
#ifndef SKFFT_MUSA_RUNTIME_H
#define SKFFT_MUSA_RUNTIME_H

#include <mufft.h>
#include <skfft.h>

typedef mufftComplex muComplex, muFloatComplex;
typedef mufftDoubleComplex muDoubleComplex;

typedef enum musaError {
    musaSuccess = 0,
    musaErrorInvalidValue = 1,
    musaErrorMemoryAllocation = 2,
    musaErrorNoDevice = 100,
    musaErrorUnknown = 999,
} musaError_t;

// A copy's direction follows from its pointers.
typedef enum musaMemcpyKind {
    musaMemcpyHostToHost,
    musaMemcpyHostToDevice,
    musaMemcpyDeviceToHost,
    musaMemcpyDeviceToDevice,
    musaMemcpyDefault,
} musaMemcpyKind;

#ifdef __cplusplus
#define SKFFT_MUSA_OR_DEFAULT_STREAM = NULL
#else
#define SKFFT_MUSA_OR_DEFAULT_STREAM
#endif

static inline musaError_t skfft_musa_error(skfft_status status) {
    switch (status) {
    case SKFFT_OK:
        return musaSuccess;
    case SKFFT_OUT_OF_MEMORY:
        return musaErrorMemoryAllocation;
    case SKFFT_NO_DEVICE:
        return musaErrorNoDevice;
    case SKFFT_DEVICE_FAILED:
        return musaErrorUnknown;
    default:
        return musaErrorInvalidValue;
    }
}

// For any error, the reason for this thread's last failure.
static inline const char *musaGetErrorString(musaError_t error) {
    return error == musaSuccess ? "no error" : skfft_error();
}

static inline musaError_t musaMalloc(void **memory, size_t bytes) {
    return skfft_musa_error(skfft_allocate(SKFFT_DEFAULT_DEVICE, memory, bytes));
}

static inline musaError_t musaFree(void *memory) {
    return skfft_musa_error(skfft_free(SKFFT_DEFAULT_DEVICE, memory));
}

static inline musaError_t musaStreamCreate(musaStream_t *stream) {
    void *made = NULL;
    skfft_status status = skfft_stream_create(SKFFT_DEFAULT_DEVICE, stream ? &made : NULL);
    if (status == SKFFT_OK)
        *stream = (musaStream_t)made;
    return skfft_musa_error(status);
}

static inline musaError_t musaStreamDestroy(musaStream_t stream) {
    return skfft_musa_error(skfft_stream_destroy(SKFFT_DEFAULT_DEVICE, stream));
}

static inline musaError_t musaStreamSynchronize(musaStream_t stream) {
    return skfft_musa_error(skfft_synchronize(SKFFT_DEFAULT_DEVICE, stream));
}

// The default stream waits for all those that musaStreamCreate makes.
static inline musaError_t musaDeviceSynchronize(void) {
    return musaStreamSynchronize(NULL);
}

static inline musaError_t musaMemcpyAsync(void *to, const void *from, size_t bytes, musaMemcpyKind kind,
                                          musaStream_t stream SKFFT_MUSA_OR_DEFAULT_STREAM) {
    (void)kind;
    return skfft_musa_error(skfft_copy(SKFFT_DEFAULT_DEVICE, to, from, bytes, stream));
}

static inline musaError_t musaMemcpy(void *to, const void *from, size_t bytes, musaMemcpyKind kind) {
    musaError_t error = musaMemcpyAsync(to, from, bytes, kind, NULL);
    return error != musaSuccess ? error : musaStreamSynchronize(NULL);
}

#ifdef __cplusplus
template <class Element> static inline musaError_t musaMalloc(Element **memory, size_t bytes) {
    return musaMalloc(reinterpret_cast<void **>(memory), bytes);
}
#endif

#endif
