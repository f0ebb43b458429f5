// Runs a kernel, one block or cluster at a time, and stops at the first thing that could go wrong on a GPU.
#pragma once
#include "machine/kernel.h"

#include <stdio.h>

// What one instruction did during a launch.
typedef struct {
    int64_t warps, threads; // that ran it
    int64_t global_bytes, sectors;
    int64_t wavefronts, conflicts; // passes through shared memory's banks, and the avoidable ones
} Counts;

typedef struct {
    const Kernel *kernel;
    const unsigned char *parameters;
    int64_t blocks;
    int threads, cluster_blocks, shared_bytes;
    bool starts_early;   // the previous kernel may still be running
    const void *context; // which must own all the memory that the kernel touches
    uint64_t seed;       // of the order in which blocks start
    Counts *counts;      // one for each instruction, or NULL
} Launch;

bool launch_run(const Launch *launch, char message[MESSAGE_BYTES]);
void launch_print_counts(const Launch *launch, bool by_line, FILE *file);
