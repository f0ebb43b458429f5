// The runner of an ordinary handle: one native plan.
#include "classic/handle.h"

#include "problem/problem.h"

static mufftResult estimate(const Handle *handle, const Transform *transform, size_t *work_size) {
    (void)handle;
    return planning_result(skfft_estimate(work_size, &transform->problem));
}

static mufftResult make(Handle *handle, size_t *work_size) {
    REQUIRE(planning_result(skfft_plan_create(&handle->plan, &handle->transform.problem)));
    *work_size = skfft_work_size(handle->plan);
    return MUFFT_SUCCESS;
}

mufftResult check_aligned(const Handle *handle, Buffer side, const void *data) {
    Array array = problem_array(&handle->transform.problem, side);
    unsigned bytes = array_element_bytes(&array);
    if (((uintptr_t)data & (bytes - 1)) != 0)
        return refuse(MUFFT_INVALID_VALUE, "the %s at %p is not aligned to its elements of %u bytes",
                      side == BUFFER_IN ? "input" : "output", data, bytes);
    return MUFFT_SUCCESS;
}

static mufftResult execute(const Handle *handle, void *in, void *out, skfft_direction direction) {
    REQUIRE(check_aligned(handle, BUFFER_IN, in));
    REQUIRE(check_aligned(handle, BUFFER_OUT, out));
    skfft_call call;
    REQUIRE(prepare_call(handle, direction, &call));
    return execution_result(skfft_execute(handle->plan, in, out, &call));
}

static void release(Handle *handle) {
    skfft_plan_destroy(handle->plan);
    handle->plan = NULL;
}

const Runner plain_runner = {estimate, make, execute, release};
