// The cost model: what a kernel asks of each part of the GPU, and how long that takes.
#pragma once
#include "gpu/tile.h"

typedef struct {
    // Totals over all blocks
    double blocks;
    double dram_bytes;    // weighted by how well their stretches suit the memory
    double read_sectors;  // between the multiprocessors and L2
    double write_sectors; // likewise
    double remote_bytes;  // between the blocks of a cluster
    double instructions;  // of warps
    double wavefronts;    // of shared memory and L1
    double stages;
    double serial; // instructions that one thread of each block runs in a row
    // The most that any block needs
    int threads, registers, shared_bytes, cluster;
    bool hands_over;
} Demand;

// Adds a pass to the kernel that the demand describes.
void add_demand(Demand *demand, const Limits *limits, const Pass *pass, const Tile *tile);
// Blocks on one multiprocessor, or 0 if the kernel does not fit.
int resident_blocks(const Demand *demand, const Limits *limits);
// The most shared memory that a block can have without lowering that.
int shared_allowance(const Demand *demand, const Limits *limits);
double kernel_nanoseconds(const Demand *demand, const Limits *limits);
// No schedule of the job in this many passes is faster.
double least_nanoseconds(const Job *job, const Limits *limits, int passes, int kernels);
// The job is too small to keep every multiprocessor busy with ordinary tiles.
bool is_small(const Pass *pass, const Limits *limits);
