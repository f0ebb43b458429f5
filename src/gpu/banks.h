// Where a tile's points lie in shared memory, and which thread takes which butterfly.
#pragma once
#include "gpu/tile.h"
#include "support/arena.h"

typedef struct {
    int stride[2][MAX_DIGITS]; // in points, on each side of a cluster's exchange
    Order order[MAX_STAGES];   // the digits that a stage's butterflies are numbered by
    int points;                // with padding
} Layout;

// The turns that these threads take to reach those places, each in one of a power of two of banks.
static inline int bank_turns(const int *places, int threads, int banks) {
    int hits[WARP] = {0};
    int turns = 1;
    for (int i = 0; i < threads; i++) {
        int depth = ++hits[places[i] & (banks - 1)];
        turns = depth > turns ? depth : turns;
    }
    return turns;
}

// Pads against bank conflicts, within `most_points`.
void choose_layout(Arena *arena, Layout *layout, const Pass *pass, const Tile *tile, const Stage *stages,
                   int stage_count, int most_points);
