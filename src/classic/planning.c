// The planning calls: four things to do (Plan, MakePlan, Estimate, GetSize) with six forms of request.
#include "classic/request.h"

#include <string.h>

// The signatures are muFFT's and cuFFT's, which have no const.
// NOLINTBEGIN(readability-non-const-parameter)

// Each form names the parameters of the calls that take it.
#define REQUEST_1D (&(Request){.rank = 1, .n = &nx, .batch = batch, .type = type})
#define REQUEST_2D (&(Request){.rank = 2, .n = (int[]){nx, ny}, .batch = 1, .type = type})
#define REQUEST_3D (&(Request){.rank = 3, .n = (int[]){nx, ny, nz}, .batch = 1, .type = type})
#define MANY_FIELDS                                                                                          \
    .rank = rank, .n = n, .wide = sizeof *n == sizeof(long long), .in = {inembed, istride, idist},           \
    .out = {onembed, ostride, odist}, .batch = batch
#define REQUEST_MANY (&(Request){MANY_FIELDS, .type = type})
#define REQUEST_XT                                                                                           \
    (&(Request){MANY_FIELDS, .data_types = (musaDataType[]){inputType, outputType, executionType}})

mufftResult mufftGetSize(mufftHandle plan, size_t *workSize) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE_POINTER(workSize);
    memcpy(workSize, handle->work_sizes, handle->device_count * sizeof *workSize);
    return MUFFT_SUCCESS;
}

static mufftResult make(mufftHandle plan, const Request *request, size_t *workSize) {
    Handle *handle;
    REQUIRE(find_empty(plan, &handle));
    REQUIRE_POINTER(workSize);
    REQUIRE(translate(request, handle, &handle->transform));
    REQUIRE(handle->runner->make(handle, handle->work_sizes));
    handle->planned = true;
    if (!handle->caller_work_area)
        handle->work_area = NULL;
    log_plan(plan, &handle->transform.problem, handle->work_sizes[0]);
    return mufftGetSize(plan, workSize);
}

static mufftResult create_and_make(mufftHandle *plan, const Request *request) {
    REQUIRE(mufftCreate(plan));
    size_t work_size;
    mufftResult result = make(*plan, request, &work_size);
    if (result != MUFFT_SUCCESS) {
        mufftDestroy(*plan);
        *plan = 0;
    }
    return result;
}

static mufftResult estimate_for(const Handle *handle, const Request *request, size_t *workSize) {
    REQUIRE_POINTER(workSize);
    Transform transform;
    REQUIRE(translate(request, handle, &transform));
    return handle->runner->estimate(handle, &transform, workSize);
}

static mufftResult estimate(const Request *request, size_t *workSize) {
    return estimate_for(&(Handle){.runner = &plain_runner}, request, workSize);
}

static mufftResult get_size(mufftHandle plan, const Request *request, size_t *workSize) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    return estimate_for(handle, request, workSize);
}

mufftResult mufftPlan1d(mufftHandle *plan, int nx, mufftType type, int batch) {
    return create_and_make(plan, REQUEST_1D);
}

mufftResult mufftPlan2d(mufftHandle *plan, int nx, int ny, mufftType type) {
    return create_and_make(plan, REQUEST_2D);
}

mufftResult mufftPlan3d(mufftHandle *plan, int nx, int ny, int nz, mufftType type) {
    return create_and_make(plan, REQUEST_3D);
}

mufftResult mufftPlanMany(mufftHandle *plan, int rank, int *n, int *inembed, int istride, int idist,
                          int *onembed, int ostride, int odist, mufftType type, int batch) {
    return create_and_make(plan, REQUEST_MANY);
}

mufftResult mufftMakePlan1d(mufftHandle plan, int nx, mufftType type, int batch, size_t *workSize) {
    return make(plan, REQUEST_1D, workSize);
}

mufftResult mufftMakePlan2d(mufftHandle plan, int nx, int ny, mufftType type, size_t *workSize) {
    return make(plan, REQUEST_2D, workSize);
}

mufftResult mufftMakePlan3d(mufftHandle plan, int nx, int ny, int nz, mufftType type, size_t *workSize) {
    return make(plan, REQUEST_3D, workSize);
}

mufftResult mufftMakePlanMany(mufftHandle plan, int rank, int *n, int *inembed, int istride, int idist,
                              int *onembed, int ostride, int odist, mufftType type, int batch,
                              size_t *workSize) {
    return make(plan, REQUEST_MANY, workSize);
}

mufftResult mufftMakePlanMany64(mufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed, long long ostride,
                                long long odist, mufftType type, long long batch, size_t *workSize) {
    return make(plan, REQUEST_MANY, workSize);
}

mufftResult mufftXtMakePlanMany(mufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, musaDataType inputType,
                                long long *onembed, long long ostride, long long odist,
                                musaDataType outputType, long long batch, size_t *workSize,
                                musaDataType executionType) {
    return make(plan, REQUEST_XT, workSize);
}

mufftResult mufftEstimate1d(int nx, mufftType type, int batch, size_t *workSize) {
    return estimate(REQUEST_1D, workSize);
}

mufftResult mufftEstimate2d(int nx, int ny, mufftType type, size_t *workSize) {
    return estimate(REQUEST_2D, workSize);
}

mufftResult mufftEstimate3d(int nx, int ny, int nz, mufftType type, size_t *workSize) {
    return estimate(REQUEST_3D, workSize);
}

mufftResult mufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                              int ostride, int odist, mufftType type, int batch, size_t *workSize) {
    return estimate(REQUEST_MANY, workSize);
}

mufftResult mufftGetSize1d(mufftHandle plan, int nx, mufftType type, int batch, size_t *workSize) {
    return get_size(plan, REQUEST_1D, workSize);
}

mufftResult mufftGetSize2d(mufftHandle plan, int nx, int ny, mufftType type, size_t *workSize) {
    return get_size(plan, REQUEST_2D, workSize);
}

mufftResult mufftGetSize3d(mufftHandle plan, int nx, int ny, int nz, mufftType type, size_t *workSize) {
    return get_size(plan, REQUEST_3D, workSize);
}

mufftResult mufftGetSizeMany(mufftHandle plan, int rank, int *n, int *inembed, int istride, int idist,
                             int *onembed, int ostride, int odist, mufftType type, int batch,
                             size_t *workSize) {
    return get_size(plan, REQUEST_MANY, workSize);
}

mufftResult mufftGetSizeMany64(mufftHandle plan, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, long long *onembed, long long ostride,
                               long long odist, mufftType type, long long batch, size_t *workSize) {
    return get_size(plan, REQUEST_MANY, workSize);
}

mufftResult mufftXtGetSizeMany(mufftHandle plan, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, musaDataType inputType, long long *onembed,
                               long long ostride, long long odist, musaDataType outputType, long long batch,
                               size_t *workSize, musaDataType executionType) {
    return get_size(plan, REQUEST_XT, workSize);
}

// NOLINTEND(readability-non-const-parameter)
