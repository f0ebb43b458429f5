// The GPU's Engine: devices, schedules, memory and streams.
#include "cuda/limits.h"
#include "cuda/task.h"
#include "cuda/turnstile.h"
#include "support/error.h"

#include <stdlib.h>

static void close_gpu(Device *device) {
    if (device->state)
        context_close(context_of(device));
    free(device->state);
    device->state = NULL;
}

static skfft_status open_gpu(Device *device, skfft_device which) {
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return out_of_host_memory();
    skfft_status status = context_open(which, &gpu->context);
    if (status != SKFFT_OK) {
        free(gpu);
        return status;
    }
    device->engine = &gpu_engine;
    device->state = gpu;
    gpu->limits = gpu->context->limits;
    status = limits_from_environment(&gpu->limits, &gpu->choice);
    if (status != SKFFT_OK)
        close_gpu(device);
    return status;
}

static skfft_status query(const Device *device, skfft_device_info *info) {
    const Context *context = context_of(device);
    info->device = SKFFT_GPU + context->device; // the driver's device handles are their ordinals
    info->processors = context->limits.processors;
    TRY(CUDA(cuDeviceTotalMem_v2, &info->memory, context->device));
    return CUDA(cuDeviceGetName, info->name, sizeof info->name, context->device);
}

static bool handles(const Device *device, int64_t length, skfft_type precision) {
    const Gpu *gpu = device->state;
    return gpu_handles(&gpu->limits, length, precision);
}

static int64_t fast_length(const Device *device, int64_t n, skfft_type precision) {
    (void)device;
    (void)precision;
    return gpu_fast_length(n);
}

static int callback_shared_bytes(const View *view) {
    return view->callback ? (int)view->callback->shared_bytes : 0;
}

static Task *new_task(Arena *arena, const Schedule *schedule, const Job *job) {
    GpuTask *made = ARENA_NEW(arena, GpuTask, 1);
    *made = (GpuTask){
        {schedule_scratch_bytes(schedule), schedule_has_shelf(schedule)}, .schedule = schedule, .job = job};
    return &made->task;
}

static skfft_status schedule(const Device *device, Arena *arena, const Job *job, Task **task) {
    const Gpu *gpu = device->state;
    Limits limits = gpu->limits;
    limits.shared_per_block -= callback_shared_bytes(&job->in.view) + callback_shared_bytes(&job->out.view);
    const Schedule *chosen = NULL;
    TRY(schedule_job(arena, &limits, job, gpu->choice, &chosen));
    if (!chosen && gpu->choice > 0)
        return fail(SKFFT_UNSUPPORTED, "SKFFT_GPU_SCHEDULE=%d is past the problem's last schedule",
                    gpu->choice);
    if (!chosen)
        return fail(SKFFT_UNSUPPORTED, "the problem has no schedule within the GPU's limits");
    *task = new_task(arena, chosen, job);
    return SKFFT_OK;
}

static Task *join(const Device *device, Arena *arena, const Task *first, const Task *second) {
    const Gpu *gpu = device->state;
    const GpuTask *last = (const GpuTask *)second;
    const Schedule *joined =
        join_schedules(arena, &gpu->limits, ((const GpuTask *)first)->schedule, last->schedule, gpu->choice);
    return joined ? new_task(arena, joined, last->job) : NULL;
}

static void describe(const Device *device, const Task *task, Text *text, bool with_code) {
    (void)device;
    const Schedule *chosen = ((const GpuTask *)task)->schedule;
    schedule_describe(chosen, text);
    for (int i = 0; with_code && i < schedule_kernel_count(chosen); i++)
        text_add(text, "%s", generate_kernel(text->arena, chosen, i).ptx);
}

static skfft_status allocate(const Device *device, void **memory, size_t bytes) {
    *memory = NULL;
    if (bytes == 0)
        return SKFFT_OK;
    RETURN_VISITING(context_of(device), TO_MANAGE, cache_lend(&context_of(device)->cache, memory, bytes));
}

// Only memory of another context, or of another allocator, is freed at once.
static skfft_status release(const Device *device, void *memory) {
    if (!memory || cache_take_back(&context_of(device)->cache, memory)) {
        context_trim(context_of(device));
        return SKFFT_OK;
    }
    RETURN_VISITING(context_of(device), TO_MANAGE, CUDA(cuMemFree_v2, (uintptr_t)memory));
}

static skfft_status borrow_visiting(Cache *cache, void **memory, size_t bytes, CUstream stream) {
    CUdeviceptr address = 0;
    TRY(cache_allocate(cache, &address, bytes, &stream));
    *memory = device_pointer(address);
    return SKFFT_OK;
}

static skfft_status borrow(const Device *device, void **memory, size_t bytes, void *stream) {
    RETURN_VISITING(context_of(device), TO_MANAGE,
                    borrow_visiting(&context_of(device)->cache, memory, bytes, stream));
}

static skfft_status give_back(const Device *device, void *memory, void *stream) {
    RETURN_VISITING(context_of(device), TO_MANAGE, CUDA(cuMemFreeAsync, (uintptr_t)memory, stream));
}

static skfft_status copy(const Device *device, void *to, const void *from, size_t bytes, void *stream) {
    RETURN_VISITING(context_of(device), TO_QUEUE,
                    CUDA(cuMemcpyAsync, (uintptr_t)to, (uintptr_t)from, bytes, stream));
}

static skfft_status stream_create(const Device *device, void **stream) {
    RETURN_VISITING(context_of(device), TO_MANAGE, CUDA(cuStreamCreate, (CUstream *)stream, 0));
}

static skfft_status stream_destroy(const Device *device, void *stream) {
    RETURN_VISITING(context_of(device), TO_MANAGE, CUDA(cuStreamDestroy_v2, stream));
}

static skfft_status synchronize(const Device *device, void *stream) {
    RETURN_VISITING(context_of(device), TO_MANAGE, CUDA(cuStreamSynchronize, stream));
}

const Engine gpu_engine = {
    .open = open_gpu,
    .close = close_gpu,
    .query = query,
    .handles = handles,
    .fast_length = fast_length,
    .schedule = schedule,
    .join = join,
    .load = task_load,
    .unload = task_unload,
    .run = task_run,
    .describe = describe,
    .allocate = allocate,
    .release = release,
    .borrow = borrow,
    .give_back = give_back,
    .copy = copy,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .synchronize = synchronize,
    .turnstile_create = turnstile_create,
    .turnstile_destroy = turnstile_destroy,
    .enter = turnstile_enter,
    .leave = turnstile_leave,
};
