// The runner of an ordinary handle: one native plan.
#include "classic/handle.h"

#include "steps/job.h"

static mufftResult estimate(const Handle *handle, const Transform *transform, size_t *work_size) {
    (void)handle;
    return planning_result(skfft_estimate(work_size, &transform->problem));
}

static mufftResult make(Handle *handle, size_t *work_size) {
    REQUIRE(planning_result(skfft_plan_create(&handle->plan, &handle->transform.problem)));
    *work_size = skfft_work_size(handle->plan);
    return MUFFT_SUCCESS;
}

static mufftResult check_alignment(const char *name, const void *data, skfft_type type, bool is_complex) {
    unsigned bytes = type_bytes(type) * (is_complex ? 2 : 1);
    if (((uintptr_t)data & (bytes - 1)) != 0)
        return refuse(MUFFT_INVALID_VALUE, "the %s at %p is not aligned to its elements of %u bytes", name,
                      data, bytes);
    return MUFFT_SUCCESS;
}

static mufftResult execute(const Handle *handle, void *in, void *out, skfft_direction direction) {
    const skfft_problem *problem = &handle->transform.problem;
    REQUIRE(check_alignment("input", in, problem->in.type, problem->kind != SKFFT_R2C));
    REQUIRE(check_alignment("output", out, problem->out.type, problem->kind != SKFFT_C2R));
    skfft_call call;
    REQUIRE(prepare_call(handle, direction, &call));
    return execution_result(skfft_execute(handle->plan, in, out, &call));
}

static void release(Handle *handle) {
    skfft_plan_destroy(handle->plan);
    handle->plan = NULL;
}

const Runner plain_runner = {estimate, make, execute, release};
