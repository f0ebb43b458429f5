// The CPU as a device. Calls finish before they return, so streams mean nothing here.
#include "cpu/block.h"
#include "cpu/memory.h"
#include "cpu/threads.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Scratch this small comes from the stack, so that threads which share a plan need not take turns.
enum { STACK_SCRATCH_BYTES = 40 << 10 };

typedef struct {
    Task task;
    Blocks blocks;
    size_t scratch_bytes;
} CpuTask;

struct Turnstile {
    Lock lock;
};

static skfft_status open_cpu(Device *device, skfft_device which) {
    (void)which;
    const InstructionSet *set = NULL;
    TRY(choose_instruction_set(&set));
    device->state = (void *)set;
    return SKFFT_OK;
}

static void close_cpu(Device *device) {
    (void)device;
}

static skfft_status query(const Device *device, skfft_device_info *info) {
    const InstructionSet *set = device->state;
    *info = (skfft_device_info){.device = SKFFT_CPU,
                                .processors = available_threads(),
                                .memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
    snprintf(info->name, sizeof info->name, "CPU (%s)", set->name);
    return SKFFT_OK;
}

static bool handles(const Device *device, int64_t length, skfft_type precision) {
    (void)device, (void)length, (void)precision;
    return true;
}

static int64_t cheapest_length(const Device *device, int64_t n, skfft_type precision) {
    (void)device, (void)precision;
    return fast_length(n);
}

static skfft_status schedule(const Device *device, Arena *arena, const Job *job, Task **task) {
    int point_bytes = 2 * type_bytes(job->precision);
    Planner planner = {arena, device->state, job->precision, point_bytes,
                       point_bytes >> (job->real_axis >= 0)};
    for (int axis = 0; axis < job->rank; axis++)
        planner.job_bytes *= job->length[axis];
    CpuTask *self = ARENA_NEW(arena, CpuTask, 1);
    int threads = device->threads ? device->threads : available_threads();
    if (!plan_matrix(&self->blocks, &planner, job, threads))
        plan_blocks(&self->blocks, &planner, job, threads);
    self->scratch_bytes = team_scratch(self->blocks.threads, self->blocks.worker_bytes);
    self->task.scratch_bytes = self->scratch_bytes > STACK_SCRATCH_BYTES ? self->scratch_bytes : 0;
    *task = &self->task;
    return SKFFT_OK;
}

static skfft_status allocate(const Device *device, void **memory, size_t bytes) {
    (void)device;
    return allocate_host(memory, bytes);
}

static skfft_status release(const Device *device, void *memory) {
    (void)device;
    free(memory);
    return SKFFT_OK;
}

static skfft_status load(const Device *device, Task **tasks, int count, HostDft *dft) {
    (void)device;
    for (int i = 0; i < count; i++)
        TRY(load_blocks(&((CpuTask *)tasks[i])->blocks, dft));
    return SKFFT_OK;
}

static void unload(const Device *device, Task *task) {
    (void)device;
    unload_blocks(&((CpuTask *)task)->blocks);
}

static skfft_status run_task(const Device *device, const Task *task, const Run *run) {
    (void)device;
    const CpuTask *self = (const CpuTask *)task;
    char *scratch = run->buffers[BUFFER_SCRATCH];
    char stack[self->scratch_bytes - task->scratch_bytes + CACHE_LINE];
    run_blocks(&self->blocks, run, task->scratch_bytes ? scratch : stack + -(uintptr_t)stack % CACHE_LINE);
    return SKFFT_OK;
}

static void describe(const Device *device, const Task *task, Text *text, bool with_code) {
    (void)with_code;
    static const char *const names[SIDES] = {"input", "output", "filter"};
    const Blocks *blocks = &((const CpuTask *)task)->blocks;
    text_add(text, "  %s", ((const InstructionSet *)device->state)->name);
    if (blocks->block_bytes)
        text_add(text, ", %lld blocks of %zu bytes", (long long)blocks->count, blocks->block_bytes);
    if (blocks->block_bytes && blocks->threads * blocks->inner_threads > 1)
        text_add(text, ", %d threads", blocks->threads * blocks->inner_threads);
    for (int side = 0; side < SIDES; side++)
        if (blocks->ends[side].is_staged)
            text_add(text, ", staged %s", names[side]);
    text_add(text, "\n");
    describe_tree(blocks->first, 2, text);
    describe_tree(blocks->second, 2, text);
}

static skfft_status borrow(const Device *device, void **memory, size_t bytes, void *stream) {
    (void)stream;
    return allocate(device, memory, bytes);
}

static skfft_status give_back(const Device *device, void *memory, void *stream) {
    (void)stream;
    return release(device, memory);
}

static skfft_status copy(const Device *device, void *to, const void *from, size_t bytes, void *stream) {
    (void)device, (void)stream;
    memmove(to, from, bytes);
    return SKFFT_OK;
}

static skfft_status stream_create(const Device *device, void **stream) {
    (void)device;
    *stream = NULL;
    return SKFFT_OK;
}

static skfft_status ignore_stream(const Device *device, void *stream) {
    (void)device, (void)stream;
    return SKFFT_OK;
}

static skfft_status turnstile_create(const Device *device, Turnstile **turnstile) {
    TRY(allocate(device, (void **)turnstile, sizeof **turnstile));
    lock_open(&(*turnstile)->lock);
    return SKFFT_OK;
}

static void turnstile_destroy(const Device *device, Turnstile *turnstile) {
    lock_close(&turnstile->lock);
    release(device, turnstile);
}

static skfft_status enter(const Device *device, Turnstile *turnstile, void *stream, void **area,
                          size_t bytes) {
    (void)device, (void)stream, (void)area, (void)bytes;
    pthread_mutex_lock(&turnstile->lock.mutex);
    return SKFFT_OK;
}

static skfft_status leave(const Device *device, Turnstile *turnstile, void *stream) {
    (void)device, (void)stream;
    pthread_mutex_unlock(&turnstile->lock.mutex);
    return SKFFT_OK;
}

const Engine cpu_engine = {
    .open = open_cpu,
    .close = close_cpu,
    .query = query,
    .handles = handles,
    .fast_length = cheapest_length,
    .schedule = schedule,
    .load = load,
    .unload = unload,
    .run = run_task,
    .describe = describe,
    .allocate = allocate,
    .release = release,
    .borrow = borrow,
    .give_back = give_back,
    .copy = copy,
    .stream_create = stream_create,
    .stream_destroy = ignore_stream,
    .synchronize = ignore_stream,
    .turnstile_create = turnstile_create,
    .turnstile_destroy = turnstile_destroy,
    .enter = enter,
    .leave = leave,
};
