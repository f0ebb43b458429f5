// A job on a GPU: scheduled, then loaded as a list of launches that need only the call's pointers.
#pragma once
#include "cuda/context.h"
#include "gpu/program.h"

// A kernel's argument: the bits for the call's direction, plus the pointer of a buffer.
typedef struct {
    uint64_t bits[2];
    Buffer buffer; // BUFFER_TABLE adds nothing
    Resource *table;
} Slot;

typedef struct {
    Kernel kernel; // without its PTX and arguments
    Resource *module;
    int toolkit_capability; // as module_prepare takes it
    Slot *slots;
} LoadedKernel;

typedef struct {
    Task task;
    const Schedule *schedule;
    const Job *job;
    Arena loaded; // holds the launches
    int launch_count;
    LoadedKernel *launches;
} GpuTask;

skfft_status task_load(const Device *device, Task **tasks, int count, HostDft *dft);
void task_unload(const Device *device, Task *task);
skfft_status task_run(const Device *device, const Task *task, const Run *run);
