// What all entry points share: the lock, the counts, complaints and the list of objects.
#include "driver/objects.h"

#include <stdarg.h>
#include <stdlib.h>

SimulatorState state;
Object *newest_object;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int calls_until_failure;
static CUresult planned_error;
static char latest_fault[2 * MESSAGE_BYTES];

int lock_driver(void) {
    return pthread_mutex_lock(&lock);
}

void unlock_driver(const int *held) {
    (void)held;
    pthread_mutex_unlock(&lock);
}

CUresult count_call(void) {
    state.calls++;
    return calls_until_failure > 0 && --calls_until_failure == 0 ? planned_error : CUDA_SUCCESS;
}

void simulator_fail_call(int n, CUresult error) {
    LOCKED;
    calls_until_failure = n;
    planned_error = error;
}

SimulatorState simulator_state(void) {
    LOCKED;
    state.failure_pending = calls_until_failure > 0;
    return state;
}

const char *simulator_fault(void) {
    return latest_fault;
}

CUresult complain(CUresult error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest_fault, sizeof latest_fault, format, arguments);
    va_end(arguments);
    fprintf(stderr, "simulator: %s\n", latest_fault);
    state.faults++;
    return error;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_OUT_OF_MEMORY                ? "out of memory"
            : error == LAUNCH_FAILED || error == INVALID_PTX ? latest_fault
                                                             : "refused by the simulator";
    return CUDA_SUCCESS;
}

void *object_create(size_t size, CUcontext context, void (*release)(Object *object)) {
    Object *object = zeroed(1, size);
    *object = (Object){newest_object, newest_object ? newest_object->id + 1 : 1, context, true, release};
    return newest_object = object;
}

void object_destroy(Object *object) {
    if (object->is_alive && object->release)
        object->release(object);
    object->is_alive = false;
}

CUresult require_alive(const void *object, const char *what) {
    if (object && ((const Object *)object)->is_alive)
        return CUDA_SUCCESS;
    return complain(INVALID_HANDLE, "the %s is NULL or has been destroyed", what);
}

const char *setting(const char *name, const char *otherwise) {
    char variable[64];
    snprintf(variable, sizeof variable, "SKFFT_SIMULATOR_%s", name);
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}
