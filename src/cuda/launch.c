// Puts a loaded task on a stream. This is the host's whole share of an execution.
#include "cuda/module.h"
#include "cuda/task.h"
#include "support/error.h"

enum { MAX_ATTRIBUTES = 3 };

static unsigned set_attributes(CUlaunchAttribute *attributes, const Kernel *kernel) {
    unsigned count = 0;
    if (kernel->cluster_blocks > 1) {
        attributes[count++] = (CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                                  {.clusterDim = {kernel->cluster_blocks, 1, 1}}};
        attributes[count++] = (CUlaunchAttribute){
            CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
            {.clusterSchedulingPolicyPreference = CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING}};
    }
    if (kernel->starts_early)
        attributes[count++] = (CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                                  {.programmaticStreamSerializationAllowed = 1}};
    return count;
}

static skfft_status start(const LoadedKernel *launch, const Run *run) {
    const Kernel *kernel = &launch->kernel;
    uint64_t values[kernel->argument_count];
    void *arguments[kernel->argument_count];
    for (int i = 0; i < kernel->argument_count; i++) {
        const Slot *slot = &launch->slots[i];
        values[i] = slot->bits[run->inverse];
        if (slot->buffer != BUFFER_TABLE)
            values[i] += (uintptr_t)run->buffers[slot->buffer];
        arguments[i] = &values[i];
    }
    CUlaunchAttribute attributes[MAX_ATTRIBUTES];
    CUlaunchConfig config = launch_shape(kernel);
    config.hStream = run->stream;
    config.attrs = attributes;
    config.numAttrs = set_attributes(attributes, kernel);
    return CUDA(cuLaunchKernelEx, &config, launch->module->function, arguments, NULL);
}

static skfft_status start_all(const GpuTask *task, const Run *run) {
    for (int i = 0; i < task->launch_count; i++)
        TRY(start(&task->launches[i], run));
    return SKFFT_OK;
}

skfft_status task_run(const Device *device, const Task *task, const Run *run) {
    RETURN_VISITING(context_of(device), TO_QUEUE, start_all((const GpuTask *)task, run));
}
