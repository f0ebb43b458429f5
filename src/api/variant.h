// A problem in one placement, scheduled: its batch cut into slices that fit the work area.
#pragma once
#include "steps/lower.h"

// The jobs for one slice. The work area holds their temporary, and then any one's scratch.
typedef struct {
    Lowered lowered;
    Task **tasks; // NULL for a job that the next one's task does too
    int64_t temporary_bytes, work_bytes;
} Pipeline;

// The job's output never reaches the buffer that its view names.
bool ends_on_shelf(const Pipeline *pipeline, int job);

// A walk along one batch axis, a slice at a time.
typedef struct {
    int64_t count;
    int64_t step[PROBLEM_BUFFERS]; // bytes
} Loop;

typedef struct {
    bool in_place; // input and output may be the same memory
    Span spans[PROBLEM_BUFFERS];
    unsigned alignment[PROBLEM_BUFFERS]; // zero for a buffer that is not used
    int loop_count;
    Loop loops[SKFFT_MAX_RANK]; // outermost first
    Pipeline slice;
    Pipeline remainder; // after the innermost loop; it has no jobs if the slices come out even
    int64_t work_bytes;
} Variant;

// Whether each row of the real axis, or else each element, would overwrite only its own input.
bool layouts_agree(const skfft_problem *resolved);

// Under arena_run.
skfft_status variant_schedule(Variant *variant, Arena *arena, const Device *device,
                              const skfft_problem *resolved, Callbacks callbacks);
