// What the library keeps for each CUDA context, and how it visits one without leaving a trace.
#pragma once
#include "cuda/cache.h"
#include "gpu/limits.h"
#include "steps/engine.h"

typedef struct Context {
    CUcontext handle; // dangles once its owner destroys the context
    unsigned long long id;
    CUdevice device;
    // A byte that dies with the context: the only safe way to ask whether the handle is still good.
    CUdeviceptr canary;
    unsigned long long canary_id;
    CUstream uploads;
    Limits limits;
    int capability; // 10 * major + minor
    Cache cache;

    // Guarded by the lock of the list of contexts.
    struct Context *next;
    int users;
    bool ready, retained;
} Context;

// The state of an open Device.
typedef struct {
    Context *context;
    Limits limits; // the context's, or lower
    int choice;    // of schedule
} Gpu;

static inline Context *context_of(const Device *device) {
    return ((const Gpu *)device->state)->context;
}

// The caller's current context if it is on that device, and otherwise the device's primary one.
skfft_status context_open(skfft_device which, Context **context);
void context_close(Context *context);
// Brings the cache back within its bounds. Closing does that too.
void context_trim(Context *context);

// Queueing work is legal while a graph is captured. Managing memory and modules is legal only in the
// relaxed capture mode.
typedef enum { TO_QUEUE, TO_MANAGE } Purpose;

// What a visit has changed on this thread.
typedef struct {
    bool pushed, relaxed;
    CUstreamCaptureMode mode;
} Visit;

// Makes the context current. Sets no error sentence, so that it is fit for cleaning up.
CUresult visit_begin(const Context *context, Purpose purpose, Visit *visit);
skfft_status visit_status(CUresult begun);
// Puts the thread back as it was, and passes the status on.
skfft_status visit_end(Visit *visit, skfft_status status);

// Returns the status of a call, which is made during a visit.
#define RETURN_VISITING(context, purpose, call)                                                              \
    do {                                                                                                     \
        Visit visit;                                                                                         \
        TRY(visit_status(visit_begin(context, purpose, &visit)));                                            \
        return visit_end(&visit, call);                                                                      \
    } while (0)
