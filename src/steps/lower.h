// From a problem to the jobs that compute it.
#pragma once
#include "problem/canonical.h"
#include "steps/engine.h"

// Pieces of the work area start at multiples of this, as a CUDA allocation does.
enum { WORK_ALIGNMENT = 256 };

typedef struct {
    int count;
    Job *jobs;
} Lowered;

// Under arena_run. In place, the jobs are right whether or not input and output are the same memory.
Lowered lower_problem(Arena *arena, const Device *device, const Canonical *problem, bool in_place);
// How much of the temporary the job's output needs: a multiple of WORK_ALIGNMENT.
int64_t temporary_reach(const Job *job);
