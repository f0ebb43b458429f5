// The loops around a printed butterfly.
#pragma once
#include "printed_steps.h"

// The large butterflies take most of the build's time, and gain little with 128 bits.
#define BUILDS(radix) ((radix) <= 16 || VECTOR_BYTES > 16)
// A turn's bins must fill more than half the lanes. Beyond eight vectors of them it only spills.
#define TURNS(radix) (BUILDS(radix) && (radix) > POINTS && (radix) <= 8 * LANES)
#define TURNS_REALS(radix) (TURNS(radix) && (radix) > LANES)

// What the printer prints. It knows the gain as slot 64.
#define BODY_PARAMETERS                                                                                      \
    const char *from, ptrdiff_t from_leg __attribute__((unused)), char *to,                                  \
        ptrdiff_t to_leg __attribute__((unused)), ptrdiff_t upper __attribute__((unused)),                   \
        const char *twiddles __attribute__((unused)), Slot x64 __attribute__((unused))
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
            w.body(opaque(from), s.in.leg * w.stride, opaque(to), sizeof(Slot), 0, NULL, w.gain);
            fetch_ahead(w.ahead, w.radix);
        }
    }
}

// A butterfly for each vector of `count` real columns. Its bins become the lanes, and the columns the points,
// of as many tiles as they fill.
INLINE void run_real_turning(Work w) {
    Sweep s = *w.sweep;
    Slot bins[MAX_RADIX / 2 + 1];
    for (int64_t next = 0; next < s.count; next += LANES) {
        int64_t column = clamped(next, s.count);
        const Slot *twiddles = (const Slot *)s.twiddles + column;
        char *tile = w.out;
        w.body(opaque(w.in + column * sizeof(Real)), s.count * sizeof(Real), (char *)bins, sizeof(Slot), 0,
               NULL, w.gain);
        UNROLLED for (int first = 0; 2 * first < w.radix;
                      first += LANES, tile += s.out.repeat, twiddles += s.count) {
            Vector re[LANES];
            Vector im[LANES];
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                int k = 2 * (first + LINE_IN(lane)) < w.radix ? first + LINE_IN(lane) : 0;
                re[lane] = bins[k].re * w.gain.re;
                im[lane] = bins[k].im * w.gain.re;
            }
            transpose(re);
            transpose(im);
            UNROLLED for (int i = 0; i < LANES; i++) {
                store_slot(tile + s.places[column + i],
                           step_multiply((Slot){re[i], im[i]}, load_slot(twiddles + i)));
            }
        }
        fetch_ahead(w.ahead, w.radix / 2);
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
                   VECTOR_BYTES - s.overlap, twiddles, w.gain);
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
