// Contexts, and each thread's stack of them.
#include "driver/objects.h"

enum { MAX_DEPTH = 64 };

static _Thread_local CUcontext stack[MAX_DEPTH + 1]; // the bottom stays NULL
static _Thread_local int depth;
static CUcontext primaries[MAX_DEVICES];

static CUresult require_context(CUcontext context) {
    return !context                   ? INVALID_CONTEXT
           : context->object.is_alive ? CUDA_SUCCESS
                                      : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult current_context(CUcontext *context) {
    *context = stack[depth];
    return require_context(*context);
}

static void release_context(Object *context) {
    wait_for_context((CUcontext)context);
    for (Object *object = newest_object; object; object = object->older)
        if (object->context == (CUcontext)context)
            object_destroy(object);
    for (size_t i = 0; memory_at(i);) {
        if (memory_at(i)->owner == context)
            free_memory(memory_at(i));
        else
            i++;
    }
    ((CUcontext)context)->legacy = NULL;
}

static CUresult create(CUcontext *context, CUdevice device) {
    const Model *model;
    CHECK(device_model(device, &model));
    *context = object_create(sizeof **context, NULL, release_context);
    (*context)->device = device;
    (*context)->model = model;
    return CUDA_SUCCESS;
}

static CUresult push(CUcontext context) {
    if (!context || depth == MAX_DEPTH)
        return complain(INVALID_CONTEXT, "a NULL context is pushed, or contexts are pushed and not popped");
    stack[++depth] = context;
    return CUDA_SUCCESS;
}

// A primary context keeps its handle for good, and has a new id each time that it comes to life.
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    DRIVER_CALL;
    const Model *model;
    CHECK(device_model(device, &model));
    if (!primaries[device])
        CHECK(create(&primaries[device], device));
    *context = primaries[device];
    if (!(*context)->object.is_alive) {
        const Object *placeholder = object_create(sizeof(Object), NULL, NULL);
        (*context)->object.id = placeholder->id;
        (*context)->object.is_alive = true;
    }
    (*context)->references++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    LOCKED;
    const Model *model;
    CHECK(device_model(device, &model));
    if (!primaries[device] || primaries[device]->references == 0)
        return complain(INVALID_CONTEXT, "a primary context is released more often than retained");
    if (--primaries[device]->references == 0)
        object_destroy(&primaries[device]->object);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
    DRIVER_CALL;
    const Model *model;
    CHECK(device_model(device, &model));
    if (primaries[device])
        object_destroy(&primaries[device]->object);
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    (void)flags;
    DRIVER_CALL;
    CHECK(create(context, device));
    return push(*context);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
    DRIVER_CALL;
    CHECK(require_context(context));
    object_destroy(&context->object);
    depth -= stack[depth] == context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    DRIVER_CALL;
    return push(context);
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    if (context)
        *context = stack[depth];
    if (depth == 0)
        return INVALID_CONTEXT;
    depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    DRIVER_CALL;
    depth -= depth > 0;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    DRIVER_CALL;
    *context = stack[depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    DRIVER_CALL;
    CUcontext context = stack[depth];
    if (!context || context != primaries[context->device]) // one that has been reset still answers
        CHECK(current_context(&context));
    *device = context->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    DRIVER_CALL;
    context = context ? context : stack[depth];
    CHECK(require_context(context));
    *id = context->object.id;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    DRIVER_CALL;
    CUcontext context;
    CHECK(current_context(&context));
    CHECK(require_no_capture("cuCtxSynchronize"));
    wait_for_context(context);
    return CUDA_SUCCESS;
}

// Devices of one model are peers.
CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    DRIVER_CALL;
    const Model *model, *peer_model;
    CHECK(device_model(device, &model));
    CHECK(device_model(peer, &peer_model));
    *can = device != peer && model == peer_model;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    DRIVER_CALL;
    CUcontext context;
    CHECK(current_context(&context));
    CHECK(require_context(peer));
    if (flags || peer->device == context->device || peer->model != context->model)
        return complain(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "access is enabled to a device that is no peer");
    if (context->peers >> peer->device & 1)
        return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    context->peers |= 1U << peer->device;
    state.peer_links++;
    return CUDA_SUCCESS;
}
