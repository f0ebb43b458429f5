// The butterfly of an odd prime too large to print, as loops over its definition.
#pragma once
#include "printed_steps.h"

enum { OUTPUTS_AT_ONCE = 2 }; // gives eight sums, enough to keep the multipliers busy

typedef struct {
    Slot first, sum[MAX_PRIME / 2], difference[MAX_PRIME / 2];
} Folded;

INLINE void add_scaled(Slot *total, Slot x, Vector factor) {
    total->re += x.re * factor;
    total->im += x.im * factor;
}

INLINE void prime_outputs(const Folded *x, int p, int k, const Pair *roots, char *to, ptrdiff_t leg) {
    Slot even[OUTPUTS_AT_ONCE];
    Slot odd[OUTPUTS_AT_ONCE];
    int power[OUTPUTS_AT_ONCE];
    UNROLLED for (int i = 0; i < OUTPUTS_AT_ONCE; i++) {
        even[i] = x->first;
        odd[i] = (Slot){0};
        power[i] = k + i;
    }
    for (int j = 0; j < p / 2; j++) {
        UNROLLED for (int i = 0; i < OUTPUTS_AT_ONCE; i++) {
            Slot root = broadcast_pair(roots, power[i]);
            add_scaled(&even[i], x->sum[j], root.re);
            add_scaled(&odd[i], x->difference[j], root.im);
            power[i] += k + i;
            power[i] -= power[i] >= p ? p : 0;
        }
    }
    UNROLLED for (int i = 0; i < OUTPUTS_AT_ONCE; i++) {
        store_slot(to + (k + i) * leg, (Slot){even[i].re - odd[i].im, even[i].im + odd[i].re});
        store_slot(to + (p - k - i) * leg, (Slot){even[i].re + odd[i].im, even[i].im - odd[i].re});
    }
}

static void prime_butterfly(char *point, ptrdiff_t leg, int p, const Pair *twiddles, const Pair *roots) {
    Folded x;
    Slot total = x.first = load_slot(point);
    for (int j = 1; 2 * j < p; j++) {
        Slot a = load_slot(point + j * leg);
        Slot b = load_slot(point + (p - j) * leg);
        if (twiddles) {
            a = step_multiply(a, broadcast_pair(twiddles, j - 1));
            b = step_multiply(b, broadcast_pair(twiddles, p - j - 1));
        }
        x.sum[j - 1] = (Slot){a.re + b.re, a.im + b.im};
        x.difference[j - 1] = (Slot){a.re - b.re, a.im - b.im};
        add_scaled(&total, x.sum[j - 1], broadcast(1));
    }
    store_slot(point, total);
    for (int k = 1; 2 * k < p; k += OUTPUTS_AT_ONCE) // past the middle, an output is merely repeated
        prime_outputs(&x, p, k, roots, point, leg);
}

static void prime(const Sweep *sweep, const char *in, char *out, int64_t repeats, ptrdiff_t stride, Gain gain,
                  Ahead *ahead) {
    (void)ahead, (void)in, (void)stride, (void)gain;
    for (int64_t j = 0; j < sweep->count; j++) {
        const Pair *twiddles =
            sweep->twiddles ? (const Pair *)sweep->twiddles + j * (sweep->radix - 1) : NULL;
        for (int64_t i = 0; i < repeats; i++)
            prime_butterfly(out + j * sweep->in.step + i * sweep->in.repeat, sweep->in.leg, sweep->radix,
                            twiddles, sweep->roots);
    }
}
