// The spectrum of an odd number of reals, whose upper half mirrors the lower.
#pragma once
#include "printed_steps.h"

static void mirror_tile(char *tile, const int32_t *places, int64_t n) {
    ((Slot *)(tile + places[0]))->im = (Vector){0};
    for (int64_t k = 1; 2 * k < n; k++)
        store_slot(tile + places[n - k], step_conjugate(load_slot(tile + places[k]), (Slot){0}));
}

#define MIRRORED_POINTS(i) (REVERSED(i) ^ 1)

// Needs radix / 2 >= POINTS.
static void unfold_bins(const char *rows, ptrdiff_t pitch, int64_t count, int radix, char *out) {
    Vector conjugating = SHUFFLE(broadcast(1), broadcast(-1), ZIP_LOW);
    int half = radix / 2;
    Pair *to = (Pair *)out;
    for (int64_t row = 0; 2 * row < count; row++, to += radix) {
        const Pair *own = (const Pair *)(rows + row * pitch);
        const Pair *mirror = (const Pair *)(rows + (count - 1 - row) * pitch);
        to[0] = own[0];
        for (int next = 0; next < half; next += POINTS) {
            int64_t k = 1 + clamped_points(next, half);
            Vector x = *(const LooseVector *)(mirror + k);
            *(LooseVector *)(to + k) = *(const LooseVector *)(own + k);
            if (mirror != own)
                *(LooseVector *)(to + radix - k - (POINTS - 1)) =
                    SHUFFLE(x, x, MIRRORED_POINTS) * conjugating;
        }
    }
}

#define REVERSED_LANE_OF(i) LANE_OF(REVERSED(i))

static void spread_bins(const char *in, char *out, int64_t n) {
    const Pair *bins = (const Pair *)in;
    Real *to = (Real *)out;
    int64_t k = 1;
    to[0] = bins[0].re;
    for (; k + LANES - 1 <= n / 2; k += LANES) {
        Slot x = load_points(bins + k);
        x = (Slot){x.re - x.im, x.re + x.im};
        *(LooseVector *)(to + k) = SHUFFLE(x.re, x.re, LANE_OF);
        *(LooseVector *)(to + n - k - (LANES - 1)) = SHUFFLE(x.im, x.im, REVERSED_LANE_OF);
    }
    for (; k <= n / 2; k++) {
        to[k] = bins[k].re - bins[k].im;
        to[n - k] = bins[k].re + bins[k].im;
    }
}
