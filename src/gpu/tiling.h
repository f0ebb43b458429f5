// The search for a pass's tile.
#pragma once
#include "gpu/tile.h"

typedef struct {
    Tile tile;
    double nanoseconds;
} Tiling;

// Finds up to `capacity` tiles that differ in kind, fastest first, and returns how many. With a
// thread count, they are for that block size and use no cluster.
int find_tiles(const Limits *limits, const Pass *pass, int threads, Tiling *found, int capacity);
