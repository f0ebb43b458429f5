// The loops around a printed butterfly.
#pragma once
#include "cpu/simd/vector.h"

// The large butterflies take most of the build's time, and gain little with 128 bits.
#define BUILDS(radix) ((radix) <= 16 || VECTOR_BYTES > 16)
// A turn needs a vector of outputs. Beyond eight vectors of them it only spills.
#define TURNS(radix) (BUILDS(radix) && (radix) >= LANES && (radix) <= 8 * LANES)

// A body does repeat i of butterfly j, whose first leg is at `from`. Slot 64 is the printer's gain.
#define UNUSED __attribute__((unused))
#define BODY_PARAMETERS                                                                                      \
    Sweep s, const char *from, char *out UNUSED, int64_t j UNUSED, int64_t i UNUSED, Slot x64 UNUSED
typedef void Body(BODY_PARAMETERS);

typedef struct {
    int radix;
    bool from_columns, to_columns;
} Traits;

INLINE void sweep_each(Body *body, Traits traits, Sweep s, const char *in, char *out, int64_t repeats,
                       Slot gain, Ahead *ahead) {
    int64_t j = 0;
    do {
        int64_t i = 0;
        do {
            const char *from = opaque(in + j * s.in.step + i * s.in.repeat);
            body(s, from, out, j, i, gain);
            fetch_ahead(ahead, traits.radix);
        } while (++i < repeats);
    } while (++j < s.count);
}

// A turn has a butterfly for each vector of its `columns`.
INLINE void turn_each(Body *body, Traits traits, Sweep s, const char *in, char *out, int64_t columns,
                      Slot gain, Ahead *ahead) {
    int64_t j = 0;
    do {
        int64_t column = clamped(j * LANES, columns);
        body(s, opaque(in + column * sizeof(Pair)), out, j, column, gain);
        fetch_ahead(ahead, traits.radix);
    } while (++j < s.count);
}

INLINE Sweep in_bytes(Sweep s, Traits traits, ptrdiff_t stride) {
    if (traits.from_columns) {
        s.in = (Walk){s.in.leg * stride, stride, sizeof(Slot)};
        s.out.leg = sizeof(Slot);
    }
    if (traits.to_columns)
        s.out = (Walk){s.out.leg * stride, stride, sizeof(Slot)};
    return s;
}

#define CODELET(name, each, ...)                                                                             \
    static void name(const Sweep *sweep, const char *in, char *out, int64_t repeats, ptrdiff_t stride,       \
                     Gain gain, Ahead *ahead) {                                                              \
        Traits traits = {__VA_ARGS__};                                                                       \
        each(name##_body, traits, in_bytes(*sweep, traits, stride), in, out, repeats, broadcast_gain(gain),  \
             ahead);                                                                                         \
    }
