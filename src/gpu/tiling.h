// The search for a pass's tile.
#pragma once
#include "gpu/tile.h"

typedef struct {
    Tile tile;
    double nanoseconds;
} Tiling;

enum { MOST_VARIANTS = 12 };

// The fastest tiles that differ in kind, in order.
typedef struct {
    int threads;   // or 0 for any
    double budget; // nanoseconds, beyond which a tile is of no use
    int count, capacity;
    Tiling tilings[MOST_VARIANTS];
} Shortlist;

// Fills one list for any block size, or several for the given sizes, which then use no cluster.
void find_tiles(const Limits *limits, const Pass *pass, Shortlist *lists, int list_count);
