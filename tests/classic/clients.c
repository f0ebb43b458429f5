// The sequences of calls that real clients make.
#include "case.h"

#include "check/common.h"

enum { STREAMS = 2 };

static musaStream_t streams[STREAMS];

static void create_streams(void) {
    for (int i = 0; i < STREAMS; i++)
        SUCCEEDS(musaStreamCreate(&streams[i]));
}

static void destroy_streams(void) {
    for (int i = 0; i < STREAMS; i++)
        SUCCEEDS(musaStreamDestroy(streams[i]));
}

// PyTorch, CuPy and XLA lend a plan some dirty memory from a pool, or NULL, for each execution.
static void run_with_lent_areas(mufftHandle plan, Case c, size_t size) {
    for (int i = 0; i < STREAMS; i++) {
        void *area = dirty_area(size);
        c.stream = streams[i];
        SUCCEEDS(mufftSetStream(plan, c.stream));
        SUCCEEDS(mufftSetWorkArea(plan, area));
        check_run(plan, c);
        SUCCEEDS(musaFree(area));
    }
    SUCCEEDS(mufftDestroy(plan));
}

static void pytorch(void) {
    const Case cases[] = {
        {MUFFT_C2C, {131}, 2, .in = {.dist = 1}, .out = {.dist = 1}},
        {MUFFT_Z2D, {7, 10}, 2, .in = {.dist = 1}, .out = {.dist = 1}},
        {MUFFT_R2C, {32}, 2, .in = {.dist = 1}, .out = {.dist = 1}, .storage = SKFFT_F16},
        // After an axis of length 1, the embed is 1 and the one before it carries the pitch.
        {MUFFT_C2C, {1, 8}, 2, .in = {{1, 1}, 2, 20}, .out = {{1, 1}, 1, 8}},
        {MUFFT_C2C, {4, 1, 6}, 2, .in = {{4, 7, 1}, 1, 40}, .out = {{4, 6, 1}, 1, 24}},
        // The overlapping frames of a short-time transform, and a two-sided R2C's full-width output.
        {MUFFT_R2C, {40}, 9, .in = {{40}, 1, 5}, .out = {{21}, 1, 21}},
        {MUFFT_R2C, {6, 8}, 2, .in = {{6, 8}, 1, 48}, .out = {{6, 8}, 1, 48}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        Case c = cases[i];
        c.untyped = true;
        mufftHandle plan = handle_without_work_area();
        run_with_lent_areas(plan, c, make_xt_plan(plan, c));
    }
}

static void cupy(void) {
    size_t size = 0;
    mufftHandle plan = handle_without_work_area(); // an empty array gets a handle and no plan
    SUCCEEDS(mufftSetWorkArea(plan, NULL));
    SUCCEEDS(mufftDestroy(plan));

    plan = handle_without_work_area();
    SUCCEEDS(mufftMakePlan1d(plan, 127, MUFFT_C2R, 3, &size));
    run_with_lent_areas(plan, (Case){MUFFT_C2R, {127}, .batch = 3}, size);

    Case c = {MUFFT_C2C, {5, 6}, 4, .in = {{5, 6}, 4, 1}, .out = {{5, 6}, 4, 1}, .in_place = true};
    plan = handle_without_work_area();
    SUCCEEDS(mufftMakePlanMany(plan, 2, c.n, c.n, 4, 1, c.n, 4, 1, c.type, c.batch, &size));
    run_with_lent_areas(plan, c, size);
}

static void jax(void) {
    size_t size = 0;
    mufftHandle plan = handle_without_work_area();
    long long *n = LONGS(6, 10);
    SUCCEEDS(mufftMakePlanMany64(plan, 2, n, n, 1, 60, LONGS(6, 6), 1, 36, MUFFT_D2Z, 3, &size));
    run_with_lent_areas(plan, (Case){MUFFT_D2Z, {6, 10}, .batch = 3}, size);
}

// Each plan runs on slices of one box of 4 x 5 x 6, so what lies between its elements must stay.
static void heffte(void) {
    const Embedding rows = {{6}, 1, 6, 0}, columns = {{5}, 6, 1, .skew = 30}, outer_axes = {{4, 30}, 1, 6, 0};
    const Case cases[] = {
        {MUFFT_Z2Z, {6}, 20, rows, rows, .in_place = true},
        {MUFFT_Z2Z, {5}, 6, columns, columns, .in_place = true, .direction = MUFFT_INVERSE},
        {MUFFT_C2C, {4, 6}, 5, outer_axes, outer_axes, .in_place = true},
        {MUFFT_D2Z, {5}, 6, columns, .out = {{5}, 6, 1, .skew = 18}},
        {MUFFT_C2R, {6}, 20, {{6}, 1, 4, 0}, .out = rows},
    };
    for (int i = 0; i < COUNT(cases); i++)
        check_and_destroy(plan_many(cases[i]), cases[i]);
}

static void baracuda(void) {
    size_t estimated = 1, made = 2, reported = 3;
    mufftHandle plan = empty_handle();
    SUCCEEDS(mufftEstimate3d(4, 5, 6, MUFFT_Z2Z, &estimated));
    SUCCEEDS(mufftMakePlan3d(plan, 4, 5, 6, MUFFT_Z2Z, &made));
    SUCCEEDS(mufftGetSize3d(plan, 4, 5, 6, MUFFT_Z2Z, &reported));
    HOLDS(estimated == made && reported == made);
    check_and_destroy(plan, (Case){MUFFT_Z2Z, {4, 5, 6}, .batch = 1});
}

// Either layout may be absent, and is then passed as NULL with a stride and dist of 0.
static void haskell(void) {
    Case c = {MUFFT_D2Z, {16}, 2, .in = {{16}, 3, 48}};
    check_and_destroy(plan_many(c), c);
}

// Its constructors make every setting after planning.
static void managed_cuda(void) {
    size_t estimated = 1, made = 2, reported = 3;
    mufftHandle plan = empty_handle();
    SUCCEEDS(mufftEstimate2d(6, 10, MUFFT_R2C, &estimated));
    SUCCEEDS(mufftMakePlan2d(plan, 6, 10, MUFFT_R2C, &made));
    SUCCEEDS(mufftSetStream(plan, streams[0]));
    SUCCEEDS(mufftSetCompatibilityMode(plan, MUFFT_COMPATIBILITY_FFTW_PADDING));
    SUCCEEDS(mufftSetAutoAllocation(plan, 0));
    SUCCEEDS(mufftGetSize2d(plan, 6, 10, MUFFT_R2C, &reported));
    HOLDS(estimated == made && reported == made);
    check_and_destroy(plan, (Case){MUFFT_R2C, {6, 10}, 1, .in_place = true, .stream = streams[0]});
}

static void cufinufft_and_gromacs(void) {
    const Embedding dense = {{6, 8}, 1, 48, 0};
    const Embedding real_grid = {{4, 6, 10}, 1, 240, 0}, complex_grid = {{4, 6, 5}, 1, 120, 0};
    const Case cases[] = {
        {MUFFT_C2C, {6, 8}, 2, dense, dense, .in_place = true, .stream = streams[1]},
        {MUFFT_R2C, {4, 5, 8}, 1, real_grid, complex_grid, .in_place = true, .stream = streams[1]},
        {MUFFT_C2R, {4, 5, 8}, 1, complex_grid, real_grid, .stream = streams[1]},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        mufftHandle plan = plan_many(cases[i]);
        SUCCEEDS(mufftSetStream(plan, cases[i].stream));
        check_and_destroy(plan, cases[i]);
    }
}

// Axes 0 and 2 of a 4 x 3 x 8 array, with the pointers moved along an outer batch.
static void cuda_jl(void) {
    Case c = {MUFFT_C2C,      {4, 8}, 3, {{99, 24}, 1, 8, 0}, {{99, 24}, 1, 8, 0}, .storage = SKFFT_F16,
              .untyped = true};
    mufftHandle plan = empty_handle();
    make_xt_plan(plan, c);
    check_run(plan, c);
    c.in.skew = c.out.skew = 96;
    check_and_destroy(plan, c);
}

int main(int argc, char **argv) {
    void (*const tests[])(void) = {create_streams,
                                   pytorch,
                                   cupy,
                                   jax,
                                   heffte,
                                   baracuda,
                                   haskell,
                                   managed_cuda,
                                   cufinufft_and_gromacs,
                                   cuda_jl,
                                   destroy_streams,
                                   NULL};
    return run_tests(argc, argv, tests);
}
