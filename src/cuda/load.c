// Turns schedules into launches: generates kernels, compiles them side by side, and uploads tables.
#include "cuda/module.h"
#include "cuda/splice.h"
#include "cuda/task.h"
#include "cuda/wrapper.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COMPILERS = 16 }; // threads for one plan; few plans have more kernels

typedef struct {
    Context *context;
    const Code *wrappers;
    GpuTask *task;
    Arena scratch;
    Kernel kernel;
    bool spliced;
} Preparation;

typedef struct {
    pthread_t thread;
    const Context *context;
    const LoadedKernel *launch;
} Compiler;

typedef struct {
    Context *context;
    HostDft *dft;
    Code wrappers; // the PTX of the plan's callbacks
    int uncompiled, compiler_count;
    Compiler compilers[MAX_COMPILERS];
} Loader;

static uint64_t real_bits(double value, skfft_type precision) {
    uint64_t bits = 0;
    float single = (float)value;
    if (precision == SKFFT_F64)
        memcpy(&bits, &value, sizeof value);
    else
        memcpy(&bits, &single, sizeof single);
    return bits;
}

static skfft_status fill_slot(Slot *slot, const Argument *argument, Cache *cache, skfft_type precision) {
    for (int inverse = 0; inverse < 2; inverse++)
        slot->bits[inverse] = argument->kind == ARGUMENT_REAL ? real_bits(argument->real[inverse], precision)
                                                              : (uint64_t)argument->integer;
    slot->buffer = argument->kind == ARGUMENT_POINTER ? argument->buffer : BUFFER_TABLE;
    if (argument->kind != ARGUMENT_POINTER || argument->buffer != BUFFER_TABLE)
        return SKFFT_OK;
    return cache_take(cache, RESOURCE_TABLE, &argument->table, sizeof argument->table, &slot->table);
}

static skfft_status generate_next(void *data) {
    Preparation *preparation = data;
    const GpuTask *task = preparation->task;
    Kernel *kernel = &preparation->kernel;
    *kernel = generate_kernel(&preparation->scratch, task->schedule, task->launch_count);
    preparation->spliced = preparation->wrappers->data && calls_back(kernel->ptx);
    if (preparation->spliced) {
        kernel->ptx = splice_kernel(&preparation->scratch, preparation->wrappers->data, kernel->ptx);
        kernel->starts_early = false; // the compiler may hoist a callback's read-only loads over the wait
    }
    return SKFFT_OK;
}

static skfft_status make_launches(void *data) {
    Preparation *preparation = data;
    GpuTask *task = preparation->task;
    Cache *cache = &preparation->context->cache;
    const Kernel *kernel = &preparation->kernel;
    int count = schedule_kernel_count(task->schedule);
    task->launches = ARENA_NEW(&task->loaded, LoadedKernel, count);
    while (task->launch_count < count) {
        TRY(arena_run(&preparation->scratch, generate_next, preparation));
        if (kernel->blocks > INT32_MAX)
            return fail(SKFFT_INVALID_SIZE,
                        "the problem needs more blocks than a launch has: split the batch");
        Slot *slots = ARENA_NEW(&task->loaded, Slot, kernel->argument_count);
        LoadedKernel *launch = &task->launches[task->launch_count++];
        *launch = (LoadedKernel){.kernel = *kernel, .slots = slots};
        launch->toolkit_capability = preparation->spliced ? preparation->context->capability : 0;
        launch->kernel.ptx = NULL;
        launch->kernel.arguments = NULL;
        TRY(module_take(cache, kernel->ptx, &launch->module));
        for (int i = 0; i < kernel->argument_count; i++)
            TRY(fill_slot(&slots[i], &kernel->arguments[i], cache, task->job->precision));
    }
    return SKFFT_OK;
}

static skfft_status prepare(const LoadedKernel *launch) {
    return module_prepare(launch->module, &launch->kernel, launch->toolkit_capability);
}

static skfft_status compile_visiting(const Context *context, const LoadedKernel *launch) {
    RETURN_VISITING(context, TO_MANAGE, prepare(launch));
}

// Only a head start: the planning thread repeats what fails here, and reports it.
static void *compile_ahead(void *data) {
    const Compiler *compiler = data;
    compile_visiting(compiler->context, compiler->launch);
    return NULL;
}

static skfft_status start_task(Loader *loader, GpuTask *task) {
    Preparation preparation = {.context = loader->context, .wrappers = &loader->wrappers, .task = task};
    skfft_status status = arena_run(&task->loaded, make_launches, &preparation);
    arena_release(&preparation.scratch);
    for (int i = 0; status == SKFFT_OK && i < task->launch_count; i++) {
        // The planning thread takes the first. Waking another can take longer than a cached compilation.
        if (module_is_compiled(task->launches[i].module) || loader->uncompiled++ == 0 ||
            loader->compiler_count == MAX_COMPILERS)
            continue;
        Compiler *compiler = &loader->compilers[loader->compiler_count];
        *compiler = (Compiler){.context = loader->context, .launch = &task->launches[i]};
        loader->compiler_count += pthread_create(&compiler->thread, NULL, compile_ahead, compiler) == 0;
    }
    return status;
}

static skfft_status upload(const Loader *loader, Resource *table, const Table *recipe, void *entries) {
    CUstream stream = loader->context->uploads;
    TRY(table_fill(recipe, entries, loader->dft));
    TRY(CUDA(cuMemcpyAsync, table->memory, (uintptr_t)entries, table->bytes, stream));
    return CUDA(cuStreamSynchronize, stream);
}

static skfft_status fill_table(const Loader *loader, Resource *table) {
    Table recipe;
    memcpy(&recipe, table->key, sizeof recipe);
    TRY(cache_give_memory(table, table_bytes(&recipe)));
    void *entries = malloc(table->bytes);
    if (!entries)
        return out_of_host_memory();
    skfft_status status = upload(loader, table, &recipe, entries);
    free(entries);
    table->filled = status == SKFFT_OK;
    return status;
}

static skfft_status bind_table(const Loader *loader, Slot *slot) {
    pthread_mutex_lock(&slot->table->filling);
    skfft_status status = slot->table->filled ? SKFFT_OK : fill_table(loader, slot->table);
    slot->bits[0] = slot->bits[1] += slot->table->memory;
    pthread_mutex_unlock(&slot->table->filling);
    return status;
}

static skfft_status bind_tables(Loader *loader, GpuTask *task) {
    for (const LoadedKernel *launch = task->launches; launch < task->launches + task->launch_count; launch++)
        for (int i = 0; i < launch->kernel.argument_count; i++)
            if (launch->slots[i].table)
                TRY(bind_table(loader, &launch->slots[i]));
    return SKFFT_OK;
}

static skfft_status finish_modules(const GpuTask *task) {
    for (int i = 0; i < task->launch_count; i++)
        TRY(prepare(&task->launches[i]));
    return SKFFT_OK;
}

static skfft_status make_wrappers(Loader *loader, Task **tasks, int count) {
    const View *in = NULL;
    const View *out = NULL;
    for (int i = 0; i < count; i++) {
        const Job *job = ((const GpuTask *)tasks[i])->job;
        in = job->in.view.callback ? &job->in.view : in;
        out = job->out.view.callback ? &job->out.view : out;
    }
    return in || out ? wrap_callbacks(in, out, loader->context->capability, &loader->wrappers) : SKFFT_OK;
}

static skfft_status load_visiting(Context *context, Task **tasks, int count, HostDft *dft) {
    Loader loader = {.context = context, .dft = dft};
    skfft_status status = make_wrappers(&loader, tasks, count);
    for (int i = 0; i < count && status == SKFFT_OK; i++)
        status = start_task(&loader, (GpuTask *)tasks[i]);
    for (int i = 0; i < count && status == SKFFT_OK; i++)
        status = bind_tables(&loader, (GpuTask *)tasks[i]);
    for (int i = 0; i < count && status == SKFFT_OK; i++)
        status = finish_modules((GpuTask *)tasks[i]);
    for (int i = 0; i < loader.compiler_count; i++)
        pthread_join(loader.compilers[i].thread, NULL);
    free((void *)loader.wrappers.data);
    return status;
}

skfft_status task_load(const Device *device, Task **tasks, int count, HostDft *dft) {
    RETURN_VISITING(context_of(device), TO_MANAGE, load_visiting(context_of(device), tasks, count, dft));
}

void task_unload(const Device *device, Task *task) {
    (void)device;
    GpuTask *own = (GpuTask *)task;
    for (int i = 0; i < own->launch_count; i++) {
        const LoadedKernel *launch = &own->launches[i];
        cache_drop(launch->module);
        for (int j = 0; j < launch->kernel.argument_count; j++)
            cache_drop(launch->slots[j].table);
    }
    own->launch_count = 0;
    arena_release(&own->loaded);
}
