// Input j of a butterfly is first multiplied by w^(j k), where k is the frequency index that the
// axis's earlier digits make, in this pass and in those before it, and w is a root of their order.
//
// Where k takes too many values for one table, it is cut into parts, and the input meets a twiddle
// for each. A twiddle is a table entry, or a product of at most three.
#pragma once
#include "gpu/tile.h"
#include "steps/access.h"

enum { MOST_PARTS = 3 };

typedef struct {
    Progression values; // that this part of k takes
    // The table holds only j = 1, 3 and multiples of 9, since any j is a multiple of 9, give or take
    // 3, give or take 1.
    bool is_sparse;
    int rows;
} Part;

typedef struct {
    int radix;
    int64_t order;
    int part_count;
    Part parts[MOST_PARTS];
    int loads, instructions;
} Twiddles;

Twiddles plan_twiddles(const Pass *pass, const Tile *tile, const Stage *stage);

// Multiplies x[1..radix) by their twiddles, or by the conjugates.
void apply_twiddles(Port *port, const Twiddles *twiddles, Value k, Complex *x, bool undo);
