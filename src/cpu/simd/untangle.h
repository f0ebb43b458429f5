// An even number of reals, 2 n, is transformed as n complex points. Bins k and n - k of that DFT,
// a and b, give those of the reals as (S + t D) / 2 and conj(S - t D) / 2, where S = a + conj(b),
// D = a - conj(b) and t = -i exp(-pi i k / n). With conj(t) the same formula goes back.
// The halving is left to the caller's gain. Twiddles start at k = 1.
#pragma once
#include "printed_steps.h"

INLINE void untangle(Slot *a, Slot *b, Slot t) {
    Slot sum = {a->re + b->re, a->im - b->im};
    Slot turned = step_multiply((Slot){a->re - b->re, a->im + b->im}, t);
    *a = (Slot){sum.re + turned.re, sum.im + turned.im};
    *b = (Slot){sum.re - turned.re, turned.im - sum.im};
}

static void untangle_tile(char *tile, const int32_t *places, int64_t n, const void *twiddles, bool backward) {
    Slot *first = (Slot *)(tile + places[0]);
    Slot *last = (Slot *)(tile + places[n]);
    if (backward) { // on conjugated points
        *first = (Slot){first->re + last->re, last->re - first->re};
    } else {
        *last = (Slot){2 * (first->re - first->im), {0}};
        *first = (Slot){2 * (first->re + first->im), {0}};
    }
    for (int64_t k = 1; 2 * k <= n; k++) {
        Slot a = load_slot(tile + places[k]);
        Slot b = load_slot(tile + places[n - k]);
        untangle(&a, &b, broadcast_pair(twiddles, k - 1));
        store_slot(tile + places[k], a);
        store_slot(tile + places[n - k], b);
    }
}

INLINE Slot reversed(Slot x) {
    return (Slot){SHUFFLE(x.re, x.re, REVERSED), SHUFFLE(x.im, x.im, REVERSED)};
}

typedef struct {
    int64_t low, high;
    Slot a, b;
} Mirrored;

INLINE Mirrored untangle_from(const Pair *in, int64_t n, int64_t k, const Slot *twiddle) {
    int64_t high = n - k - (LANES - 1);
    Mirrored x = {k, high, load_points(in + k), reversed(load_points(in + high))};
    untangle(&x.a, &x.b, load_slot(twiddle));
    return x;
}

INLINE void store_mirrored(Pair *out, Mirrored x) {
    store_points(out + x.low, x.a);
    store_points(out + x.high, reversed(x.b));
}

// Needs n / 2 >= LANES. The last slot of twiddles ends at k = n / 2.
static void untangle_row(const char *in, char *out, int64_t n, const void *twiddles, bool backward) {
    const Pair *from = (const Pair *)in;
    Pair *to = (Pair *)out;
    int64_t whole = (n / 2 - 1) / LANES;
    // The middle overlaps its neighbours, so it is read before they are written.
    Mirrored middle = untangle_from(from, n, n / 2 - LANES + 1, (const Slot *)twiddles + whole);
    for (int64_t i = 0; i < whole; i++)
        store_mirrored(to, untangle_from(from, n, 1 + i * LANES, (const Slot *)twiddles + i));
    store_mirrored(to, middle);
    Pair first = from[0];
    if (backward) {
        to[0] = (Pair){first.re + from[n].re, first.re - from[n].re};
    } else {
        to[0] = (Pair){2 * (first.re + first.im), 0};
        to[n] = (Pair){2 * (first.re - first.im), 0};
    }
}
