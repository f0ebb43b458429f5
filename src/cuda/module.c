#include "cuda/module.h"

#include "cuda/toolkit.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_CAPACITY = 640 }; // the first few complaints, and no more than an error sentence holds

skfft_status module_take(Cache *cache, const char *ptx, Resource **module) {
    return cache_take(cache, RESOURCE_MODULE, ptx, strlen(ptx) + 1, module);
}

static skfft_status load_image(Resource *module, const void *image) {
    char log[LOG_CAPACITY + 1] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)LOG_CAPACITY};
    CUmodule compiled = NULL;
    skfft_status status = CUDA(cuModuleLoadDataEx, &compiled, image, 2, options, values);
    if (status != SKFFT_OK)
        return log[0] ? fail(status, "the CUDA driver could not compile a kernel: %s", log) : status;
    module->module = compiled;
    return SKFFT_OK;
}

static skfft_status compile(Resource *module, int toolkit_capability) {
    if (!toolkit_capability)
        return load_image(module, module->key);
    Code cubin;
    TRY(toolkit_assemble(module->key, toolkit_capability, &cubin));
    skfft_status status = load_image(module, cubin.data);
    free((void *)cubin.data);
    return status;
}

static skfft_status prepare_locked(Resource *module, const Kernel *kernel, int toolkit_capability) {
    if (!module->module)
        TRY(compile(module, toolkit_capability));
    if (!module->filled)
        TRY(CUDA(cuModuleGetFunction, &module->function, module->module, "skipper"));
    module->filled = true;
    if (kernel->shared_bytes > module->shared_bytes) {
        TRY(CUDA(cuFuncSetAttribute, module->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                 kernel->shared_bytes));
        module->shared_bytes = kernel->shared_bytes;
    }
    if (kernel->cluster_blocks > PORTABLE_CLUSTER_BLOCKS)
        TRY(CUDA(cuFuncSetAttribute, module->function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                 1));
    return SKFFT_OK;
}

skfft_status module_prepare(Resource *module, const Kernel *kernel, int toolkit_capability) {
    pthread_mutex_lock(&module->filling);
    skfft_status status = prepare_locked(module, kernel, toolkit_capability);
    pthread_mutex_unlock(&module->filling);
    return status;
}

bool module_is_compiled(Resource *module) {
    if (pthread_mutex_trylock(&module->filling) != 0)
        return false;
    bool compiled = module->filled;
    pthread_mutex_unlock(&module->filling);
    return compiled;
}
