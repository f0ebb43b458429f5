// The DFT of each lane of a tile: Cooley and Tukey's, in place, by decimation in time. Points enter at
// digit-reversed places and end in order. The first and last stages can do the moving themselves.
#pragma once
#include "cpu/pass.h"

enum {
    MAX_STAGES = 16,
    FEWEST_SLOTS = 64, // in a call, to hide what calls cost
    // Legs a multiple of this apart crowd into few sets of the first cache, each of so many ways.
    CROWDED_BYTES = 512,
    CACHE_WAYS = 8,
    CALL_COST = 15,            // cycles
    PADDING_COST = 16,         // cycles to copy a row of less than a vector in and out
    MAX_TILE_POINTS = 1 << 17, // beyond this a tile is far outside the cache
};

typedef struct {
    Codelet *codelet;
    Sweep sweep;
    int64_t repeats;
} Stage;

typedef struct Lanes {
    const Kernels *kernels;
    int64_t length;
    bool enters, leaves; // whether the first stage reads columns, and the last writes them
    int count;
    Stage stages[MAX_STAGES];
    // The last stage has a leg in each of its radix's parts of the tile.
    ptrdiff_t part_bytes;
    int rounds; // over the inner stages: one, or one for each part
    size_t tile_bytes, table_bytes;
    // Offsets in the tile of each point and of one spare slot, before and after the transform.
    const int32_t *before, *after;
    double cost; // cycles for a tile
} Lanes;

// False if the length has too large a prime factor or is too long.
bool plan_lanes(Lanes *lanes, const Kernels *kernels, int64_t length, bool enters, bool leaves);
skfft_status fill_lanes(Lanes *lanes, char *table);
// Cycles for each slot that passes through a butterfly, or through a transposition.
double radix_cost(const Kernels *kernels, int radix, bool twiddled);
double transpose_cost(const Kernels *kernels);
// Cycles for a whole butterfly on vectors of interleaved points, and with the turning of its bins.
double interleaved_cost(const Kernels *kernels, int radix);
double turning_cost(const Kernels *kernels, int radix, int squares);
// More for each slot, where a pass works on this much memory at once.
double spill_cost(size_t bytes);
// How many vectors of so many columns to take at a time (columns.c).
int64_t strip_width(const Planner *planner, const Lanes *lanes, int64_t lines, ptrdiff_t stride);
// Prepares to prefetch the strip after the one at `in`, if it is cold and `left` lines reach it.
Ahead *next_strip(Ahead *next, const Lanes *lanes, const char *in, ptrdiff_t stride, int64_t width,
                  int64_t left, bool is_cold);

// The lines in the next strip. The last takes what would be left over, if that is less than a vector.
static inline int64_t strip_lines(const Lanes *lanes, int64_t width, int64_t left) {
    return left < (width + 1) * lanes->kernels->lanes ? left : width * lanes->kernels->lanes;
}

// Both move `width` vectors of columns, each with its own tile.
static inline void lanes_enter(const Lanes *lanes, const char *in, ptrdiff_t stride, char *tiles,
                               int64_t width, Gain gain, Ahead *ahead) {
    lanes->stages[0].codelet(&lanes->stages[0].sweep, in, tiles, width, stride, gain, ahead);
}

static inline void lanes_leave(const Lanes *lanes, const char *tiles, char *out, ptrdiff_t stride,
                               int64_t width, Gain gain, Ahead *ahead) {
    const Stage *last = &lanes->stages[lanes->count - 1];
    last->codelet(&last->sweep, tiles, out, width, stride, gain, ahead);
}

// All the stages that neither enter nor leave.
static inline void lanes_transform(const Lanes *lanes, char *tiles, int64_t width, Ahead *ahead) {
    const Stage *first = lanes->stages + lanes->enters;
    const Stage *last = lanes->stages + lanes->count - 1;
    for (int64_t i = 0; i < width && first < last; i++) {
        char *part = tiles + i * lanes->tile_bytes;
        for (int round = 0; round < lanes->rounds; round++, part += lanes->part_bytes)
            for (const Stage *stage = first; stage < last; stage++)
                stage->codelet(&stage->sweep, part, part, stage->repeats, 0, (Gain){0}, ahead);
    }
    if (!lanes->leaves && first <= last)
        last->codelet(&last->sweep, tiles, tiles, width, 0, (Gain){0}, ahead);
}

// The powers of exp(-2 pi i / (4 n)) that untangle n points. See simd/untangle.h.
static inline Progression untangling_powers(int64_t n) {
    return (Progression){n / 2, n + 2, 2};
}
