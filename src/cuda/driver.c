#include "cuda/driver.h"

#include "steps/engine.h"
#include "support/error.h"

#include <dlfcn.h>
#include <pthread.h>

enum { OLDEST_DRIVER = 12000 }; // the first with ids for contexts and streams

Driver driver;

skfft_status driver_status(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS)
        return SKFFT_OK;
    const char *text = NULL;
    driver.cuGetErrorString(result, &text);
    return fail(result == CUDA_ERROR_OUT_OF_MEMORY ? SKFFT_OUT_OF_MEMORY : SKFFT_DEVICE_FAILED,
                "the CUDA driver's %s failed with error %d: %s", call, (int)result, text ? text : "unknown");
}

static bool find_functions(void *library) {
    bool complete = true;
#define FIND(name, ...) complete &= FIND_FUNCTION(driver, library, name);
    DRIVER_FUNCTIONS(FIND)
#undef FIND
    return complete;
}

static skfft_status start_driver(int *count) {
    *count = 0;
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL); // never closed: plans may outlive main
    if (!library)
        return SKFFT_OK;
    bool complete = find_functions(library);
    CUresult started = driver.cuInit ? driver.cuInit(0) : CUDA_ERROR_STUB_LIBRARY;
    if (started == CUDA_ERROR_NO_DEVICE || started == CUDA_ERROR_STUB_LIBRARY)
        return SKFFT_OK;
    if (complete) {
        TRY(driver_status(started, "cuInit"));
        TRY(CUDA(cuDriverGetVersion, &driver.version));
    }
    if (driver.version < OLDEST_DRIVER)
        return fail(SKFFT_DEVICE_FAILED, "the NVIDIA driver is too old: install release 525 (CUDA 12.0) or "
                                         "later, or set SKFFT_DEVICE=cpu");
    return CUDA(cuDeviceGetCount, count);
}

skfft_status gpu_count(int *count) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool started; // a failure is not remembered, so that the next call tries again
    static int devices;
    pthread_mutex_lock(&lock);
    skfft_status status = started ? SKFFT_OK : start_driver(&devices);
    started = status == SKFFT_OK;
    *count = started ? devices : 0;
    pthread_mutex_unlock(&lock);
    return status;
}
