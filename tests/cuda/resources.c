// What plans share, what they leave behind, and what a failing driver does to them.
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_OBJECTS = 520 }; // the cache's bound, and some that a context always has

static SimulatorState state(void) {
    return FOUND(simulator_state)();
}

static void plans_share_kernels_and_tables(void) {
    need_simulator();
    skfft_plan *first = make_plan("c2c 1009 4");
    SimulatorState before = state();
    skfft_plan *second = make_plan("c2c 1009 4");
    EXPECT(state().bytes - before.bytes == (int64_t)skfft_work_size(second));
    skfft_plan_destroy(first);
    skfft_plan_destroy(second);
    skfft_plan_destroy(make_plan("c2c 1009 4"));
    EXPECT(state().module_loads == before.module_loads && state().copies == before.copies);
}

// With its tables uploaded already, a plan has no reason to wait for anything.
static void nothing_waits(void) {
    need_simulator();
    use_primary_context();
    Data data = make_data(relayed_problem(), 1);
    void *stream = make_stream();
    skfft_plan_destroy(make_plan(relayed_problem()));
    int64_t waits = state().waits;
    skfft_plan *plan = make_plan(relayed_problem());
    OK(run(plan, &data, stream));
    skfft_plan_destroy(plan);
    EXPECT(state().waits == waits);
    check_output(&data, stream);
    free_data(&data);
}

// Each wait is for an upload on the library's own stream, so a caller's busy stream holds nothing up.
static void planning_waits_only_for_uploads(void) {
    need_simulator();
    use_primary_context();
    skfft_plan *plan = make_plan("c2r 99998");
    EXPECT(state().copies > 0 && state().waits == state().copies);
    skfft_plan_destroy(plan);
}

static void fast_lengths_need_no_context(void) {
    need_simulator();
    EXPECT(skfft_next_fast_length(1021, SKFFT_C2C) == 1024);
    EXPECT(state().allocations == 0 && state().streams == 0);
}

// The plan is not made for one pointer, so the call borrows memory for a copy of its input.
static void unused_memory_makes_room_for_a_copy(void) {
    need_simulator();
    Data data = make_data("c2c 64 3", 1);
    skfft_plan *plan = make_plan("c2c 64 3");
    OK(skfft_free(SKFFT_GPU, data.out));
    data.out = data.in;
    int64_t before = state().allocations;
    skfft_status status = SKFFT_OUT_OF_MEMORY;
    for (int call = 1; state().allocations == before; call++) {
        FOUND(simulator_fail_call)(call, CUDA_ERROR_OUT_OF_MEMORY);
        status = run(plan, &data, NULL);
        EXPECT(!state().failure_pending);
    }
    EXPECT(status == SKFFT_OK && state().allocations < before);
    skfft_plan_destroy(plan);
    free_data(&data);
}

static size_t free_memory(void) {
    size_t available = 0;
    size_t total = 0;
    DRIVER(cuMemGetInfo_v2, &available, &total);
    return available;
}

static void memory_levels_off(void) {
    enum { PLANS = 40 };
    const size_t kept = (size_t)160 << 20; // the cache's bound, and some for kernels
    use_primary_context();
    empty_caches();
    size_t before = free_memory();
    size_t areas = 0;
    for (int i = 0; i < PLANS; i++) {
        char problem[64];
        snprintf(problem, sizeof problem, "c2r 1024x1024 %d", 4 + i % 4);
        skfft_plan *plan = make_plan(problem);
        areas += skfft_work_size(plan);
        skfft_plan_destroy(plan);
        EXPECT(free_memory() + kept >= before);
    }
    EXPECT(areas > 2 * kept);
}

static void small_objects_level_off(void) {
    enum { ALLOCATIONS = 2000 };
    need_simulator();
    for (int i = 0; i < ALLOCATIONS; i++) {
        void *memory = NULL;
        OK(skfft_allocate(SKFFT_GPU, &memory, 8));
        OK(skfft_free(SKFFT_GPU, memory));
        EXPECT(state().allocations <= KEPT_OBJECTS);
    }
}

// As audio clips do, each plan has a new length, and brings kernels and tables of its own.
static void new_lengths_level_off(void) {
    enum { SHORTEST = 8000, LONGEST = 15000, STEP = 23 };
    need_simulator();
    for (int length = SHORTEST; length <= LONGEST; length += STEP) {
        char problem[64];
        snprintf(problem, sizeof problem, "r2c %d 768", length);
        skfft_plan_destroy(make_plan(problem));
        EXPECT(state().allocations + state().modules <= KEPT_OBJECTS);
    }
    EXPECT(state().module_loads + state().copies > KEPT_OBJECTS && state().modules < state().module_loads);
}

static skfft_status plan_and_run(const char *text, const Data *data, void *const streams[2]) {
    skfft_plan *plan = NULL;
    skfft_status status = try_plan(text, &plan);
    for (int i = 0; i < 2 && status == SKFFT_OK; i++)
        status = run(plan, data, streams[i]);
    skfft_plan_destroy(plan);
    return status;
}

// Says whether the call was reached. The library may get round a failure, but never hide one.
static bool fail_call(int call, CUresult error, const char *text, const Data *data, void *const streams[2]) {
    SimulatorState before = state();
    CUcontext context = current_context();
    FOUND(simulator_fail_call)(call, error);
    skfft_status status = plan_and_run(text, data, streams);
    bool reached = !state().failure_pending;
    FOUND(simulator_fail_call)(0, CUDA_SUCCESS);
    if (status == SKFFT_OK)
        check_output(data, streams[1]);
    else
        EXPECT(reached && (status == SKFFT_DEVICE_FAILED || status == SKFFT_OUT_OF_MEMORY) && *skfft_error());
    for (int i = 0; i < 2; i++)
        OK(skfft_synchronize(SKFFT_GPU, streams[i]));
    empty_caches();
    SimulatorState after = state();
    EXPECT(after.allocations == before.allocations && after.modules == before.modules);
    EXPECT(after.events == before.events && after.streams == before.streams);
    EXPECT(current_context() == context);
    return reached;
}

static void each_driver_call_fails(void) {
    need_simulator();
    const char *text = relayed_problem();
    Data data = make_data(text, 1);
    void *streams[2];
    for (int i = 0; i < 2; i++)
        OK(skfft_stream_create(SKFFT_GPU, &streams[i]));
    empty_caches();
    int call = 1;
    while (fail_call(call, call % 2 ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN, text, &data, streams))
        call++;
    EXPECT(call > 20);
    free_data(&data);
}

static void each_call_fails_in_a_new_context(void) {
    need_simulator();
    skfft_problem problem = gpu_problem("c2c 16");
    bool reached = true;
    for (int call = 1; reached; call++) {
        CUcontext context = NULL;
        skfft_plan *plan = NULL;
        DRIVER(cuCtxCreate_v2, &context, 0, 0);
        FOUND(simulator_fail_call)(call, CUDA_ERROR_UNKNOWN);
        EXPECT((skfft_plan_create(&plan, &problem) == SKFFT_OK) == (plan != NULL));
        reached = !state().failure_pending;
        FOUND(simulator_fail_call)(0, CUDA_SUCCESS);
        skfft_plan_destroy(plan);
        skfft_plan_destroy(make_plan("c2c 16"));
        empty_caches();
        EXPECT(state().allocations == 1 && state().streams == 1 && state().modules == 0);
        EXPECT(current_context() == context);
        DRIVER(cuCtxDestroy_v2, context);
    }
}

const Test resource_tests[] = {
    {"plans_share_kernels_and_tables", plans_share_kernels_and_tables},
    {"nothing_waits", nothing_waits},
    {"planning_waits_only_for_uploads", planning_waits_only_for_uploads},
    {"fast_lengths_need_no_context", fast_lengths_need_no_context},
    {"unused_memory_makes_room_for_a_copy", unused_memory_makes_room_for_a_copy},
    {"memory_levels_off", memory_levels_off},
    {"small_objects_level_off", small_objects_level_off},
    {"new_lengths_level_off", new_lengths_level_off},
    {"each_driver_call_fails", each_driver_call_fails},
    {"each_call_fails_in_a_new_context", each_call_fails_in_a_new_context},
    {NULL, NULL},
};
