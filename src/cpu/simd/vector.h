// Vectors of REAL_BYTES numbers, VECTOR_BYTES long, and the shuffles that FFTs need of them.
#pragma once
#include "cpu/kernels.h"

#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

#if REAL_BYTES == 4
typedef float Real;
typedef int32_t Index;
#else
typedef double Real;
typedef int64_t Index;
#endif

#if defined __x86_64__ && !defined __AVX512F__
#define REGISTERS 16
#else
#define REGISTERS 32
#endif

#define LANES (VECTOR_BYTES / REAL_BYTES)
#define POINTS (LANES / 2)      // in a vector, if they are interleaved
#define BLOCK (16 / REAL_BYTES) // shuffles are cheapest within 128 bits
#define BLOCKS (LANES / BLOCK)

typedef Real Vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef Real LooseVector __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(REAL_BYTES)));
typedef Index Indices __attribute__((vector_size(VECTOR_BYTES)));

typedef struct __attribute__((may_alias)) {
    Vector re, im;
} Slot;

typedef struct __attribute__((may_alias)) {
    Real re, im;
} Pair;

#define EACH_2(f, i) f(i), f((i) + 1)
#define EACH_4(f, i) EACH_2(f, i), EACH_2(f, (i) + 2)
#define EACH_8(f, i) EACH_4(f, i), EACH_4(f, (i) + 4)
#if LANES == 2
#define EACH_LANE(f) EACH_2(f, 0)
#elif LANES == 4
#define EACH_LANE(f) EACH_4(f, 0)
#elif LANES == 8
#define EACH_LANE(f) EACH_8(f, 0)
#else
#define EACH_LANE(f) EACH_8(f, 0), EACH_8(f, 8)
#endif

// Lane i of the result is lane pick(i) of a and b laid end to end.
#ifdef __clang__
#define SHUFFLE(a, b, pick) __builtin_shufflevector(a, b, EACH_LANE(pick))
#else
#define SHUFFLE(a, b, pick) __builtin_shuffle(a, b, (Indices){EACH_LANE(pick)})
#endif

#define BLOCK_START(i) ((i) / BLOCK * BLOCK)
#define EVENS(i) (BLOCK_START(i) + 2 * (i) % BLOCK + (i) % BLOCK / (BLOCK / 2) * LANES)
#define ODDS(i) (EVENS(i) + 1)
#define ZIP_LOW(i) (BLOCK_START(i) + (i) % BLOCK / 2 + (i) % 2 * LANES)
#define ZIP_HIGH(i) (ZIP_LOW(i) + BLOCK / 2)
#define FIRST_POINTS(i) (BLOCK_START(i) + (i) % 2 + (i) % BLOCK / 2 * LANES)
#define SECOND_POINTS(i) (FIRST_POINTS(i) + 2)
#define EVEN_BLOCKS(i) (BLOCK_START(i) + (i))
#define ODD_BLOCKS(i) (EVEN_BLOCKS(i) + BLOCK)
#define NEIGHBOUR(i) ((i) ^ 1)
#define REVERSED(i) (LANES - 1 - (i))

// Which of a slot's adjacent lines is in a lane: the order that needs no shuffle between blocks.
#define LINE_IN(lane) (EVENS(lane) / 2)
#define LANE_OF(line)                                                                                        \
    (BLOCK_START(2 * (line) % LANES) + 2 * (line) / LANES * (BLOCK / 2) + (line) % (BLOCK / 2))

INLINE Vector broadcast(Real x) {
    return x - (Vector){0};
}

INLINE Slot broadcast_pair(const void *pairs, int64_t i) {
    const Pair *pair = (const Pair *)pairs + i;
    return (Slot){broadcast(pair->re), broadcast(pair->im)};
}

INLINE Slot broadcast_gain(Gain gain) {
    return (Slot){broadcast(gain.re), broadcast(gain.im)};
}

INLINE Vector square_root(Vector x) {
    for (int i = 0; i < LANES; i++)
        x[i] = _Generic(x[i], float : sqrtf, double : sqrt)(x[i]);
    return x;
}

// From and to a vector's worth of interleaved points.
INLINE Slot load_points(const void *from) {
    Vector a = ((const LooseVector *)from)[0];
    Vector b = ((const LooseVector *)from)[1];
    return (Slot){SHUFFLE(a, b, EVENS), SHUFFLE(a, b, ODDS)};
}

// The upper half goes so many bytes after the lower.
INLINE void store_halves(void *to, ptrdiff_t upper, Slot x) {
    *(LooseVector *)to = SHUFFLE(x.re, x.im, ZIP_LOW);
    *(LooseVector *)((char *)to + upper) = SHUFFLE(x.re, x.im, ZIP_HIGH);
}

INLINE void store_points(void *to, Slot x) {
    store_halves(to, VECTOR_BYTES, x);
}

INLINE Slot load_slot(const void *from) {
    return (Slot){((const Vector *)from)[0], ((const Vector *)from)[1]};
}

INLINE void store_slot(void *to, Slot x) {
    ((Vector *)to)[0] = x.re;
    ((Vector *)to)[1] = x.im;
}

// Hides how a pointer was made, or the compiler steps a copy of it for every leg of a butterfly.
INLINE char *opaque(const void *pointer) {
    __asm__("" : "+r"(pointer));
    return (char *)pointer;
}

INLINE void transpose_within_blocks(Vector *v) {
    UNROLLED for (int round = 1; round < BLOCK; round *= 2) {
        Vector zipped[BLOCK];
        UNROLLED for (int i = 0; i < BLOCK / 2; i++) {
            zipped[2 * i] = SHUFFLE(v[i], v[i + BLOCK / 2], ZIP_LOW);
            zipped[2 * i + 1] = SHUFFLE(v[i], v[i + BLOCK / 2], ZIP_HIGH);
        }
        UNROLLED for (int i = 0; i < BLOCK; i++) v[i] = zipped[i];
    }
}

// Of the vectors v[0], v[step], v[2 * step] and so on.
INLINE void transpose_blocks(Vector *v, int step) {
    UNROLLED for (int round = 1; round < BLOCKS; round *= 2) {
        Vector dealt[BLOCKS];
        UNROLLED for (int i = 0; i < BLOCKS / 2; i++) {
            dealt[i] = SHUFFLE(v[2 * i * step], v[(2 * i + 1) * step], EVEN_BLOCKS);
            dealt[i + BLOCKS / 2] = SHUFFLE(v[2 * i * step], v[(2 * i + 1) * step], ODD_BLOCKS);
        }
        UNROLLED for (int i = 0; i < BLOCKS; i++) v[i * step] = dealt[i];
    }
}

INLINE void transpose(Vector v[LANES]) {
    UNROLLED for (int i = 0; i < LANES; i += BLOCK) transpose_within_blocks(v + i);
    UNROLLED for (int i = 0; i < BLOCK; i++) transpose_blocks(v + i, BLOCK);
}

// A square of interleaved points.
INLINE void transpose_points(Vector v[POINTS]) {
    UNROLLED for (int i = 0; BLOCK > 2 && i < POINTS; i += 2) {
        Vector firsts = SHUFFLE(v[i], v[i + 1], FIRST_POINTS);
        v[i + 1] = SHUFFLE(v[i], v[i + 1], SECOND_POINTS);
        v[i] = firsts;
    }
    UNROLLED for (int i = 0; i < BLOCK / 2; i++) transpose_blocks(v + i, BLOCK / 2);
}

// Where a vector of the `count` items starts. The last overlaps its neighbour rather than overrun.
INLINE int64_t clamped(int64_t first, int64_t count) {
    return first < count - LANES ? first : count - LANES;
}

// The same for interleaved points.
INLINE int64_t clamped_points(int64_t first, int64_t count) {
    return first < count - POINTS ? first : count - POINTS;
}
