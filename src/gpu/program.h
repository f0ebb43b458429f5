// From a job to kernels, with no driver in sight: first a schedule, then its PTX.
#pragma once
#include "gpu/limits.h"
#include "steps/job.h"
#include "support/text.h"

typedef enum {
    ARGUMENT_INTEGER, // `integer`, as 64 bits
    ARGUMENT_REAL,    // real[0], or real[1] when the call is inverse, in the job's precision
    ARGUMENT_POINTER, // `integer` bytes past the pointer of `buffer`, or of `table`
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    int64_t integer;
    double real[2];
    Buffer buffer;
    Table table;
} Argument;

// One launch, with one-dimensional grid, cluster and block.
typedef struct {
    const char *ptx; // its one entry is named "skipper"; equal text can share a module
    int64_t blocks;
    int threads;
    int cluster_blocks;
    int shared_bytes; // dynamic
    // The kernel waits for its predecessor by itself, so it may be launched programmatically.
    bool starts_early;
    int argument_count;
    Argument *arguments;
} Kernel;

typedef struct Schedule Schedule;

bool gpu_handles(const Limits *limits, int64_t length, skfft_type precision);
int64_t gpu_fast_length(int64_t n);

// All of these run under arena_run. Choice 0 is the cost model's; higher ones are its runners-up,
// for the benchmark to time. Past the last there is no schedule, and the result is NULL.
skfft_status schedule_job(Arena *arena, const Limits *device, const Job *job, int choice,
                          const Schedule **schedule);
// One schedule for two that run in turn, or NULL to leave them apart. The first may be joined already. The
// runners-up take turns to be joined through L2, in a block, in a cluster, and not at all.
const Schedule *join_schedules(Arena *arena, const Limits *limits, const Schedule *first,
                               const Schedule *second, int choice);
size_t schedule_scratch_bytes(const Schedule *schedule);
bool schedule_has_shelf(const Schedule *schedule);
void schedule_describe(const Schedule *schedule, Text *text);
int schedule_kernel_count(const Schedule *schedule);
Kernel generate_kernel(Arena *arena, const Schedule *schedule, int index);
