#include "cuda/context.h"

#include "cuda/limits.h"
#include "support/error.h"

#include <stdlib.h>

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static Context *contexts;

static bool is_current(const Context *context) {
    CUcontext current = NULL;
    unsigned long long id = 0;
    // A new context may have the address of a dead one, but never its id.
    return driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == context->handle &&
           driver.cuCtxGetId(current, &id) == CUDA_SUCCESS && id == context->id;
}

static CUresult push(CUcontext handle, Visit *visit) {
    CUresult result = driver.cuCtxPushCurrent_v2(handle);
    visit->pushed = result == CUDA_SUCCESS;
    return result;
}

static CUresult relax(Visit *visit) {
    visit->mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUresult result = driver.cuThreadExchangeStreamCaptureMode(&visit->mode);
    visit->relaxed = result == CUDA_SUCCESS;
    return result;
}

static CUresult check_alive(const Context *context) {
    unsigned long long id = 0;
    CUresult result = driver.cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, context->canary);
    bool gone = result == CUDA_ERROR_INVALID_VALUE || (result == CUDA_SUCCESS && id != context->canary_id);
    return gone ? CUDA_ERROR_CONTEXT_IS_DESTROYED : result;
}

CUresult visit_begin(const Context *context, Purpose purpose, Visit *visit) {
    *visit = (Visit){0};
    CUresult result = CUDA_SUCCESS;
    if (!is_current(context)) {
        result = check_alive(context);
        if (result == CUDA_SUCCESS)
            result = push(context->handle, visit);
    }
    if (result == CUDA_SUCCESS && purpose == TO_MANAGE)
        result = relax(visit);
    if (result != CUDA_SUCCESS)
        visit_end(visit, SKFFT_DEVICE_FAILED);
    return result;
}

skfft_status visit_status(CUresult begun) {
    if (begun == CUDA_ERROR_CONTEXT_IS_DESTROYED)
        return fail(SKFFT_DEVICE_FAILED, "the plan's CUDA context has been destroyed or reset: plan again");
    return driver_status(begun, "switch of context");
}

// Neither call can fail while the driver is alive, and neither undoes the work of the visit.
skfft_status visit_end(Visit *visit, skfft_status status) {
    CUcontext popped = NULL;
    if (visit->relaxed)
        driver.cuThreadExchangeStreamCaptureMode(&visit->mode);
    if (visit->pushed)
        driver.cuCtxPopCurrent_v2(&popped);
    return status;
}

static void forget_dead_contexts(void) {
    for (Context **link = &contexts; *link;) {
        Context *context = *link;
        if (context->ready && context->users == 0 &&
            check_alive(context) == CUDA_ERROR_CONTEXT_IS_DESTROYED && cache_forget(&context->cache)) {
            *link = context->next;
            free(context);
        } else {
            link = &context->next;
        }
    }
}

static skfft_status find_or_add(CUcontext handle, CUdevice device, Context **found) {
    unsigned long long id = 0;
    TRY(CUDA(cuCtxGetId, handle, &id));
    for (*found = contexts; *found; *found = (*found)->next)
        if ((*found)->id == id)
            return SKFFT_OK;
    forget_dead_contexts();
    Context *context = malloc(sizeof *context);
    if (!context)
        return out_of_host_memory();
    *context = (Context){.handle = handle, .id = id, .device = device, .next = contexts};
    cache_init(&context->cache);
    *found = contexts = context;
    return SKFFT_OK;
}

// After a failure, the next call goes on from where this one stopped.
static skfft_status furnish(Context *context, Visit *visit) {
    TRY(visit_status(push(context->handle, visit)));
    TRY(visit_status(relax(visit)));
    if (!context->canary)
        TRY(cache_allocate(&context->cache, &context->canary, 1, NULL));
    TRY(CUDA(cuPointerGetAttribute, &context->canary_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, context->canary));
    if (!context->uploads)
        TRY(CUDA(cuStreamCreate, &context->uploads, CU_STREAM_NON_BLOCKING));
    TRY(limits_of_device(context->device, &context->cache, &context->limits, &context->capability));
    context->ready = true;
    return SKFFT_OK;
}

// As the CUDA runtime does, we keep one reference to a primary context for good.
static skfft_status find_primary(CUdevice device, Context **context) {
    CUcontext handle = NULL;
    TRY(CUDA(cuDevicePrimaryCtxRetain, &handle, device));
    skfft_status status = find_or_add(handle, device, context);
    if (status != SKFFT_OK || (*context)->retained)
        driver.cuDevicePrimaryCtxRelease_v2(device);
    else
        (*context)->retained = true;
    return status;
}

static skfft_status choose(skfft_device which, Context **context) {
    CUcontext current = NULL;
    CUdevice wanted = 0;
    CUdevice device = 0;
    unsigned long long id = 0;
    TRY(CUDA(cuDeviceGet, &wanted, which == SKFFT_DEFAULT_DEVICE ? 0 : which - SKFFT_GPU));
    TRY(CUDA(cuCtxGetCurrent, &current));
    CUresult result = current ? driver.cuCtxGetDevice(&device) : CUDA_ERROR_CONTEXT_IS_DESTROYED;
    if (result == CUDA_ERROR_CONTEXT_IS_DESTROYED)
        return find_primary(wanted, context);
    TRY(driver_status(result, "cuCtxGetDevice"));
    if (which != SKFFT_DEFAULT_DEVICE && device != wanted)
        return find_primary(wanted, context);
    // A primary context that has been reset stays current and knows its device. Retaining revives it.
    if (driver.cuCtxGetId(current, &id) == CUDA_ERROR_CONTEXT_IS_DESTROYED)
        return find_primary(device, context);
    return find_or_add(current, device, context);
}

static skfft_status open_locked(skfft_device which, Context **context) {
    TRY(choose(which, context));
    Visit visit = {0};
    if (!(*context)->ready)
        TRY(visit_end(&visit, furnish(*context, &visit)));
    (*context)->users++;
    return SKFFT_OK;
}

skfft_status context_open(skfft_device which, Context **context) {
    int count = 0;
    TRY(gpu_count(&count));
    if (count == 0 || which >= SKFFT_GPU + count)
        return fail(SKFFT_NO_DEVICE, "there is no such GPU: this machine has %d", count);
    pthread_mutex_lock(&contexts_lock);
    skfft_status status = open_locked(which, context);
    pthread_mutex_unlock(&contexts_lock);
    return status;
}

void context_trim(Context *context) {
    Visit visit;
    if (cache_is_overfull(&context->cache) && visit_begin(context, TO_MANAGE, &visit) == CUDA_SUCCESS) {
        cache_trim(&context->cache);
        visit_end(&visit, SKFFT_OK);
    }
}

void context_close(Context *context) {
    context_trim(context);
    pthread_mutex_lock(&contexts_lock);
    context->users--;
    pthread_mutex_unlock(&contexts_lock);
}
