// What the parts of the native API share.
#pragma once
#include "api/variant.h"

struct skfft_plan {
    Arena arena;
    Device device;
    skfft_problem problem; // as it was given
    Callbacks callbacks;
    // For calls with two pointers and with one. They differ only with SKFFT_EITHER_PLACE.
    const Variant *apart, *together;
    bool inverse, reversible;
    int task_count;
    Task **tasks;
    size_t work_bytes;
    void *work_area; // the plan's own, if it has one
    Turnstile *turnstile;
};

// For the classic API. The callbacks must outlive the plan.
skfft_status plan_with_callbacks(skfft_plan **plan, const skfft_problem *problem, size_t problem_size,
                                 Callbacks callbacks);
skfft_status estimate_with_callbacks(size_t *work_size, const skfft_problem *problem, size_t problem_size,
                                     Callbacks callbacks);

// Frees the plan's own work area, if it has one. No call may be running, and later ones bring their own.
void plan_release_work_area(skfft_plan *plan);

skfft_status device_default_engine(const Engine **engine);
skfft_status device_open(Device *device, skfft_device which);

// Copies a caller's struct, which an older or newer skfft.h may have made shorter or longer.
skfft_status read_sized(void *ours, size_t our_size, const void *theirs, size_t their_size, const char *name);

static inline skfft_status read_problem(skfft_problem *ours, const skfft_problem *theirs, size_t size) {
    return read_sized(ours, sizeof *ours, theirs, size, "problem");
}

skfft_status refuse_null(const char *name);
