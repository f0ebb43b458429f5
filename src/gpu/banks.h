// Where a tile's points lie in shared memory, and which thread takes which butterfly.
#pragma once
#include "gpu/tile.h"
#include "support/arena.h"

typedef struct {
    int stride[2][MAX_DIGITS]; // in points, on each side of a cluster's exchange
    Order order[MAX_STAGES];   // the digits that a stage's butterflies are numbered by
    int points;                // with padding
} Layout;

// Pads against bank conflicts, within `most_points`.
void choose_layout(Arena *arena, Layout *layout, const Pass *pass, const Tile *tile, const Stage *stages,
                   int stage_count, int most_points);
