// The search for a pass's tile.
#pragma once
#include "gpu/tile.h"

typedef struct {
    Tile tile;
    double nanoseconds;
} Tiling;

enum { MOST_VARIANTS = 12 };
// The block sizes that passes in one kernel may agree on. A relay has so many other choices that it tries
// fewer.
enum { COMMON_SIZES = 8, RELAY_SIZES = 4 };

// The fastest tiles that differ in kind, in order.
typedef struct {
    int threads;   // or 0 for any
    double budget; // nanoseconds, beyond which a tile is of no use
    int count, capacity;
    Tiling tilings[MOST_VARIANTS];
} Shortlist;

static inline int count_sizes(const Pass *pass) {
    return pass->shelf ? COMMON_SIZES : relays(pass) ? RELAY_SIZES : 1;
}

// Fills one list, or for a pass that shares its kernel, one for each of its block sizes.
// Returns whether some tile is within the budget.
bool find_tiles(const Limits *limits, const Pass *pass, Shortlist *lists, int variants, double budget);
