// Chooses the kernels that this processor runs.
#pragma once
#include "cpu/kernels.h"

typedef struct {
    const char *name;
    const Kernels *f32, *f64;
} InstructionSet;

// The widest set that the processor has, or the one that SKFFT_CPU_ISA names. The narrower sets
// follow it in memory, and then one with no name.
skfft_status choose_instruction_set(const InstructionSet **set);
