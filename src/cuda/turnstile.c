#include "cuda/turnstile.h"

#include "cuda/context.h"
#include "support/error.h"

#include <stdlib.h>

struct Turnstile {
    pthread_mutex_t lock; // held for the length of a turn, as the visit is
    Visit visit;
    bool captured;
    // The end of the last turn. Every turn records it, because its stream may be gone by the next.
    Resource *end;
    bool has_ended;
    unsigned long long stream_id;
};

// The executions that may share an area in a graph, because one stream has put them in order.
typedef struct {
    uint64_t turnstile, bytes, capture, stream, thread;
} GraphAreaKey;

static skfft_status make_event(const Device *device, Resource *end) {
    RETURN_VISITING(context_of(device), TO_MANAGE,
                    end->event ? SKFFT_OK : CUDA(cuEventCreate, &end->event, CU_EVENT_DISABLE_TIMING));
}

skfft_status turnstile_create(const Device *device, Turnstile **turnstile) {
    Turnstile *made = malloc(sizeof *made);
    if (!made)
        return out_of_host_memory();
    *made = (Turnstile){.lock = PTHREAD_MUTEX_INITIALIZER};
    uintptr_t key = (uintptr_t)made;
    skfft_status status =
        cache_take(&context_of(device)->cache, RESOURCE_EVENT, &key, sizeof key, &made->end);
    if (status == SKFFT_OK)
        status = make_event(device, made->end);
    if (status == SKFFT_OK)
        *turnstile = made;
    else
        turnstile_destroy(device, made);
    return status;
}

void turnstile_destroy(const Device *device, Turnstile *turnstile) {
    (void)device;
    if (turnstile)
        cache_drop(turnstile->end);
    free(turnstile);
}

static void drop_area(void *area) {
    cache_drop(area);
}

// Hands our reference to the graph, which drops it when its last copy has run and been destroyed.
static skfft_status give_to_graph(Resource *area, size_t bytes, CUgraph graph) {
    CUuserObject owner = NULL;
    cache_trim(area->cache); // a program may capture again and again, and never destroy a plan
    skfft_status status = cache_give_memory(area, bytes);
    if (status == SKFFT_OK)
        status = CUDA(cuUserObjectCreate, &owner, area, drop_area, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (status != SKFFT_OK) {
        cache_drop(area);
        return status;
    }
    status = CUDA(cuGraphRetainUserObject, graph, owner, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (status != SKFFT_OK)
        driver.cuUserObjectRelease(owner, 1);
    return status;
}

// A graph is launched behind our back, so it gets an area of its own for each captured stream.
// Allocation nodes would be simpler, but a graph that has one cannot be cloned or nested.
static skfft_status take_graph_area(Context *context, const GraphAreaKey *key, CUgraph graph, void **area) {
    Resource *owned = NULL;
    TRY(cache_take(&context->cache, RESOURCE_GRAPH_AREA, key, sizeof *key, &owned));
    TRY(give_to_graph(owned, key->bytes, graph));
    *area = device_pointer(owned->memory);
    return SKFFT_OK;
}

static skfft_status take_turn(Context *context, Turnstile *turnstile, CUstream stream, void **area,
                              size_t bytes) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    CUgraph graph = NULL;
    GraphAreaKey key = {.turnstile = (uintptr_t)turnstile, .bytes = bytes, .stream = (uintptr_t)stream};
    TRY(CUDA(cuStreamGetCaptureInfo_v2, stream, &capture, &key.capture, &graph, NULL, NULL));
    turnstile->captured = capture != CU_STREAM_CAPTURE_STATUS_NONE;
    if (capture == CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        key.thread = stream == CU_STREAM_PER_THREAD ? (uint64_t)pthread_self() : 0;
        RETURN_VISITING(context, TO_MANAGE, take_graph_area(context, &key, graph, area));
    }
    if (turnstile->captured)
        return fail(SKFFT_DEVICE_FAILED, "an earlier error has invalidated the stream's capture: end it");
    unsigned long long stream_id = 0;
    TRY(CUDA(cuStreamGetId, stream, &stream_id));
    if (turnstile->has_ended && stream_id != turnstile->stream_id)
        TRY(CUDA(cuStreamWaitEvent, stream, turnstile->end->event, 0));
    turnstile->stream_id = stream_id;
    return SKFFT_OK;
}

static skfft_status end_turn(Turnstile *turnstile, skfft_status status) {
    visit_end(&turnstile->visit, status);
    pthread_mutex_unlock(&turnstile->lock);
    return status;
}

skfft_status turnstile_enter(const Device *device, Turnstile *turnstile, void *stream, void **area,
                             size_t bytes) {
    Visit visit;
    TRY(visit_status(visit_begin(context_of(device), TO_QUEUE, &visit)));
    pthread_mutex_lock(&turnstile->lock);
    turnstile->visit = visit;
    skfft_status status = take_turn(context_of(device), turnstile, stream, area, bytes);
    return status == SKFFT_OK ? status : end_turn(turnstile, status);
}

skfft_status turnstile_leave(const Device *device, Turnstile *turnstile, void *stream) {
    (void)device;
    if (turnstile->captured)
        return end_turn(turnstile, SKFFT_OK);
    skfft_status status = CUDA(cuEventRecord, turnstile->end->event, stream);
    turnstile->has_ended = status == SKFFT_OK;
    if (!turnstile->has_ended) // the next turn has nothing to wait on, so this one must be over
        driver.cuStreamSynchronize(stream);
    return end_turn(turnstile, status);
}
