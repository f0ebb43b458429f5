// What only the simulated device offers: failures on request, and an exact count of its memory.
#include "case.h"
#include "simulator.h"

static const Case example = {MUFFT_R2C, {6, 37}, .batch = 2};

static mufftResult make(mufftHandle plan) {
    size_t size;
    return mufftMakePlanMany(plan, 2, INTS(6, 37), NULL, 1, 0, NULL, 1, 0, example.type, example.batch,
                             &size);
}

// CuPy and CUDA.jl free some memory and repeat the call on the same handle.
static void planning_can_be_repeated_after_any_failure(void) {
    int refusals = 0;
    bool reached = true;
    for (int call = 1; reached; call++) {
        mufftHandle plan = empty_handle();
        simulator_fail_call(call, CUDA_ERROR_OUT_OF_MEMORY);
        mufftResult result = make(plan);
        reached = !simulator_state().failure_pending;
        simulator_fail_call(0, CUDA_SUCCESS);
        if (result != MUFFT_SUCCESS) {
            refusals++;
            EXPECT(MUFFT_ALLOC_FAILED, result);
            SUCCEEDS(make(plan));
        }
        check_and_destroy(plan, example);
    }
    HOLDS(refusals > 0);
}

static void a_failed_execution_leaves_the_plan_usable(void) {
    const CUresult launch_failed = 719;
    static const char zeros[4096];
    void *data = device_copy(zeros, sizeof zeros);
    mufftHandle plan = plan_many(example);
    int refusals = 0;
    bool reached = true;
    for (int call = 1; reached; call++) {
        int64_t launches = simulator_state().launches;
        simulator_fail_call(call, launch_failed);
        mufftResult result = mufftExecR2C(plan, data, data);
        reached = !simulator_state().failure_pending;
        refusals += result == MUFFT_EXEC_FAILED;
        HOLDS(result == MUFFT_EXEC_FAILED || simulator_state().launches > launches);
    }
    simulator_fail_call(0, CUDA_SUCCESS);
    HOLDS(refusals > 0);
    check_and_destroy(plan, example);
    SUCCEEDS(musaFree(data));
}

// Programs give many plans one area, to save memory. These are larger than the library keeps for reuse.
static void the_callers_area_replaces_the_automatic_one(void) {
    for (int devices = 1; devices <= 2; devices++) {
        mufftHandle plan = empty_handle();
        size_t sizes[2];
        if (devices > 1)
            SUCCEEDS(mufftXtSetGPUs(plan, devices, INTS(0, 0)));
        SUCCEEDS(mufftMakePlan3d(plan, 512, 512, 512, MUFFT_C2R, sizes));
        int64_t before = simulator_state().bytes;
        SUCCEEDS(mufftXtSetWorkArea(plan, (void *[]){NULL, NULL}));
        HOLDS(sizes[0] > 128 << 20 && before - simulator_state().bytes >= devices * (int64_t)sizes[0]);
        SUCCEEDS(mufftDestroy(plan));
    }
}

int main(int argc, char **argv) {
    void (*const tests[])(void) = {a_failed_execution_leaves_the_plan_usable,
                                   planning_can_be_repeated_after_any_failure,
                                   the_callers_area_replaces_the_automatic_one, NULL};
    return run_tests(argc, argv, tests);
}
