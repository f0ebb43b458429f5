// What the scheduler knows of a GPU: plain data, so that schedules are made and tested without one.
#pragma once
#include <stdint.h>

typedef struct {
    // The instruction set that kernels are written in: 75, 80 or 90. It is 90 only where the
    // driver also takes PTX 8.6 (CUDA 12.8).
    int target;
    int processors;
    int threads_per_processor;
    int shared_per_processor; // bytes
    int shared_per_block;     // bytes, with opt-in
    int cluster_blocks;       // the largest cluster: 1 without clusters, else 8 or 16
    int f64_slowdown;         // f32 rate over f64 rate
    int64_t l2_bytes;
    double memory_speed; // at its peak, in bytes a nanosecond for each multiprocessor
} Limits;
