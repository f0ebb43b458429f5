// Callbacks by pointer. The ordinary plan runs between staging copies of the sides that have one.
#include "api/api.h"
#include "callbacks/callbacks.h"
#include "callbacks/transfer.h"
#include "math/integer.h"
#include "support/error.h"

#include <stdlib.h>

typedef struct {
    Transfer transfer; // without its pointers and its callback
    Span span;
} Shape;

typedef struct {
    void *routine, *info;
    size_t shared_bytes;
} Hook;

typedef struct {
    TransferLauncher *launcher;
    Hook hooks[2];      // by side
    Shape shapes[2][2]; // out of place and in place, by side
    void *area;
    size_t area_bytes;
    Turnstile *turnstile;
} Staged;

static int transfer_on_host(const Transfer *transfer, void *stream) {
    (void)stream;
    _Alignas(16) char shared[MAX_SHARED_BYTES];
    for (int64_t i = 0; i < transfer->elements; i++)
        transfer_element(transfer, i, transfer->shared_bytes ? shared : NULL);
    return 0;
}

static Shape shape_of(const Transform *transform, Buffer side, bool in_place) {
    skfft_problem problem = transform->problem;
    problem_resolve(&problem, in_place); // it has passed once already
    Array array = problem_array(&problem, side);
    Layout layout = array_layout(&array, problem.rank);
    Shape shape = {{.type = type_for(transform, side), .elements = 1}, layout_span(&layout)};
    Transfer *sorted = &shape.transfer;
    for (int axis = 0; axis < problem.rank; axis++) {
        int place = axis;
        for (; place > 0 && llabs(sorted->stride[place - 1]) > llabs(array.stride[axis]); place--) {
            sorted->extent[place] = sorted->extent[place - 1];
            sorted->stride[place] = sorted->stride[place - 1];
        }
        sorted->extent[place] = array.extent[axis];
        sorted->stride[place] = array.stride[axis];
        sorted->elements *= array.extent[axis];
    }
    return shape;
}

// Puts the staging copies of a call at these offsets in the area, and returns its size. In place both
// sides share one copy, because the layouts may depend on that.
static int64_t arrange(const Staged *staged, bool in_place, int64_t offsets[2]) {
    const Shape *shapes = staged->shapes[in_place];
    int64_t size = 0;
    for (int side = BUFFER_IN; side <= BUFFER_OUT; side++) {
        int64_t low = in_place ? min64(shapes[0].span.low, shapes[1].span.low) : shapes[side].span.low;
        offsets[side] = round_up((in_place ? 0 : size) - low, WORK_ALIGNMENT);
        if (in_place || staged->hooks[side].routine)
            size = max64(size, offsets[side] + shapes[side].span.high);
    }
    return size;
}

static mufftResult transfer(const Handle *handle, bool in_place, Buffer side, void *data, void *staging) {
    const Staged *staged = handle->state;
    Transfer pass = staged->shapes[in_place][side].transfer;
    pass.routine = staged->hooks[side].routine;
    pass.info = staged->hooks[side].info;
    pass.shared_bytes = staged->hooks[side].shared_bytes;
    pass.data = data;
    pass.staging = staging;
    int error = data == staging ? 0 : staged->launcher(&pass, handle->stream);
    return error ? refuse(MUFFT_EXEC_FAILED, "the callback's kernel did not start: CUDA error %d", error)
                 : MUFFT_SUCCESS;
}

static mufftResult run_stages(const Handle *handle, char *area, void *in, void *out,
                              skfft_direction direction) {
    const Staged *staged = handle->state;
    bool in_place = in == out;
    int64_t offsets[2];
    arrange(staged, in_place, offsets);
    void *from = in_place || staged->hooks[BUFFER_IN].routine ? area + offsets[BUFFER_IN] : in;
    void *to = in_place || staged->hooks[BUFFER_OUT].routine ? area + offsets[BUFFER_OUT] : out;
    REQUIRE(transfer(handle, in_place, BUFFER_IN, in, from));
    REQUIRE(plain_runner.execute(handle, from, to, direction));
    return transfer(handle, in_place, BUFFER_OUT, out, to);
}

static mufftResult execute(const Handle *handle, void *in, void *out, skfft_direction direction) {
    const Staged *staged = handle->state;
    const Device *device = &handle->plan->device;
    for (int side = BUFFER_IN; side <= BUFFER_OUT; side++)
        if (!staged->hooks[side].routine)
            REQUIRE(check_aligned(handle, side, side == BUFFER_IN ? in : out));
    void *area = staged->area;
    REQUIRE(execution_result(
        device->engine->enter(device, staged->turnstile, handle->stream, &area, staged->area_bytes)));
    mufftResult result = run_stages(handle, area, in, out, direction);
    skfft_status left = device->engine->leave(device, staged->turnstile, handle->stream);
    return result != MUFFT_SUCCESS ? result : execution_result(left);
}

static void drop_staging(Handle *handle) {
    Staged *staged = handle->state;
    const Device *device = &handle->plan->device;
    if (staged->turnstile)
        device->engine->turnstile_destroy(device, staged->turnstile);
    if (staged->area)
        device->engine->release(device, staged->area);
    free(staged);
    handle->state = NULL;
    handle->runner = &plain_runner;
}

static void release(Handle *handle) {
    drop_staging(handle);
    plain_runner.release(handle);
}

static mufftResult estimate(const Handle *handle, const Transform *transform, size_t *work_size) {
    return plain_runner.estimate(handle, transform, work_size);
}

// Only planned handles get this runner, so it never makes a plan.
const Runner staged_runner = {.estimate = estimate, .execute = execute, .release = release};

static skfft_status add_staging(Handle *handle, TransferLauncher *launcher) {
    Staged *staged = calloc(1, sizeof *staged);
    if (!staged)
        return fail(SKFFT_OUT_OF_MEMORY, "out of host memory for a callback");
    staged->launcher = launcher;
    for (int in_place = 0; in_place < 2; in_place++)
        for (int side = BUFFER_IN; side <= BUFFER_OUT; side++)
            staged->shapes[in_place][side] = shape_of(&handle->transform, side, in_place);
    handle->state = staged;
    handle->runner = &staged_runner;
    const Device *device = &handle->plan->device;
    return device->engine->turnstile_create(device, &staged->turnstile);
}

// A failure leaves the old callback in force.
static skfft_status set_hook(Handle *handle, Buffer side, Hook hook) {
    const Device *device = &handle->plan->device;
    Staged *staged = handle->state;
    Staged changed = *staged;
    int64_t offsets[2];
    changed.hooks[side] = hook;
    size_t bytes = max64(arrange(&changed, false, offsets), arrange(&changed, true, offsets));
    if (bytes > staged->area_bytes) {
        TRY(device->engine->allocate(device, &changed.area, bytes));
        changed.area_bytes = bytes;
        if (staged->area)
            device->engine->release(device, staged->area);
    }
    *staged = changed;
    return SKFFT_OK;
}

static mufftResult change(Handle *handle, Buffer side, Hook hook, TransferLauncher *launcher) {
    skfft_status status = handle->state ? SKFFT_OK : add_staging(handle, launcher);
    const Staged *staged = handle->state;
    if (staged && status == SKFFT_OK) {
        hook.shared_bytes = hook.routine ? staged->hooks[side].shared_bytes : 0;
        status = set_hook(handle, side, hook);
    }
    if (staged && !staged->hooks[BUFFER_IN].routine && !staged->hooks[BUFFER_OUT].routine)
        drop_staging(handle);
    return planning_result(status);
}

mufftResult mufftXtSetLinkedCallback(mufftHandle plan, void **routines, mufftXtCallbackType type,
                                     void **callerInfo, bool clear, TransferLauncher *launcher) {
    Handle *handle;
    REQUIRE(find_planned(plan, &handle));
    REQUIRE(check_runner(handle, &staged_runner));
    if (handle->plan->device.engine == &cpu_engine)
        launcher = transfer_on_host;
    if (!launcher)
        return refuse(MUFFT_NOT_IMPLEMENTED,
                      "on a GPU, callbacks by pointer need libmufft_callbacks.a device-linked "
                      "into the program; XtSetJITCallback does not");
    REQUIRE(check_known(type));
    REQUIRE(check_fits(type, &handle->transform));
    if (clear)
        return handle->state ? change(handle, side_of(type), (Hook){0}, launcher) : MUFFT_SUCCESS;
    REQUIRE_POINTER(routines);
    REQUIRE_POINTER(routines[0]);
    return change(handle, side_of(type),
                  (Hook){.routine = routines[0], .info = callerInfo ? callerInfo[0] : NULL}, launcher);
}

mufftResult staged_set_shared(Handle *handle, mufftXtCallbackType type, size_t bytes) {
    Hook *hook = &((Staged *)handle->state)->hooks[side_of(type)];
    if (!hook->routine || type != type_for(&handle->transform, side_of(type)))
        return refuse_unset(type);
    hook->shared_bytes = bytes;
    return MUFFT_SUCCESS;
}
