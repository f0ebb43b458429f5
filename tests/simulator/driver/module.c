// Loading and launching kernels, within the limits of the device.
#include "driver/objects.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SHARED_LIMIT = 48 * 1024 };

// Files are named by a hash of the text (FNV-1a), so that equal kernels share one.
static CUresult dump(const Kernel *kernel, const char *folder) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *c = kernel->text; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sm_%d-%016" PRIx64 ".ptx", folder, kernel->target, hash);
    FILE *file = fopen(path, "w");
    bool written = file && fputs(kernel->text + 1, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        return complain(CUDA_ERROR_INVALID_VALUE, "cannot write %s: %s", path, strerror(errno));
    return CUDA_SUCCESS;
}

static void release_module(Object *object) {
    state.modules--;
    kernel_free(((CUmodule)object)->kernel);
}

// The newest PTX that a driver takes. From 12.0 to 12.5 and from 13.0 the minor numbers are equal.
static int newest_ptx(int version) {
    int major = version / 1000, minor = version % 1000 / 10;
    return 10 * (major - 4) + (major == 12 && minor > 5 ? minor - 1 : minor);
}

static CUresult load(CUmodule *module, Kernel *kernel, const char *message) {
    DRIVER_CALL;
    CUcontext context;
    CHECK(current_context(&context));
    if (!kernel)
        return complain(INVALID_PTX, "%s", message);
    if (kernel->target > context->model->capability || kernel->version > newest_ptx(driver_version()))
        return complain(INVALID_PTX, "the .target or .version is too new for the %s", context->model->name);
    if (setting("DUMP", NULL))
        CHECK(dump(kernel, setting("DUMP", NULL)));
    *module = object_create(sizeof **module, context, release_module);
    (*module)->kernel = kernel;
    (*module)->function = (struct CUfunc_st){*module, DEFAULT_SHARED_LIMIT, false};
    state.modules++;
    state.module_loads++;
    return CUDA_SUCCESS;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned option_count, CUjit_option *options,
                            void **values) {
    char message[MESSAGE_BYTES];
    Kernel *kernel = kernel_parse(image, message);
    char *log = NULL;
    size_t capacity = 0;
    for (unsigned i = 0; i < option_count; i++) {
        log = options[i] == CU_JIT_ERROR_LOG_BUFFER ? values[i] : log;
        capacity = options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES ? (size_t)values[i] : capacity;
    }
    if (log)
        snprintf(log, capacity, "%s", message);
    CUresult result = load(module, kernel, message);
    if (kernel && result != CUDA_SUCCESS)
        kernel_free(kernel);
    return result;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return cuModuleLoadDataEx(module, image, 0, NULL, NULL);
}

CUresult cuModuleUnload(CUmodule module) {
    DRIVER_CALL;
    CHECK(require_alive(module, "module"));
    CHECK(require_no_capture("cuModuleUnload"));
    wait_for_context(module->object.context);
    object_destroy(&module->object);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    DRIVER_CALL;
    CHECK(require_alive(module, "module"));
    *function = &module->function;
    return strcmp(name, module->kernel->entry) == 0 ? CUDA_SUCCESS : NOT_FOUND;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    DRIVER_CALL;
    CHECK(require_alive(function->module, "module"));
    const Model *model = function->module->object.context->model;
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= shared_per_block(model))
        function->shared_limit = value;
    else if (attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED && model->cluster_blocks > 1)
        function->allows_large_clusters = value;
    else
        return complain(CUDA_ERROR_INVALID_VALUE, "beyond the limits: function attribute %d is %d", attribute,
                        value);
    return CUDA_SUCCESS;
}

static int largest_cluster(CUfunction function) {
    int largest = function->module->object.context->model->cluster_blocks;
    return function->allows_large_clusters || largest < PORTABLE_CLUSTER ? largest : PORTABLE_CLUSTER;
}

CUresult cuOccupancyMaxPotentialClusterSize(int *blocks, CUfunction function, const CUlaunchConfig *config) {
    (void)config;
    DRIVER_CALL;
    CHECK(require_alive(function->module, "module"));
    *blocks = largest_cluster(function);
    return CUDA_SUCCESS;
}

// Tells the streams which bytes the launch has read and written.
static CUresult publish_uses(CUstream stream) {
    CUresult result = CUDA_SUCCESS;
    Allocation *allocation;
    for (size_t i = 0; (allocation = memory_at(i)); i++) {
        for (int writes = 0; writes < 2; writes++) {
            if (allocation->touched[writes].high && result == CUDA_SUCCESS)
                result = use_memory(stream, allocation, allocation->touched[writes], writes);
            allocation->touched[writes] = (Span){0};
        }
    }
    return result;
}

static CUresult run_launch(const Work *work, CUstream stream) {
    CHECK(require_alive(work->module, "module"));
    const char *counting = setting("COUNTS", "0");
    Launch launch = work->launch;
    launch.parameters = work->parameters;
    launch.seed = strtoull(setting("SEED", "0"), NULL, 0) * 0x9e3779b97f4a7c15 + (uint64_t)launch.blocks;
    launch.counts = strcmp(counting, "0") != 0 ? zeroed(launch.kernel->count, sizeof(Counts)) : NULL;
    char message[MESSAGE_BYTES];
    bool succeeded = launch_run(&launch, message);
    if (succeeded && launch.counts)
        launch_print_counts(&launch, strcasecmp(counting, "lines") == 0, stderr);
    free(launch.counts);
    state.launches++;
    CUresult ordered = publish_uses(stream);
    return succeeded ? ordered : complain(LAUNCH_FAILED, "%s", message);
}

static const char *read_attributes(const CUlaunchConfig *config, const Model *model, Launch *launch) {
    for (const CUlaunchAttribute *given = config->attrs; given < config->attrs + config->numAttrs; given++) {
        if (model->capability < 90)
            return "launch attributes need sm_90";
        if (given->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION && given->value.clusterDim.y == 1 &&
            given->value.clusterDim.z == 1)
            launch->cluster_blocks = (int)given->value.clusterDim.x;
        else if (given->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
            launch->starts_early = given->value.programmaticStreamSerializationAllowed;
        else if (given->id != CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
            return "an attribute is not simulated";
    }
    return NULL;
}

static const char *broken_limit(const Launch *launch, CUfunction function) {
    const Kernel *kernel = launch->kernel;
    if (launch->blocks < 1 || launch->blocks > INT32_MAX)
        return "the number of blocks";
    if (launch->threads < 1 ||
        launch->threads > (kernel->most_threads ? kernel->most_threads : MAX_THREADS) ||
        launch->threads > MAX_THREADS ||
        (kernel->required_threads && launch->threads != kernel->required_threads))
        return "the number of threads";
    if (launch->shared_bytes < 0 || launch->shared_bytes > function->shared_limit)
        return "the shared memory";
    if (launch->cluster_blocks < 1 || launch->cluster_blocks > largest_cluster(function) ||
        launch->blocks % launch->cluster_blocks)
        return "the size of the cluster";
    return NULL;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra) {
    DRIVER_CALL;
    CUstream stream = config->hStream;
    CHECK(find_stream(&stream));
    CHECK(require_alive(function->module, "module"));
    CUcontext context = stream->object.context;
    if (function->module->object.context != context)
        return complain(INVALID_HANDLE, "the kernel belongs to another context than the current one");
    if (extra || config->gridDimY != 1 || config->gridDimZ != 1 || config->blockDimY != 1 ||
        config->blockDimZ != 1)
        return complain(CUDA_ERROR_INVALID_VALUE, "only launches of one dimension are simulated");
    const Kernel *kernel = function->module->kernel;
    Work work = {run_launch, .module = function->module};
    Launch *launch = &work.launch;
    *launch = (Launch){.kernel = kernel,
                       .blocks = config->gridDimX,
                       .threads = (int)config->blockDimX,
                       .cluster_blocks = 1,
                       .shared_bytes = (int)config->sharedMemBytes,
                       .context = context};
    const char *problem = read_attributes(config, context->model, launch);
    if (problem || (problem = broken_limit(launch, function)))
        return complain(
            CUDA_ERROR_INVALID_VALUE,
            "beyond the limits: %s (%" PRId64 " blocks, %d threads, cluster of %d, %d shared bytes)", problem,
            launch->blocks, launch->threads, launch->cluster_blocks, launch->shared_bytes);
    for (int i = 0; i < kernel->parameter_count; i++)
        memcpy(work.parameters + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].bytes);
    return submit(&work, stream);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x, block_y,
                             block_z, shared_bytes, stream, NULL,    0};
    return cuLaunchKernelEx(&config, function, arguments, extra);
}
