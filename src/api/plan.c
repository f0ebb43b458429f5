// Making and destroying plans.
#include "api/api.h"
#include "math/integer.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    skfft_plan *plan;
    skfft_problem apart, together; // resolved for each kind of call
    int task_capacity;
} Planning;

static void collect(Planning *planning, const Pipeline *pipeline) {
    skfft_plan *plan = planning->plan;
    for (int i = 0; i < pipeline->lowered.count; i++) {
        if (!pipeline->tasks[i])
            continue;
        plan->tasks =
            arena_grow(&plan->arena, plan->tasks, plan->task_count, &planning->task_capacity, sizeof(Task *));
        plan->tasks[plan->task_count++] = pipeline->tasks[i];
    }
}

static skfft_status add_variant(Planning *planning, const skfft_problem *resolved, const Variant **result) {
    skfft_plan *plan = planning->plan;
    Variant *variant = ARENA_NEW(&plan->arena, Variant, 1);
    TRY(variant_schedule(variant, &plan->arena, &plan->device, resolved, plan->callbacks));
    collect(planning, &variant->slice);
    collect(planning, &variant->remainder);
    // With room to align it, so that a caller's area may start anywhere.
    if (variant->work_bytes)
        plan->work_bytes = max64((int64_t)plan->work_bytes, variant->work_bytes + WORK_ALIGNMENT);
    *result = variant;
    return SKFFT_OK;
}

// Calls in place need jobs of their own, unless they would copy their input and then do as the others.
static bool needs_second_variant(const Planning *planning) {
    const skfft_problem *apart = &planning->apart;
    const skfft_problem *together = &planning->together;
    return planning->plan->problem.placement == SKFFT_EITHER_PLACE &&
           (layouts_agree(together) ||
            memcmp(apart->in.strides, together->in.strides, sizeof apart->in.strides) != 0 ||
            memcmp(apart->out.strides, together->out.strides, sizeof apart->out.strides) != 0);
}

static skfft_status add_variants(void *context) {
    Planning *planning = context;
    skfft_plan *plan = planning->plan;
    TRY(add_variant(planning, &planning->apart, &plan->apart));
    plan->together = plan->apart;
    if (needs_second_variant(planning))
        TRY(add_variant(planning, &planning->together, &plan->together));
    return SKFFT_OK;
}

// Checks the problem and opens its device. The plan starts zeroed.
static skfft_status open_plan(Planning *planning, const skfft_problem *problem, size_t problem_size) {
    skfft_plan *plan = planning->plan;
    TRY(read_problem(&plan->problem, problem, problem_size));
    planning->apart = planning->together = plan->problem;
    const skfft_problem *resolved = &planning->apart;
    TRY(problem_resolve(&planning->apart, false));
    if (plan->problem.placement == SKFFT_EITHER_PLACE)
        TRY(problem_resolve(&planning->together, true));
    plan->inverse = resolved->direction == SKFFT_INVERSE;
    plan->reversible =
        resolved->kind == SKFFT_C2C && !resolved->filter && fourier_axes(resolved) == resolved->axes;
    Device device;
    TRY(device_open(&device, resolved->device));
    plan->device = device;
    plan->device.threads = resolved->threads;
    return SKFFT_OK;
}

// Schedules and tables for a transform that could never run would take seconds, and much of the memory.
static skfft_status check_room(const Device *device, const skfft_problem *resolved) {
    Array out = problem_array(resolved, BUFFER_OUT);
    size_t bytes = array_element_bytes(&out);
    for (int i = 0; i < resolved->rank; i++)
        bytes *= has_axis(resolved->axes, i) ? out.extent[i] : 1;
    skfft_device_info info = {0};
    TRY(device->engine->query(device, &info));
    if (bytes > info.memory)
        return fail(
            SKFFT_OUT_OF_MEMORY,
            "one transform writes %zu bytes, and the device has %zu bytes of memory; use a smaller shape",
            bytes, info.memory);
    return SKFFT_OK;
}

static skfft_status host_dft(double *points, int64_t length) {
    skfft_problem problem = {
        .shape = {length}, .in.type = SKFFT_F64, .placement = SKFFT_IN_PLACE, .device = SKFFT_CPU};
    skfft_plan *plan = NULL;
    TRY(skfft_plan_create(&plan, &problem));
    skfft_status status = skfft_execute(plan, points, points, NULL);
    skfft_plan_destroy(plan);
    return status;
}

// The work area comes first: a problem too large for the device fails there, before any long work.
static skfft_status load_plan(skfft_plan *plan) {
    const Device *device = &plan->device;
    if (plan->work_bytes && !plan->problem.caller_work_area) {
        void *area = NULL;
        Turnstile *turnstile = NULL;
        TRY(device->engine->allocate(device, &area, plan->work_bytes));
        plan->work_area = area;
        TRY(device->engine->turnstile_create(device, &turnstile));
        plan->turnstile = turnstile;
    }
    return device->engine->load(device, plan->tasks, plan->task_count, host_dft);
}

static skfft_status make_plan(skfft_plan *plan, const skfft_problem *problem, size_t problem_size) {
    Planning planning = {.plan = plan};
    TRY(open_plan(&planning, problem, problem_size));
    TRY(check_room(&plan->device, &planning.apart));
    TRY(arena_run(&plan->arena, add_variants, &planning));
    return load_plan(plan);
}

void plan_release_work_area(skfft_plan *plan) {
    const Device *device = &plan->device;
    if (plan->turnstile)
        device->engine->turnstile_destroy(device, plan->turnstile);
    if (plan->work_area)
        device->engine->release(device, plan->work_area);
    plan->turnstile = NULL;
    plan->work_area = NULL;
}

static void release_plan(skfft_plan *plan) {
    Device *device = &plan->device;
    if (device->engine) {
        for (int i = 0; i < plan->task_count; i++)
            device->engine->unload(device, plan->tasks[i]);
        plan_release_work_area(plan);
        device->engine->close(device);
    }
    arena_release(&plan->arena);
}

skfft_status plan_with_callbacks(skfft_plan **plan, const skfft_problem *problem, size_t problem_size,
                                 Callbacks callbacks) {
    if (!plan)
        return refuse_null("plan");
    *plan = NULL;
    skfft_plan *made = calloc(1, sizeof *made);
    if (!made)
        return fail(SKFFT_OUT_OF_MEMORY, "out of host memory for a plan; free some and try again");
    made->callbacks = callbacks;
    skfft_status status = make_plan(made, problem, problem_size);
    if (status == SKFFT_OK)
        *plan = made;
    else
        skfft_plan_destroy(made);
    return status;
}

skfft_status skfft_plan_create_sized(skfft_plan **plan, const skfft_problem *problem, size_t problem_size) {
    return plan_with_callbacks(plan, problem, problem_size, (Callbacks){0});
}

void skfft_plan_destroy(skfft_plan *plan) {
    if (plan)
        release_plan(plan);
    free(plan);
}

size_t skfft_work_size(const skfft_plan *plan) {
    return plan ? plan->work_bytes : 0;
}

skfft_status estimate_with_callbacks(size_t *work_size, const skfft_problem *problem, size_t problem_size,
                                     Callbacks callbacks) {
    if (!work_size)
        return refuse_null("work_size");
    skfft_plan plan = {.callbacks = callbacks};
    Planning planning = {.plan = &plan};
    skfft_status status = open_plan(&planning, problem, problem_size);
    if (status == SKFFT_OK)
        status = arena_run(&plan.arena, add_variants, &planning);
    *work_size = status == SKFFT_OK ? plan.work_bytes : 0;
    release_plan(&plan);
    return status;
}

skfft_status skfft_estimate_sized(size_t *work_size, const skfft_problem *problem, size_t problem_size) {
    return estimate_with_callbacks(work_size, problem, problem_size, (Callbacks){0});
}
