// What a kernel asks of each part of the GPU, counted from its passes and tiles.
#pragma once
#include "gpu/tile.h"

enum { MOST_REGISTERS = 255 }; // of a thread

// Between the multiprocessors and global memory, one way.
typedef struct {
    double sectors;
    double lines;
    double partial_sectors;
    double repeated_sectors; // that another access of the block has touched
    double dram_bytes;
    double stretches;   // of contiguous bytes among those
    double ragged;      // stretches that share a sector with another block
    double short_bytes; // what short stretches lack of a burst
    double pages;       // visits to a page of the address map
} Traffic;

typedef struct {
    // Totals over all blocks
    double blocks;
    Traffic reads, writes;
    double spilled_bytes;  // of a hand-over, from L2 to memory
    double remote_sectors; // between the blocks of a cluster
    double table_bytes;    // that a block reads at least once
    double instructions;   // of warps
    double wavefronts;     // of shared memory and L1
    double stages;
    double meetings; // of a cluster, before it overwrites what its blocks have been reading
    double batches;  // of loads that one thread of each block waits for in turn
    double lookups;  // times that one thread of each block waits for a table
    double serial;   // instructions that one thread of each block runs in a row
    // Of the kernel
    double code;            // instructions
    double table_footprint; // bytes
    int threads, registers, shared_bytes, cluster;
    bool hands_over, ships;
    double gap;            // from a group's last write to its first read, as a part of the resident blocks
    double running_groups; // that the resident blocks make up
} Demand;

// What depends on the block size, for each stage of a pass.
typedef struct {
    double blocks;
    int stage_count;
    struct StageWork {
        int items;
        int words; // of one butterfly
        int spare_registers;
        int points; // of one butterfly, in shared memory
        bool vacates;
        bool only_copies;
        double instructions, code, lookups; // for one butterfly
    } stages[MAX_STAGES];

    const Pass *pass;
    Stage first;
    Order first_order;
} Rounds;

// Adds a pass to the kernel that the demand describes, in two parts, so that block sizes are quick to try.
void add_pass(Demand *demand, Rounds *rounds, const Limits *limits, const Pass *pass, const Tile *tile);
void add_rounds(Demand *demand, const Rounds *rounds, int threads);

// A hopeful guess at what a tile demands, with any copies and block size, and then shared out among a
// cluster at any cut. It is cheap, and few such tiles beat it, so most need never be counted.
Demand sketch_pass(const Limits *limits, const Pass *pass, const Tile *tile);
Demand sketch_share(Demand sketch, const Pass *pass, int cluster);

// Complex points that the job holds between passes.
double job_points(const Job *job);
// The bytes of a side that a call really moves: padding and cropping leave some out.
double side_bytes(const Job *job, const Side *side);
// All indices of the piece read the same entries of a filter or multiplier that does not stay in L2.
bool shares_large_factor(const Limits *limits, const Pass *pass, int piece);
// The job runs from L2.
bool is_cached(const Job *job, const Limits *limits);
