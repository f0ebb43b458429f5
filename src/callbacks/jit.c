// JIT callbacks, which the native plan compiles into its first and last kernels.
#include "api/api.h"
#include "callbacks/callbacks.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Callback callbacks[2]; // by side; each has its own copy of the name and the code
    mufftXtCallbackType types[2];
} Jit;

// The name goes into C++ source, so it is held to identifiers with :: between them.
static bool is_name(const char *name) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = strspn(name, LETTERS);
    if (length == 0 || (*name >= '0' && *name <= '9'))
        return false;
    return !name[length] || (strncmp(name + length, "::", 2) == 0 && is_name(name + length + 2));
}

static mufftResult gather(const Handle *handle, const Transform *transform, Callbacks *callbacks) {
    const Jit *jit = handle->state;
    skfft_device_info device;
    REQUIRE(planning_result(skfft_query_device(transform->problem.device, &device)));
    if (device.device == SKFFT_CPU)
        return refuse(MUFFT_NOT_SUPPORTED, "JIT callbacks need a GPU: on the CPU, use XtSetCallback");
    for (int side = BUFFER_IN; side <= BUFFER_OUT; side++) {
        callbacks->of[side] = jit->callbacks[side].code ? &jit->callbacks[side] : NULL;
        if (callbacks->of[side])
            REQUIRE(check_fits(jit->types[side], transform));
    }
    return MUFFT_SUCCESS;
}

static mufftResult estimate(const Handle *handle, const Transform *transform, size_t *work_size) {
    Callbacks callbacks = {0};
    REQUIRE(gather(handle, transform, &callbacks));
    return planning_result(
        estimate_with_callbacks(work_size, &transform->problem, sizeof transform->problem, callbacks));
}

static mufftResult make(Handle *handle, size_t *work_size) {
    const skfft_problem *problem = &handle->transform.problem;
    Callbacks callbacks = {0};
    REQUIRE(gather(handle, &handle->transform, &callbacks));
    REQUIRE(planning_result(plan_with_callbacks(&handle->plan, problem, sizeof *problem, callbacks)));
    *work_size = skfft_work_size(handle->plan);
    return MUFFT_SUCCESS;
}

// The native call checks the alignment of the sides that have no callback.
static mufftResult execute(const Handle *handle, void *in, void *out, skfft_direction direction) {
    skfft_call call;
    REQUIRE(prepare_call(handle, direction, &call));
    return execution_result(skfft_execute(handle->plan, in, out, &call));
}

static void release(Handle *handle) {
    Jit *jit = handle->state;
    plain_runner.release(handle);
    for (int side = BUFFER_IN; side <= BUFFER_OUT; side++)
        free((void *)jit->callbacks[side].code);
    free(jit);
}

const Runner jit_runner = {estimate, make, execute, release};

mufftResult mufftXtSetJITCallback(mufftHandle plan, const char *name, const void *code, size_t codeSize,
                                  mufftXtCallbackType type, void **callerInfo) {
    Handle *handle;
    REQUIRE(find_empty(plan, &handle));
    REQUIRE(check_runner(handle, &jit_runner));
    REQUIRE_POINTER(code);
    REQUIRE_POINTER(name);
    REQUIRE(check_known(type));
    if (codeSize == 0 || codeSize > INT32_MAX)
        return refuse(MUFFT_INVALID_VALUE, "codeSize is %zu: give the size of the LTO-IR", codeSize);
    if (!is_name(name))
        return refuse(MUFFT_INVALID_VALUE,
                      "name is \"%.80s\": give the function's C++ name, such as load or filters::load", name);
    size_t name_bytes = strlen(name) + 1;
    char *copy = malloc(codeSize + name_bytes);
    Jit *jit = handle->state || !copy ? handle->state : calloc(1, sizeof *jit);
    if (!copy || !jit) {
        free(copy);
        return refuse(MUFFT_ALLOC_FAILED, "out of host memory for a callback");
    }
    Callback *callback = &jit->callbacks[side_of(type)];
    free((void *)callback->code);
    *callback = (Callback){.code = memcpy(copy, code, codeSize),
                           .code_bytes = codeSize,
                           .name = memcpy(copy + codeSize, name, name_bytes),
                           .info = callerInfo ? callerInfo[0] : NULL};
    jit->types[side_of(type)] = type;
    handle->state = jit;
    handle->runner = &jit_runner;
    return MUFFT_SUCCESS;
}

// The room comes out of the kernels' own, so they are planned again. The old plan stays on failure.
static mufftResult replan(Handle *handle) {
    Handle changed = *handle;
    REQUIRE(make(&changed, changed.work_sizes));
    if (handle->work_area && changed.work_sizes[0] > handle->work_sizes[0]) {
        plain_runner.release(&changed);
        return refuse(MUFFT_INVALID_SIZE,
                      "the plan would outgrow its work area: set the shared size before SetWorkArea");
    }
    plain_runner.release(handle);
    *handle = changed;
    return MUFFT_SUCCESS;
}

mufftResult jit_set_shared(Handle *handle, mufftXtCallbackType type, size_t bytes) {
    Jit *jit = handle->state;
    Callback *callback = &jit->callbacks[side_of(type)];
    if (!callback->code || type != jit->types[side_of(type)])
        return refuse_unset(type);
    size_t before = callback->shared_bytes;
    callback->shared_bytes = bytes;
    mufftResult result = handle->planned && bytes != before ? replan(handle) : MUFFT_SUCCESS;
    if (result != MUFFT_SUCCESS)
        callback->shared_bytes = before;
    return result;
}
