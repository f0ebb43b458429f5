// Input j of a butterfly is first multiplied by w^(j k), where k is the frequency index that the
// axis's earlier digits make, in this pass and in those before it, and w is a root of their order.
//
// A twiddle is a product of at most three table entries: either j or k is cut into parts.
#pragma once
#include "gpu/tile.h"
#include "steps/access.h"

enum { MOST_FACTORS = 3 };

typedef struct {
    int radix;
    int64_t order;
    // The values that each part of k takes, lowest first. Each part has a table.
    int part_count;
    Progression parts[MOST_FACTORS];
    // With one part, the table may hold only j = 1, 3 and multiples of 9, since any j is a multiple
    // of 9, give or take 3, give or take 1.
    bool is_sparse;
    int loads, instructions;
} Twiddles;

Twiddles plan_twiddles(const Pass *pass, const Tile *tile, const Stage *stage);

// Sets w[1..radix).
void load_twiddles(Port *port, const Twiddles *twiddles, Value k, Complex *w);
