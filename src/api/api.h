// What the parts of the native API share.
#pragma once
#include "api/variant.h"

struct skfft_plan {
    Arena arena;
    Device device;
    skfft_problem problem; // as it was given
    // For calls with two pointers and with one. They differ only with SKFFT_EITHER_PLACE.
    const Variant *apart, *together;
    bool inverse, reversible;
    int task_count;
    Task **tasks;
    size_t work_bytes;
    void *work_area; // the plan's own, if it has one
    Turnstile *turnstile;
};

skfft_status device_open(Device *device, skfft_device which);

// Copies a caller's struct, which an older or newer skfft.h may have made shorter or longer.
skfft_status read_sized(void *ours, size_t our_size, const void *theirs, size_t their_size, const char *name);

static inline skfft_status read_problem(skfft_problem *ours, const skfft_problem *theirs, size_t size) {
    return read_sized(ours, sizeof *ours, theirs, size, "problem");
}

skfft_status refuse_null(const char *name);
