// The search for a pass's tile.
#pragma once
#include "gpu/tile.h"

typedef struct {
    Tile tile;
    double nanoseconds;
} Tiling;

enum { MOST_VARIANTS = 12, COMMON_SIZES = 4 };

// The fastest tiles that differ in kind, in order.
typedef struct {
    int threads;   // or 0 for any
    double budget; // nanoseconds, beyond which a tile is of no use
    int count, capacity;
    Tiling tilings[MOST_VARIANTS];
} Shortlist;

// Fills one list, or for a pass that shares its kernel, one for each of COMMON_SIZES block sizes, which use
// no cluster. Returns whether some tile is within the budget.
bool find_tiles(const Limits *limits, const Pass *pass, Shortlist *lists, int variants, double budget);
