// Stream capture. A graph is the list of the captured work, replayed in the order of its capture.
#include "driver/objects.h"

#include <stdlib.h>

enum { CAPTURE_STATUS_INVALIDATED = 2 };

struct CUuserObject_st {
    Object object;
    CUhostFn destroy;
    void *data;
    unsigned references;
};

struct CUgraphExec_st {
    Object object;
    CUgraph graph;
};

static _Thread_local CUstreamCaptureMode thread_mode;
static int capture_count;

CUresult invalidate(CUgraph graph, CUresult error, const char *reason) {
    graph->is_invalidated = true;
    return complain(error, "a capture is invalidated: %s", reason);
}

static void release_graph(Object *object);

CUresult require_no_capture(const char *call) {
    bool is_strict = capture_count > 0 && thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    for (Object *object = is_strict ? newest_object : NULL; object; object = object->older) {
        CUgraph graph = (CUgraph)object;
        if (object->release != release_graph || !graph->origin ||
            graph->mode == CU_STREAM_CAPTURE_MODE_RELAXED)
            continue;
        if (pthread_equal(graph->thread, pthread_self()) ||
            (graph->mode == CU_STREAM_CAPTURE_MODE_GLOBAL && thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL))
            return invalidate(graph, CAPTURE_UNSUPPORTED, call);
    }
    return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    CUstreamCaptureMode old = thread_mode;
    thread_mode = *mode;
    *mode = old;
    return CUDA_SUCCESS;
}

static CUuserObject create_user_object(void *data, CUhostFn destroy, unsigned references) {
    CUuserObject owned = object_create(sizeof *owned, NULL, NULL);
    *owned = (struct CUuserObject_st){owned->object, destroy, data, references};
    return owned;
}

static void drop_user_object(CUuserObject owned, unsigned references) {
    owned->references -= references;
    if (owned->references == 0) {
        object_destroy(&owned->object);
        owned->destroy(owned->data);
    }
}

static void give_reference(CUgraph graph, CUuserObject owned) {
    graph->owned = grown(graph->owned, graph->owned_count, sizeof(CUuserObject));
    graph->owned[graph->owned_count++] = owned;
}

static void free_adopted(void *address) {
    Allocation *allocation = memory_find((uintptr_t)address);
    if (allocation)
        free_memory(allocation);
}

void graph_adopt(CUgraph graph, uint64_t address) {
    give_reference(graph, create_user_object(device_pointer(address), free_adopted, 1));
}

CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy, unsigned references,
                            unsigned flags) {
    DRIVER_CALL;
    if (flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC || references == 0)
        return CUDA_ERROR_INVALID_VALUE;
    *object = create_user_object(data, destroy, references);
    return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned references) {
    LOCKED;
    CHECK(require_alive(object, "user object"));
    drop_user_object(object, references);
    return CUDA_SUCCESS;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned references, unsigned flags) {
    DRIVER_CALL;
    CHECK(require_alive(graph, "graph"));
    CHECK(require_alive(object, "user object"));
    object->references += flags & CU_GRAPH_USER_OBJECT_MOVE ? 0 : references;
    for (unsigned i = 0; i < references; i++)
        give_reference(graph, object);
    return CUDA_SUCCESS;
}

// A graph's contents last until it and its executables are all destroyed.
static void release_graph(Object *object) {
    CUgraph graph = (CUgraph)object;
    if (--graph->references > 0)
        return;
    for (int i = 0; i < graph->owned_count; i++)
        drop_user_object(graph->owned[i], 1);
    free(graph->owned);
    free(graph->work);
}

static void release_executable(Object *object) {
    release_graph(&((CUgraphExec)object)->graph->object);
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    if (stream->capture || stream == stream->object.context->legacy)
        return stream->capture ? ILLEGAL_STATE : CAPTURE_UNSUPPORTED;
    CUgraph graph = stream->capture = object_create(sizeof *graph, NULL, release_graph);
    graph->origin = stream;
    graph->mode = mode;
    graph->thread = pthread_self();
    graph->references = 1;
    capture_count++;
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    CUgraph captured = stream->capture;
    if (!captured || captured->origin != stream)
        return ILLEGAL_STATE;
    stop_capturing(captured);
    captured->origin = NULL;
    capture_count--;
    *graph = captured->is_invalidated ? NULL : captured;
    if (captured->is_invalidated)
        object_destroy(&captured->object);
    return *graph ? CUDA_SUCCESS : CAPTURE_INVALIDATED;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, uint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   size_t *dependency_count) {
    DRIVER_CALL;
    CHECK(find_stream(&stream));
    CUgraph captured = stream->capture;
    *status = !captured                  ? CU_STREAM_CAPTURE_STATUS_NONE
              : captured->is_invalidated ? (CUstreamCaptureStatus)CAPTURE_STATUS_INVALIDATED
                                         : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (id && captured)
        *id = captured->object.id;
    if (graph)
        *graph = captured;
    if (dependencies)
        *dependencies = NULL;
    if (dependency_count)
        *dependency_count = 0;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
    (void)flags;
    DRIVER_CALL;
    CHECK(require_alive(graph, "graph"));
    *executable = object_create(sizeof **executable, NULL, release_executable);
    (*executable)->graph = graph;
    graph->references++;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    DRIVER_CALL;
    CHECK(require_alive(executable, "executable graph"));
    CHECK(find_stream(&stream));
    for (int i = 0; i < executable->graph->work_count; i++)
        CHECK(submit(&executable->graph->work[i], stream));
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    DRIVER_CALL;
    CHECK(require_alive(executable, "executable graph"));
    object_destroy(&executable->object);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    DRIVER_CALL;
    CHECK(require_alive(graph, "graph"));
    object_destroy(&graph->object);
    return CUDA_SUCCESS;
}
