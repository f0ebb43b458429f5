// Every layout that the classic calls can express is computed as the address formula says.
#include "case.h"

#include "check/common.h"

static const mufftType types[] = {MUFFT_C2C, MUFFT_R2C, MUFFT_C2R, MUFFT_Z2Z, MUFFT_D2Z, MUFFT_Z2D};

static void check_all(const Case *cases, int count) {
    for (int i = 0; i < count; i++)
        check_and_destroy(plan_many(cases[i]), cases[i]);
}

// A plan learns its placement and direction only at Exec.
static void check_every_use(mufftHandle plan, Case c) {
    check_run(plan, c);
    c.in_place = true;
    check_run(plan, c);
    if (c.type == MUFFT_C2C || c.type == MUFFT_Z2Z)
        c.direction = MUFFT_INVERSE;
    c.untyped = true;
    check_and_destroy(plan, c);
}

static void basic_layouts(void) {
    for (int t = 0; t < COUNT(types); t++) {
        mufftHandle plan;
        for (int n = 8; n <= 9; n++) {
            SUCCEEDS(mufftPlan1d(&plan, n, types[t], 3));
            check_every_use(plan, (Case){types[t], {n}, .batch = 3});
        }
        SUCCEEDS(mufftPlan2d(&plan, 6, 8, types[t]));
        check_every_use(plan, (Case){types[t], {6, 8}, .batch = 1});
        SUCCEEDS(mufftPlan3d(&plan, 3, 4, 5, types[t]));
        check_every_use(plan, (Case){types[t], {3, 4, 5}, .batch = 1});
    }
}

static void unit_axes(void) {
    const Case shapes[] = {{.n = {1}}, {.n = {8, 1}}, {.n = {1, 8}}, {.n = {4, 1, 6}}, {.n = {1, 1, 1}}};
    for (int i = 0; i < COUNT(shapes) * 3; i++) {
        Case c = shapes[i / 3];
        c.type = types[i % 3];
        c.batch = 3;
        check_every_use(plan_many(c), c);
    }
}

static void embeds(void) {
    const Case cases[] = {
        {MUFFT_C2C, {3, 4, 5}, 2, .in = {{4, 6, 7}, 2, 400}, .out = {{3, 5, 8}, 3, 500}},
        {MUFFT_C2R, {6, 10, 12}, 1, .in = {{6, 10, 8}, 1, 480}, .out = {{6, 11, 15}, 1, 990}},
        // With no embed, the dist is junk. cuFFT refuses one side without the other.
        {MUFFT_C2C, {8}, 2, .in = {.dist = -3}, .out = {.dist = -5}},
        {MUFFT_C2C, {8}, 2, .in = {.dist = 40}, .out = {{8}, 2, 20}},
        {MUFFT_C2C, {8}, 2, .in = {{8}, 2, 20}, .out = {.dist = 40}},
        // The first embed takes no part, and with one transform neither does the dist.
        {MUFFT_C2C, {8}, 2, .in = {{-1}, 2, 20}, .out = {{0}, 2, 20}},
        {MUFFT_C2C, {8}, 1, .in = {{8}, 1, 1}, .out = {{8}, 1, 1}},
        // Inputs may overlap.
        {MUFFT_C2C, {4, 8}, 2, .in = {{4, 6}, 1, 40}, .out = {{4, 8}, 1, 40}},
        {MUFFT_C2C, {4, 8}, 2, .in = {{4, 0}, 1, 40}, .out = {{4, 8}, 1, 40}},
        {MUFFT_C2C, {8}, 4, .in = {{8}, 1, 3}, .out = {{8}, 1, 8}},
        // Odd dists and strides on a real side.
        {MUFFT_R2C, {8}, 3, .in = {{8}, 1, 9}, .out = {{5}, 1, 5}},
        {MUFFT_C2R, {8}, 3, .in = {{5}, 1, 5}, .out = {{8}, 1, 9}},
        {MUFFT_R2C, {8}, 3, .in = {{8}, 3, 1}, .out = {{8}, 3, 1}},
        {MUFFT_C2R, {8}, 3, .in = {{8}, 3, 1}, .out = {{8}, 3, 1}},
    };
    check_all(cases, COUNT(cases));
}

static void in_place_with_different_sides(void) {
    const Case cases[] = {
        {MUFFT_C2C, {16}, 20, .in = {{16}, 1, 16}, .out = {{16}, 20, 1}, .in_place = true},
        {MUFFT_R2C, {6, 8}, 2, .in = {{6, 8}, 1, 48}, .out = {{6, 5}, 1, 30}, .in_place = true},
    };
    check_all(cases, COUNT(cases));
}

// cuFFT wants real data aligned as complex data is.
static void least_alignment(void) {
    for (int t = 0; t < COUNT(types); t++)
        check_all(&(Case){types[t], {64}, 2, .in = {.skew = 1}, .out = {.skew = 1}}, 1);
}

static void sixteen_bit_data(void) {
    const Case shapes[] = {
        {.n = {64}}, {.n = {6, 5}}, {.n = {1}}, {.n = {37}, .in = {{37}, 3, 1}, .out = {{37}, 2, 80}}};
    for (skfft_type storage = SKFFT_F16; storage <= SKFFT_BF16; storage++) {
        for (int i = 0; i < COUNT(shapes) * 3; i++) {
            Case c = shapes[i / 3];
            c.type = types[i % 3];
            c.batch = 3;
            c.storage = storage;
            c.untyped = storage == SKFFT_F16;
            mufftHandle plan = empty_handle();
            make_xt_plan(plan, c);
            check_and_destroy(plan, c);
        }
    }
}

static void compatibility_modes(void) {
    for (int t = 0; t < 3; t++) {
        Case c = {types[t], {6, 8}, 2, .in_place = true, .unpadded = true};
        mufftHandle plan = empty_handle();
        SUCCEEDS(mufftSetCompatibilityMode(plan, MUFFT_COMPATIBILITY_NATIVE));
        make_xt_plan(plan, c);
        check_run(plan, c);
        for (int mode = MUFFT_COMPATIBILITY_FFTW_ALL; mode >= 0; mode--) {
            SUCCEEDS(mufftSetCompatibilityMode(plan, mode));
            c.unpadded = mode == MUFFT_COMPATIBILITY_NATIVE || mode == MUFFT_COMPATIBILITY_FFTW_ASYMMETRIC;
            check_run(plan, c);
        }
        SUCCEEDS(mufftDestroy(plan));
    }
}

int main(int argc, char **argv) {
    void (*const tests[])(void) = {
        basic_layouts,    unit_axes,           embeds, in_place_with_different_sides, least_alignment,
        sixteen_bit_data, compatibility_modes, NULL};
    return run_tests(argc, argv, tests);
}
