// The simulated driver's objects. One lock guards them all.
//
// Work runs as soon as it is queued, but the order that streams and events promise is tracked, and work
// that relies on any other order is a fault. Destroyed objects stay behind, so stale handles are caught.
#pragma once
#include "machine/launch.h"
#include "machine/memory.h"
#include "simulator.h"

#include <pthread.h>

// The errors that the library has no name for.
#define NOT_INITIALIZED ((CUresult)3)
#define INVALID_DEVICE ((CUresult)101)
#define INVALID_CONTEXT ((CUresult)201)
#define INVALID_PTX ((CUresult)218)
#define INVALID_HANDLE ((CUresult)400)
#define ILLEGAL_STATE ((CUresult)401)
#define NOT_FOUND ((CUresult)500)
#define LAUNCH_FAILED ((CUresult)719)
#define CAPTURE_UNSUPPORTED ((CUresult)900)
#define CAPTURE_INVALIDATED ((CUresult)901)
#define CAPTURE_ISOLATION ((CUresult)905)
#define CAPTURE_IMPLICIT ((CUresult)906)

enum { MAX_DEVICES = 16, MAX_STREAMS = 256, MAX_THREADS = 1024, PORTABLE_CLUSTER = 8 };

typedef struct {
    int capability;
    const char *name;
    int processors, threads_per_processor, shared_per_processor, cluster_blocks, f64_slowdown;
    int l2_mebibytes, memory_gibibytes;
    int memory_megahertz, bus_bits;
} Model;

typedef struct Object {
    struct Object *older;
    unsigned long long id;
    CUcontext context; // which it dies with
    bool is_alive;
    void (*release)(struct Object *object);
} Object;

// For each stream, the time of the latest work that is known to be over.
typedef struct {
    uint32_t times[MAX_STREAMS];
} Progress;

struct CUctx_st {
    Object object;
    CUdevice device;
    const Model *model;
    int references; // to a primary context
    unsigned peers; // a bit for each device that it has enabled access to
    CUstream legacy;
    Progress orphans; // of its destroyed streams
};

struct CUstream_st {
    Object object;
    int index; // in a Progress
    bool is_blocking;
    bool is_per_thread;
    pthread_t thread;
    Progress *progress;
    CUgraph capture;
};

struct CUevent_st {
    Object object;
    Progress *progress;
    CUgraph capture; // in which it was last recorded
    double seconds;
};

struct CUfunc_st {
    CUmodule module;
    int shared_limit;
    bool allows_large_clusters;
};

struct CUmod_st {
    Object object;
    Kernel *kernel;
    struct CUfunc_st function;
};

// Something to do on a stream, at once or whenever a graph is launched.
typedef struct Work {
    CUresult (*run)(const struct Work *work, CUstream stream);
    uint64_t to, from;
    size_t bytes;
    size_t more_rows, to_pitch, from_pitch; // of a copy
    unsigned char value;
    CUmodule module;
    Launch launch;
    unsigned char parameters[MAX_PARAMETERS * sizeof(uint64_t)];
} Work;

struct CUgraph_st {
    Object object;
    CUstream origin; // while it is being captured
    CUstreamCaptureMode mode;
    pthread_t thread;
    bool is_invalidated;
    int references;
    Work *work;
    CUuserObject *owned;
    int work_count, owned_count;
};

#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        CUresult checked = (call);                                                                           \
        if (checked != CUDA_SUCCESS)                                                                         \
            return checked;                                                                                  \
    } while (0)

// Every entry point starts with one of these. The lock is held until it returns.
#define LOCKED __attribute__((cleanup(unlock_driver), unused)) int held = lock_driver()
#define DRIVER_CALL                                                                                          \
    LOCKED;                                                                                                  \
    CHECK(count_call())

// state.c
extern SimulatorState state;
extern Object *newest_object;
int lock_driver(void);
void unlock_driver(const int *held);
CUresult count_call(void);
// Reports a mistake of the caller's, and returns the error.
CUresult complain(CUresult error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void *object_create(size_t size, CUcontext context, void (*release)(Object *object));
void object_destroy(Object *object);
CUresult require_alive(const void *object, const char *what);
// The variable SKFFT_SIMULATOR_<name>, or the default.
const char *setting(const char *name, const char *otherwise);

// device.c and context.c
CUresult device_model(CUdevice device, const Model **model);
int shared_per_block(const Model *model);
size_t total_memory(const Model *model);
int driver_version(void);
CUresult current_context(CUcontext *context);

// stream.c
// Resolves the default streams, and checks that the stream is the current context's.
CUresult find_stream(CUstream *stream);
CUresult submit(const Work *work, CUstream stream);
// Notes that the running work touches these bytes, and checks that earlier users are over.
CUresult use_memory(CUstream stream, Allocation *allocation, Span span, bool writes);
void wait_for_stream(CUstream stream);
void wait_for_context(CUcontext context);
void stop_capturing(CUgraph graph);

// graph.c
// Refuses a call that a capture in progress forbids, as the thread's capture mode says.
CUresult require_no_capture(const char *call);
CUresult invalidate(CUgraph graph, CUresult error, const char *reason);
// The graph frees the memory when it dies.
void graph_adopt(CUgraph graph, uint64_t address);

// transfer.c
void free_memory(Allocation *allocation);
