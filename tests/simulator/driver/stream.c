// Streams and events, and the order that they promise.
#include "driver/objects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#define CU_STREAM_LEGACY ((CUstream)0x1)

static CUstream streams[MAX_STREAMS];
static int last_index;
static uint32_t latest_time;
// What the host has waited for, and so comes before all that it queues.
static Progress host;

static void join(Progress *progress, const Progress *other) {
    for (int i = 0; i < MAX_STREAMS; i++)
        progress->times[i] = progress->times[i] > other->times[i] ? progress->times[i] : other->times[i];
}

static void release_stream(Object *object) {
    CUstream stream = (CUstream)object;
    state.streams -= stream != object->context->legacy && !stream->is_per_thread;
    join(&object->context->orphans, stream->progress);
    streams[stream->index] = NULL;
    free(stream->progress);
}

// Indices go round, because a stream is taken to follow the earlier holder of its index.
static CUresult create_stream(CUstream *stream, CUcontext context, bool is_blocking) {
    for (int tries = 0; streams[last_index = (last_index + 1) % MAX_STREAMS]; tries++)
        if (tries == MAX_STREAMS)
            return complain(CUDA_ERROR_OUT_OF_MEMORY, "the simulator takes %d streams", MAX_STREAMS);
    *stream = streams[last_index] = object_create(sizeof **stream, context, release_stream);
    (*stream)->index = last_index;
    (*stream)->is_blocking = is_blocking;
    (*stream)->progress = zeroed(1, sizeof(Progress));
    return CUDA_SUCCESS;
}

static CUresult per_thread_stream(CUstream *stream, CUcontext context) {
    for (int i = 0; i < MAX_STREAMS; i++) {
        *stream = streams[i];
        if (*stream && (*stream)->is_per_thread && (*stream)->object.context == context &&
            pthread_equal((*stream)->thread, pthread_self()))
            return CUDA_SUCCESS;
    }
    CHECK(create_stream(stream, context, true));
    (*stream)->is_per_thread = true;
    (*stream)->thread = pthread_self();
    return CUDA_SUCCESS;
}

CUresult find_stream(CUstream *stream) {
    CUcontext context;
    CHECK(current_context(&context));
    if (!context->legacy)
        CHECK(create_stream(&context->legacy, context, true));
    if (*stream == CU_STREAM_PER_THREAD)
        return per_thread_stream(stream, context);
    if (!*stream || *stream == CU_STREAM_LEGACY)
        *stream = context->legacy;
    CHECK(require_alive(*stream, "stream"));
    if ((*stream)->object.context != context)
        return complain(INVALID_HANDLE, "the stream belongs to another context than the current one");
    return CUDA_SUCCESS;
}

// The legacy stream and the other blocking streams of its context wait for each other.
static CUresult catch_up(CUstream stream) {
    CUcontext context = stream->object.context;
    join(stream->progress, &host);
    if (stream->is_blocking)
        join(stream->progress, context->legacy->progress);
    for (int i = 0; stream == context->legacy && i < MAX_STREAMS; i++) {
        if (!streams[i] || !streams[i]->is_blocking || streams[i]->object.context != context)
            continue;
        if (streams[i]->capture)
            return invalidate(streams[i]->capture, CAPTURE_IMPLICIT, "the legacy stream is used");
        join(stream->progress, streams[i]->progress);
    }
    return CUDA_SUCCESS;
}

CUresult submit(const Work *work, CUstream stream) {
    CUgraph graph = stream->capture;
    if (graph && graph->is_invalidated)
        return CAPTURE_INVALIDATED;
    if (graph) {
        graph->work = grown(graph->work, graph->work_count, sizeof *work);
        graph->work[graph->work_count++] = *work;
        return CUDA_SUCCESS;
    }
    CHECK(catch_up(stream));
    stream->progress->times[stream->index] = ++latest_time;
    return work->run(work, stream);
}

CUresult use_memory(CUstream stream, Allocation *allocation, Span span, bool writes) {
    for (const Use *use = allocation->uses; use < allocation->uses + REMEMBERED_USES; use++) {
        bool overlaps = use->span.low < span.high && span.low < use->span.high;
        if (overlaps && (writes || use->writes) && use->time > stream->progress->times[use->stream])
            return complain(LAUNCH_FAILED,
                            "race between streams: bytes %" PRIu64 " to %" PRIu64 " of %zu at %#" PRIx64
                            " are %s while another stream may be %s them",
                            span.low - allocation->address, span.high - allocation->address, allocation->size,
                            allocation->address, writes ? "written" : "read",
                            use->writes ? "writing" : "reading");
    }
    allocation->uses[allocation->use_count++ % REMEMBERED_USES] =
        (Use){span, writes, stream->index, latest_time};
    return CUDA_SUCCESS;
}

void wait_for_stream(CUstream stream) {
    join(&host, stream->progress);
}

void wait_for_context(CUcontext context) {
    state.waits++;
    join(&host, &context->orphans);
    for (int i = 0; i < MAX_STREAMS; i++)
        if (streams[i] && streams[i]->object.context == context)
            wait_for_stream(streams[i]);
}

void stop_capturing(CUgraph graph) {
    for (int i = 0; i < MAX_STREAMS; i++)
        if (streams[i] && streams[i]->capture == graph)
            streams[i]->capture = NULL;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    DRIVER_CALL;
    CUcontext context;
    CHECK(current_context(&context));
    CHECK(create_stream(stream, context, !(flags & CU_STREAM_NON_BLOCKING)));
    state.streams++;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    DRIVER_CALL;
    CHECK(require_alive(stream, "stream"));
    if (stream->is_blocking && stream->object.context->legacy)
        join(stream->object.context->legacy->progress, stream->progress);
    object_destroy(&stream->object);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    if (stream->capture)
        return invalidate(stream->capture, CAPTURE_UNSUPPORTED, "its stream is synchronised");
    CHECK(require_no_capture("cuStreamSynchronize"));
    if (stream == stream->object.context->legacy)
        CHECK(catch_up(stream));
    state.waits++;
    wait_for_stream(stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    *id = stream->object.id;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    DRIVER_CALL;
    if (!stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD)
        return current_context(context);
    CHECK(require_alive(stream, "stream"));
    *context = stream->object.context;
    return CUDA_SUCCESS;
}

static void release_event(Object *object) {
    state.events--;
    free(((CUevent)object)->progress);
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    (void)flags;
    DRIVER_CALL;
    CUcontext context;
    CHECK(current_context(&context));
    *event = object_create(sizeof **event, context, release_event);
    (*event)->progress = zeroed(1, sizeof(Progress));
    state.events++;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
    DRIVER_CALL;
    CHECK(require_alive(event, "event"));
    object_destroy(&event->object);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    DRIVER_CALL;
    CHECK(require_alive(event, "event"));
    CHECK(find_stream(&stream));
    if (event->object.context != stream->object.context)
        return complain(INVALID_HANDLE, "an event is recorded on a stream of another context");
    event->capture = stream->capture;
    if (stream->capture)
        return CUDA_SUCCESS;
    CHECK(catch_up(stream));
    *event->progress = *stream->progress;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    event->seconds = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    return CUDA_SUCCESS;
}

// Waiting for an event of a capture makes the stream part of that capture.
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    (void)flags;
    DRIVER_CALL;
    CHECK(require_alive(event, "event"));
    CHECK(find_stream(&stream));
    if (stream->capture && stream->capture != event->capture && (event->capture || event->seconds))
        return invalidate(stream->capture, CAPTURE_ISOLATION, "it waits for work outside itself");
    if (event->capture && !event->capture->origin)
        return complain(CUDA_ERROR_INVALID_VALUE, "the event was recorded in a capture that has ended");
    if (event->capture)
        stream->capture = event->capture;
    else
        join(stream->progress, event->progress);
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    DRIVER_CALL;
    CHECK(require_alive(event, "event"));
    CHECK(require_no_capture("cuEventSynchronize"));
    state.waits++;
    join(&host, event->progress);
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    DRIVER_CALL;
    CHECK(require_alive(start, "event"));
    CHECK(require_alive(end, "event"));
    *milliseconds = (float)(1e3 * (end->seconds - start->seconds));
    return CUDA_SUCCESS;
}
