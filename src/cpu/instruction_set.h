// Chooses the kernels that this processor runs.
#pragma once
#include "cpu/kernels.h"

// Sizes in bytes that suit the caches of the processors on which a set is the widest.
typedef struct {
    int crowded_run;   // of each row of a strip, if the rows fall into a set or two of the first cache
    int strip_room;    // for the tiles of a strip that wants long runs
    int longest_turn;  // a turn has a twiddle for each point, and past here they cost more than they save
    int unaided_batch; // rows of a job up to this size arrive in time without prefetching
} Caches;

typedef struct {
    const char *name;
    const Kernels *f32, *f64;
    const Caches *caches;
} InstructionSet;

// The widest set that the processor has, or the one that SKFFT_CPU_ISA names. The narrower sets
// follow it in memory, and then one with no name.
skfft_status choose_instruction_set(const InstructionSet **set);
