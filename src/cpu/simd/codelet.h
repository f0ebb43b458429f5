// The loops around a printed butterfly.
#pragma once
#include "printed_steps.h"

// The large butterflies take most of the build's time, and gain little with 128 bits.
#define BUILDS(radix) ((radix) <= 16 || VECTOR_BYTES > 16)
// A turn needs a vector of outputs. Beyond eight vectors of them it only spills.
#define TURNS(radix) (BUILDS(radix) && (radix) >= LANES && (radix) <= 8 * LANES)

// What the printer prints. It knows the gain as slot 64.
#define BODY_PARAMETERS                                                                                      \
    const char *from, ptrdiff_t from_leg __attribute__((unused)), char *to,                                  \
        ptrdiff_t to_leg __attribute__((unused)), const char *twiddles __attribute__((unused)),              \
        Slot x64 __attribute__((unused))
typedef void Body(BODY_PARAMETERS);

typedef struct {
    Body *body;
    CodeletKind kind;
    int radix;
    const Sweep *sweep;
    const char *in;
    char *out;
    int64_t repeats;
    ptrdiff_t stride;
    Slot gain;
    Ahead *ahead;
} Work;

// Repeats go innermost, so that each row of columns is read in order.
INLINE void run_entering(Work w) {
    Sweep s = *w.sweep;
    for (int64_t j = 0; j < s.count; j++) {
        const char *from = w.in + j * w.stride;
        char *to = w.out + s.places[j];
        for (int64_t i = w.repeats; i > 0; i--, from += sizeof(Slot), to += s.out.repeat) {
            w.body(opaque(from), s.in.leg * w.stride, opaque(to), sizeof(Slot), NULL, w.gain);
            fetch_ahead(w.ahead, w.radix);
        }
    }
}

// A turn's butterfly takes vectors of interleaved points as if they were real numbers. Its bin k, c + i s,
// gives the points' bins k and radix - k as c + i s and c - i s, where c and s are now complex. The gain
// has factors for the parts of c, and for those of s once they are swapped.
INLINE void store_bins(char *to, int k, int radix, Slot gain, Slot bin) {
    Vector *bins = (Vector *)to;
    bins[k] = bin.re * gain.re;
    if (2 * k % radix == 0)
        return;
    Vector s = SHUFFLE(bin.im, bin.im, NEIGHBOUR);
    bins[radix - k] = bins[k] - s * gain.im;
    bins[k] += s * gain.im;
}

// Transposing also parts real from imaginary. The bins become the lanes, and the columns the points, of
// as many tiles as they fill.
INLINE void store_turned(Work w, const Sweep *s, char *tiles, int64_t column, const Vector *bins) {
    const Slot *twiddles = (const Slot *)s->twiddles + column;
    const int32_t *places = (const int32_t *)opaque(s->places + column);
    UNROLLED for (int first = 0; first < w.radix;
                  first += LANES, tiles += s->out.repeat, twiddles += s->count) {
        Vector v[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) v[lane] =
            bins[clamped(first, w.radix) + LINE_IN(lane)];
        transpose(v);
        UNROLLED for (int i = 0; i < LANES / 2; i++) {
            store_slot(tiles + places[i],
                       step_multiply((Slot){v[2 * i], v[2 * i + 1]}, load_slot(twiddles + i)));
        }
    }
    fetch_ahead(w.ahead, w.radix / 2);
}

// Each of the `repeats` rows has a butterfly for each half vector of its `count` columns. Where there are
// registers enough, the bins are transposed a round later, so that no shuffle waits for them.
INLINE void run_turning(Work w) {
    Sweep s = *w.sweep;
    Slot gain = {SHUFFLE(w.gain.re, w.gain.im, ZIP_LOW), SHUFFLE(-w.gain.im, w.gain.re, ZIP_LOW)};
    bool waits = 2 * w.radix <= REGISTERS;
    ptrdiff_t leg = s.count * sizeof(Pair);
    int64_t last = s.count - LANES / 2;
    Vector bins[MAX_RADIX];
    if (waits)
        w.body(w.in, leg, (char *)bins, 0, NULL, gain);
    for (int64_t column = 0;;) {
        char *tiles = w.out;
        int64_t done = column;
        Vector next[MAX_RADIX];
        if (!waits)
            w.body(opaque(w.in + column * sizeof(Pair)), leg, (char *)bins, 0, NULL, gain);
        column = column + LANES / 2 < last ? column + LANES / 2 : last;
        if (done == last) {
            column = 0;
            w.in += w.stride;
            w.out += s.out.repeat;
            w.repeats--;
        }
        if (waits && w.repeats)
            w.body(opaque(w.in + column * sizeof(Pair)), leg, (char *)next, 0, NULL, gain);
        store_turned(w, &s, tiles, done, bins);
        if (!w.repeats)
            return;
        if (waits)
            UNROLLED for (int k = 0; k < w.radix; k++) bins[k] = next[k];
    }
}

typedef struct {
    int64_t count;
    ptrdiff_t from, to, twiddles;
} Nest;

// In place, or leaving. Repeats go innermost unless they are too few to pay for the loop.
INLINE void run_from_tile(Work w) {
    Sweep s = *w.sweep;
    bool leaves = w.kind == CODELET_LEAVE || w.kind == CODELET_TWIDDLED_LEAVE;
    bool twiddled = w.kind == CODELET_TWIDDLED || w.kind == CODELET_TWIDDLED_LEAVE;
    ptrdiff_t leg = twiddled ? s.in.leg : (ptrdiff_t)sizeof(Slot);
    Nest butterflies = {s.count, s.in.step, w.stride, twiddled ? (w.radix - 1) * sizeof(Pair) : 0};
    Nest repeats = {w.repeats, s.in.repeat, s.out.repeat, 0};
    bool are_few = w.repeats <= (leaves ? 1 : s.count);
    Nest outer = are_few ? repeats : butterflies;
    Nest inner = are_few ? butterflies : repeats;
    for (int64_t j = 0; j < outer.count; j++) {
        const char *from = w.in + j * outer.from;
        char *to = w.out + j * outer.to;
        const char *twiddles = twiddled ? (const char *)s.twiddles + j * outer.twiddles : NULL;
        int64_t i = inner.count;
        do {
            w.body(opaque(from), leg, opaque(leaves ? to : opaque(from)), leaves ? s.out.leg * w.stride : leg,
                   twiddles, w.gain);
            fetch_ahead(w.ahead, w.radix);
            from += inner.from;
            to += inner.to;
            twiddles = twiddled ? twiddles + inner.twiddles : NULL;
        } while (--i > 0);
    }
}

#define CODELET(name, loop, kind, radix)                                                                     \
    static void name(const Sweep *sweep, const char *in, char *out, int64_t repeats, ptrdiff_t stride,       \
                     Gain gain, Ahead *ahead) {                                                              \
        loop(                                                                                                \
            (Work){name##_body, kind, radix, sweep, in, out, repeats, stride, broadcast_gain(gain), ahead}); \
    }
