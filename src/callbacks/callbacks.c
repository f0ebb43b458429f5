#include "callbacks/callbacks.h"

#include "problem/problem.h"

mufftXtCallbackType type_for(const Transform *transform, Buffer side) {
    static const mufftXtCallbackType LOADS[2][2] = {{MUFFT_CB_LD_REAL, MUFFT_CB_LD_REAL_DOUBLE},
                                                    {MUFFT_CB_LD_COMPLEX, MUFFT_CB_LD_COMPLEX_DOUBLE}};
    Array array = problem_array(&transform->problem, side);
    mufftXtCallbackType load = LOADS[array.is_complex][array.type == SKFFT_F64];
    return side == BUFFER_IN ? load : MUFFT_CB_ST_COMPLEX + load;
}

mufftResult check_known(mufftXtCallbackType type) {
    if ((unsigned)type >= MUFFT_CB_UNDEFINED)
        return refuse(MUFFT_INVALID_TYPE, "callback type %d is unknown", type);
    return MUFFT_SUCCESS;
}

mufftResult check_fits(mufftXtCallbackType type, const Transform *transform) {
    if (type_bytes(transform->problem.in.type) < type_bytes(SKFFT_F32))
        return refuse(
            MUFFT_NOT_SUPPORTED,
            "16-bit transforms take no callbacks: plan single precision, and convert in the callback");
    mufftXtCallbackType fitting = type_for(transform, side_of(type));
    if (type != fitting)
        return refuse(MUFFT_INVALID_TYPE, "the callback has type %d, and this transform's %s needs type %d",
                      type, side_of(type) == BUFFER_IN ? "input" : "output", fitting);
    return MUFFT_SUCCESS;
}

mufftResult check_runner(const Handle *handle, const Runner *wanted) {
    if (handle->runner != &plain_runner && handle->runner != wanted)
        return refuse(
            MUFFT_NOT_IMPLEMENTED,
            "a plan can have JIT callbacks, callbacks by pointer or several devices, but only one of these");
    return MUFFT_SUCCESS;
}

mufftResult refuse_unset(mufftXtCallbackType type) {
    return refuse(MUFFT_INVALID_PLAN, "the plan has no callback of type %d: set one first", type);
}

mufftResult mufftXtSetCallbackSharedSize(mufftHandle plan, mufftXtCallbackType type, size_t sharedSize) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    REQUIRE(check_known(type));
    if (handle->runner != &jit_runner && handle->runner != &staged_runner)
        return refuse_unset(type);
    if (sharedSize > MAX_SHARED_BYTES)
        return refuse(MUFFT_INVALID_SIZE, "sharedSize is %zu, and the limit is %d bytes", sharedSize,
                      MAX_SHARED_BYTES);
    return (handle->runner == &jit_runner ? jit_set_shared : staged_set_shared)(handle, type, sharedSize);
}
