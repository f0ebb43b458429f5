// Plans and the contexts that they belong to.
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static const char SMALL[] = "c2c 100 3";

static CUcontext make_context(void) {
    CUcontext context = NULL;
    DRIVER(cuCtxCreate_v2, &context, 0, 0);
    return context;
}

static void plan_run_and_destroy(const char *problem) {
    Data data = make_data(problem, 1);
    skfft_plan *plan = make_plan(problem);
    OK(run(plan, &data, NULL));
    check_output(&data, NULL);
    skfft_plan_destroy(plan);
    free_data(&data);
}

static void no_current_context(void) {
    plan_run_and_destroy(relayed_problem());
    EXPECT(current_context() == NULL);
}

static void callers_own_context(void) {
    plan_run_and_destroy(SMALL); // so that the primary context has kernels that must not be used
    CUcontext own = make_context();
    Data data = make_data(SMALL, 1);
    skfft_plan *plan = make_plan(SMALL);
    void *stream = make_stream();
    EXPECT(current_context() == own);

    CUcontext other = make_context();
    OK(run(plan, &data, stream));
    skfft_plan_destroy(plan);
    EXPECT(current_context() == other);
    DRIVER(cuCtxDestroy_v2, other);

    EXPECT(current_context() == own);
    check_output(&data, stream);
    free_data(&data);
    DRIVER(cuCtxDestroy_v2, own);
}

static void outlive(skfft_plan *plan, Data *data) {
    EXPECT(run(plan, data, NULL) == SKFFT_DEVICE_FAILED && strstr(skfft_error(), "plan again"));
    Data fresh = make_data(SMALL, 2); // perhaps at the addresses that the plan had
    skfft_plan *successor = make_plan(SMALL);
    EXPECT(run(plan, data, NULL) == SKFFT_DEVICE_FAILED);
    skfft_plan_destroy(plan);
    empty_caches();
    OK(run(successor, &fresh, NULL));
    check_output(&fresh, NULL);
    skfft_plan_destroy(successor);
    free_data(&fresh);
    free(data->signal);
}

static void context_destroyed(void) {
    for (int round = 0; round < 3; round++) {
        CUcontext doomed = make_context();
        Data data = make_data(relayed_problem(), 1);
        skfft_plan *plan = make_plan(relayed_problem());
        DRIVER(cuCtxDestroy_v2, doomed);
        CUcontext next = make_context();
        outlive(plan, &data);
        DRIVER(cuCtxDestroy_v2, next);
    }
}

static void device_reset(void) {
    use_primary_context();
    Data data = make_data(relayed_problem(), 1);
    skfft_plan *plan = make_plan(relayed_problem());
    DRIVER(cuDevicePrimaryCtxReset_v2, 0);
    outlive(plan, &data);
}

static skfft_plan *last_plan;
static void *last_memory;

// Runs after the driver's own exit handlers. The memory is enough to make the library want to free it.
__attribute__((destructor)) static void destroy_last_plan(void) {
    if (last_plan) {
        skfft_free(SKFFT_GPU, last_memory);
        skfft_plan_destroy(last_plan);
    }
}

static void destroyed_at_exit(void) {
    last_plan = make_plan(relayed_problem());
    OK(skfft_allocate(SKFFT_GPU, &last_memory, (size_t)256 << 20));
}

const Test context_tests[] = {
    {"no_current_context", no_current_context}, {"callers_own_context", callers_own_context},
    {"context_destroyed", context_destroyed},   {"device_reset", device_reset},
    {"destroyed_at_exit", destroyed_at_exit},   {NULL, NULL},
};
