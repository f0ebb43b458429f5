// mufft.h compiles before CUDA's headers, and agrees with them on every value and structure.
#include <mufft.h>

#include <assert.h>
#include <cufftXt.h>

#define SAME(name) static_assert((int)MUFFT_##name == (int)CUFFT_##name, #name)
#define SAME_TYPE(name) static_assert((int)MUSA_##name == (int)CUDA_##name, #name)
#define SAME_PLACE(ours, theirs, field)                                                                      \
    static_assert(sizeof(ours) == sizeof(theirs) && offsetof(ours, field) == offsetof(theirs, field), #field)

SAME(SUCCESS);
SAME(INVALID_PLAN);
SAME(ALLOC_FAILED);
SAME(INVALID_TYPE);
SAME(INVALID_VALUE);
SAME(INTERNAL_ERROR);
SAME(EXEC_FAILED);
SAME(INVALID_SIZE);
SAME(INVALID_DEVICE);
SAME(NO_WORKSPACE);
SAME(NOT_IMPLEMENTED);
SAME(NOT_SUPPORTED);
SAME(C2C);
SAME(R2C);
SAME(C2R);
SAME(Z2Z);
SAME(D2Z);
SAME(Z2D);
SAME(FORWARD);
SAME(INVERSE);
SAME(WORKAREA_PERFORMANCE);
SAME(COMPATIBILITY_DEFAULT);
SAME(CB_LD_REAL);
SAME(CB_ST_COMPLEX);
SAME(CB_UNDEFINED);
SAME(XT_FORMAT_INPLACE);
SAME(FORMAT_UNDEFINED);
SAME(COPY_DEVICE_TO_HOST);
SAME(COPY_UNDEFINED);
SAME_TYPE(R_32F);
SAME_TYPE(C_32F);
SAME_TYPE(R_64F);
SAME_TYPE(C_64F);
SAME_TYPE(R_16F);
SAME_TYPE(C_16F);
SAME_TYPE(R_16BF);
SAME_TYPE(C_16BF);
SAME_PLACE(musaXtDesc, cudaXtDesc, data);
SAME_PLACE(musaXtDesc, cudaXtDesc, size);
SAME_PLACE(musaLibXtDesc, cudaLibXtDesc, subFormat);
SAME_PLACE(mufftXt1dFactors, cufftXt1dFactors, factor2Shift);
static_assert(_Generic((mufftComplex *)0, cufftComplex * : 1, default : 0), "one complex type");
static_assert(_Generic((musaStream_t)0, cudaStream_t : 1, default : 0), "one stream type");
