// A handle's settings. Clients set the stream and the work area before every execution, so those
// two calls only store a pointer, once the plan's own area is gone.
#include "api/api.h"
#include "classic/request.h"

mufftResult mufftSetStream(mufftHandle plan, musaStream_t stream) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    handle->stream = stream;
    return MUFFT_SUCCESS;
}

mufftResult mufftSetAutoAllocation(mufftHandle plan, int autoAllocate) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    if (!handle->planned) // ManagedCuda turns it off after planning, and counts on the area staying
        handle->caller_work_area = !autoAllocate;
    return MUFFT_SUCCESS;
}

mufftResult mufftSetWorkArea(mufftHandle plan, void *workArea) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    handle->work_area = workArea;
    if (handle->planned)
        handle->caller_work_area = handle->transform.problem.caller_work_area = true;
    if (handle->plan)
        plan_release_work_area(handle->plan);
    return MUFFT_SUCCESS;
}

mufftResult mufftXtSetWorkAreaPolicy(mufftHandle plan, mufftXtWorkAreaPolicy policy, size_t *workSize) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    if ((unsigned)policy > MUFFT_WORKAREA_PERFORMANCE)
        return refuse(MUFFT_INVALID_VALUE, "work area policy %d is unknown", policy);
    if (policy != MUFFT_WORKAREA_MINIMAL || handle->device_count > 1)
        return refuse(MUFFT_INVALID_PLAN, "the only work area policy is MINIMAL, on one device");
    if (handle->work_sizes[0] > 0)
        return refuse(MUFFT_INVALID_SIZE, "this plan cannot do without its work area of %zu bytes",
                      handle->work_sizes[0]);
    if (workSize)
        *workSize = 0;
    return MUFFT_SUCCESS;
}

// Old programs set the mode after planning. The old plan stays if the new one cannot be had.
static mufftResult replan(Handle *handle, Handle *changed) {
    if (handle->runner != &plain_runner || handle->caller_work_area)
        return refuse(MUFFT_NOT_SUPPORTED, "with callbacks, several devices or the caller's work area, set "
                                           "the compatibility mode before planning");
    REQUIRE(plain_runner.make(changed, changed->work_sizes));
    plain_runner.release(handle);
    return MUFFT_SUCCESS;
}

// FFTW_ASYMMETRIC asks that C2R take input which is not Hermitian, and that it always does.
mufftResult mufftSetCompatibilityMode(mufftHandle plan, mufftCompatibility mode) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    if ((unsigned)mode > MUFFT_COMPATIBILITY_FFTW_ALL)
        return refuse(MUFFT_INVALID_VALUE, "compatibility mode %d is unknown", mode);
    Handle changed = *handle;
    skfft_problem *problem = &changed.transform.problem;
    changed.unpadded = !(mode & MUFFT_COMPATIBILITY_FFTW_PADDING);
    problem->placement = placement_for(&changed, problem->kind);
    if (handle->planned && problem->placement != handle->transform.problem.placement)
        REQUIRE(replan(handle, &changed));
    *handle = changed;
    return MUFFT_SUCCESS;
}

static mufftResult check_property(mufftProperty property) {
    if (property == MUFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS)
        return refuse(MUFFT_NOT_SUPPORTED, "the plan property MAX_NUM_HOST_THREADS is not offered");
    if (property != MUFFT_PLAN_PROPERTY_INT64_PATIENT_JIT)
        return refuse(MUFFT_INVALID_VALUE, "plan property %d is unknown", property);
    return MUFFT_SUCCESS;
}

mufftResult mufftSetPlanPropertyInt64(mufftHandle plan, mufftProperty property, long long value) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    REQUIRE(check_property(property));
    if (handle->planned)
        return refuse(MUFFT_NOT_SUPPORTED, "plan properties can change only before planning");
    handle->patient = value != 0;
    return MUFFT_SUCCESS;
}

mufftResult mufftGetPlanPropertyInt64(mufftHandle plan, mufftProperty property, long long *value) {
    Handle *handle;
    REQUIRE(find_handle(plan, &handle));
    REQUIRE_POINTER(value);
    REQUIRE(check_property(property));
    *value = handle->patient;
    return MUFFT_SUCCESS;
}

mufftResult mufftResetPlanProperty(mufftHandle plan, mufftProperty property) {
    return mufftSetPlanPropertyInt64(plan, property, 0);
}
