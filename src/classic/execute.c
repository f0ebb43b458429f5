// The Exec calls. They take no lock and allocate nothing.
#include "classic/handle.h"

static const char *type_name(mufftType type) {
    switch (type) {
    case MUFFT_C2C:
        return "C2C";
    case MUFFT_R2C:
        return "R2C";
    case MUFFT_C2R:
        return "C2R";
    case MUFFT_Z2Z:
        return "Z2Z";
    case MUFFT_D2Z:
        return "D2Z";
    default:
        return "Z2D";
    }
}

mufftResult check_type(const Handle *handle, mufftType type) {
    if (type != handle->transform.type)
        return refuse(MUFFT_INVALID_VALUE, "the plan is for %s, and cannot be executed as %s",
                      type_name(handle->transform.type), type_name(type));
    return MUFFT_SUCCESS;
}

mufftResult read_direction(const Handle *handle, int given, skfft_direction *direction) {
    *direction = SKFFT_DEFAULT_DIRECTION;
    if (handle->transform.problem.kind != SKFFT_C2C)
        return MUFFT_SUCCESS;
    if (given != MUFFT_FORWARD && given != MUFFT_INVERSE)
        return refuse(MUFFT_INVALID_VALUE, "direction is %d: use -1 (FORWARD) or 1 (INVERSE)", given);
    *direction = given == MUFFT_FORWARD ? SKFFT_FORWARD : SKFFT_INVERSE;
    return MUFFT_SUCCESS;
}

mufftResult prepare_call(const Handle *handle, skfft_direction direction, skfft_call *call) {
    *call = (skfft_call){.stream = handle->stream, .work_area = handle->work_area, .direction = direction};
    if (handle->caller_work_area && !handle->work_area && handle->work_sizes[0] > 0)
        return refuse(MUFFT_NO_WORKSPACE, "the plan needs a work area of %zu bytes: call SetWorkArea",
                      handle->work_sizes[0]);
    return MUFFT_SUCCESS;
}

static mufftResult execute(const Handle *handle, void *input, void *output, int given_direction) {
    REQUIRE_POINTER(input);
    REQUIRE_POINTER(output);
    skfft_direction direction;
    REQUIRE(read_direction(handle, given_direction, &direction));
    return handle->runner->execute(handle, input, output, direction);
}

static mufftResult execute_as(mufftType type, mufftHandle plan, void *input, void *output, int direction) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE(check_type(handle, type));
    return execute(handle, input, output, direction);
}

mufftResult mufftXtExec(mufftHandle plan, void *input, void *output, int direction) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    return execute(handle, input, output, direction);
}

mufftResult mufftExecC2C(mufftHandle plan, mufftComplex *idata, mufftComplex *odata, int direction) {
    return execute_as(MUFFT_C2C, plan, idata, odata, direction);
}

mufftResult mufftExecR2C(mufftHandle plan, mufftReal *idata, mufftComplex *odata) {
    return execute_as(MUFFT_R2C, plan, idata, odata, MUFFT_FORWARD);
}

mufftResult mufftExecC2R(mufftHandle plan, mufftComplex *idata, mufftReal *odata) {
    return execute_as(MUFFT_C2R, plan, idata, odata, MUFFT_INVERSE);
}

mufftResult mufftExecZ2Z(mufftHandle plan, mufftDoubleComplex *idata, mufftDoubleComplex *odata,
                         int direction) {
    return execute_as(MUFFT_Z2Z, plan, idata, odata, direction);
}

mufftResult mufftExecD2Z(mufftHandle plan, mufftDoubleReal *idata, mufftDoubleComplex *odata) {
    return execute_as(MUFFT_D2Z, plan, idata, odata, MUFFT_FORWARD);
}

mufftResult mufftExecZ2D(mufftHandle plan, mufftDoubleComplex *idata, mufftDoubleReal *odata) {
    return execute_as(MUFFT_Z2D, plan, idata, odata, MUFFT_INVERSE);
}
