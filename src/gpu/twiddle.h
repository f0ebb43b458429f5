// Input j of a butterfly is first multiplied by w^(j k), where k is the frequency index that the
// axis's earlier digits make, in this pass and in those before it, and w is a root of their order.
#pragma once
#include "gpu/tile.h"
#include "steps/access.h"

// The parts of k, each with a table of its own: a twiddle is the product of an entry from each.
typedef enum { PART_PHASE_LOW, PART_PHASE_HIGH, PART_TILE, PART_COUNT } Part;

typedef struct {
    int radix;
    int64_t order;
    Progression parts[PART_COUNT]; // the values that each takes: only 0 where there is no such part
    int factor_count;
    int step; // a lone table has rows only for j below this and for its multiples
    int loads, products;
} Twiddles;

Twiddles plan_twiddles(const Pass *pass, const Tile *tile, int digit);

// Sets w[1..radix), given the frequency index from earlier passes and that from this tile.
void load_twiddles(Port *port, const Twiddles *twiddles, Value phase, Value in_tile, Complex *w);
