// A callback that is given as a pointer runs in a pass of its own, between the caller's array and a
// staging copy with the same layout. This describes that pass, to the host and to a GPU alike.
#pragma once
#include "mufft.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

enum { TRANSFER_RANK = 4 }; // a batch and three axes

typedef struct {
    mufftXtCallbackType type;
    void *routine; // NULL for a plain copy
    void *info;
    size_t shared_bytes;
    void *data, *staging;
    int64_t elements;
    int64_t extent[TRANSFER_RANK], stride[TRANSFER_RANK]; // smallest stride first
} Transfer;

// Queues a transfer on a stream, and returns a cudaError_t.
typedef int TransferLauncher(const Transfer *transfer, void *stream);

// XtSetCallback as the device-linked archive passes it on. With `clear`, it is XtClearCallback.
#ifdef __cplusplus
extern "C"
#endif
    MUFFTAPI mufftResult
    mufftXtSetLinkedCallback(mufftHandle plan, void **routines, mufftXtCallbackType type, void **callerInfo,
                             bool clear, TransferLauncher *launcher);

static inline ANYWHERE int64_t transfer_offset(const Transfer *transfer, int64_t element) {
    int64_t offset = 0;
    for (int axis = 0; axis < TRANSFER_RANK && element > 0; axis++) {
        int64_t extent = transfer->extent[axis];
        int64_t outer = element < extent ? 0 : element / extent;
        offset += (element - outer * extent) * transfer->stride[axis];
        element = outer;
    }
    return offset;
}

#define TRANSFER_CASES(Element, LOAD, Load, STORE, Store)                                                    \
    case LOAD:                                                                                               \
        ((Element *)t->staging)[at] =                                                                        \
            t->routine ? ((Load)t->routine)(t->data, at, t->info, shared) : ((Element *)t->data)[at];        \
        break;                                                                                               \
    case STORE:                                                                                              \
        if (t->routine)                                                                                      \
            ((Store)t->routine)(t->data, at, ((Element *)t->staging)[at], t->info, shared);                  \
        else                                                                                                 \
            ((Element *)t->data)[at] = ((Element *)t->staging)[at];                                          \
        break;

static inline ANYWHERE void transfer_element(const Transfer *t, int64_t element, void *shared) {
    int64_t at = transfer_offset(t, element);
    switch (t->type) {
        TRANSFER_CASES(mufftComplex, MUFFT_CB_LD_COMPLEX, mufftCallbackLoadC, MUFFT_CB_ST_COMPLEX,
                       mufftCallbackStoreC)
        TRANSFER_CASES(mufftDoubleComplex, MUFFT_CB_LD_COMPLEX_DOUBLE, mufftCallbackLoadZ,
                       MUFFT_CB_ST_COMPLEX_DOUBLE, mufftCallbackStoreZ)
        TRANSFER_CASES(mufftReal, MUFFT_CB_LD_REAL, mufftCallbackLoadR, MUFFT_CB_ST_REAL, mufftCallbackStoreR)
        TRANSFER_CASES(mufftDoubleReal, MUFFT_CB_LD_REAL_DOUBLE, mufftCallbackLoadD, MUFFT_CB_ST_REAL_DOUBLE,
                       mufftCallbackStoreD)
    default:
        break;
    }
}
