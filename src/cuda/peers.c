#include "cuda/peers.h"

#include "cuda/context.h"
#include "support/error.h"

static skfft_status enable_access(const Context *peer) {
    CUresult result = driver.cuCtxEnablePeerAccess(peer->handle, 0);
    bool is_harmless = result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED ||
                       result == CUDA_ERROR_PEER_ACCESS_UNSUPPORTED || result == CUDA_ERROR_TOO_MANY_PEERS;
    return is_harmless ? SKFFT_OK : driver_status(result, "cuCtxEnablePeerAccess");
}

skfft_status peers_connect(const Device *device, const Device *peer) {
    int is_possible = 0;
    if (context_of(device)->device != context_of(peer)->device)
        TRY(CUDA(cuDeviceCanAccessPeer, &is_possible, context_of(device)->device, context_of(peer)->device));
    if (!is_possible)
        return SKFFT_OK;
    RETURN_VISITING(context_of(device), TO_MANAGE, enable_access(context_of(peer)));
}

static skfft_status visit_queue(Queue queue, Visit *visit) {
    if (queue.device)
        return visit_status(visit_begin(context_of(queue.device), TO_QUEUE, visit));
    CUcontext context = NULL;
    TRY(CUDA(cuStreamGetCtx, queue.stream, &context));
    TRY(CUDA(cuCtxPushCurrent_v2, context));
    *visit = (Visit){.pushed = true};
    return SKFFT_OK;
}

static skfft_status record(Queue queue, CUevent *event) {
    Visit visit;
    TRY(visit_queue(queue, &visit));
    skfft_status status = CUDA(cuEventCreate, event, CU_EVENT_DISABLE_TIMING);
    return visit_end(&visit, status == SKFFT_OK ? CUDA(cuEventRecord, *event, queue.stream) : status);
}

static skfft_status await(Queue queue, CUevent event) {
    Visit visit;
    TRY(visit_queue(queue, &visit));
    return visit_end(&visit, CUDA(cuStreamWaitEvent, queue.stream, event, 0));
}

skfft_status peers_follow(Queue follower, Queue leader) {
    CUevent event = NULL;
    skfft_status status = record(leader, &event);
    if (status == SKFFT_OK)
        status = await(follower, event);
    // The driver keeps a destroyed event until it has happened.
    skfft_status destroyed = event ? CUDA(cuEventDestroy_v2, event) : SKFFT_OK;
    return status != SKFFT_OK ? status : destroyed;
}

// The 2D copy may refuse pitches that cuMemAllocPitch did not choose, and the 3D one does not.
skfft_status peers_copy(Queue queue, const Rows *rows) {
    CUDA_MEMCPY3D copy = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = (uintptr_t)rows->from,
        .srcPitch = rows->from_pitch,
        .srcHeight = rows->count,
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = (uintptr_t)rows->to,
        .dstPitch = rows->to_pitch,
        .dstHeight = rows->count,
        .WidthInBytes = rows->width,
        .Height = rows->count,
        .Depth = 1,
    };
    RETURN_VISITING(context_of(queue.device), TO_QUEUE, CUDA(cuMemcpy3DAsync_v2, &copy, queue.stream));
}
