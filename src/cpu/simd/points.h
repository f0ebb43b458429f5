// Loops over interleaved points.
#pragma once
#include "printed_steps.h"

INLINE void multiply_vector(Pair *out, const Pair *a, const Pair *b, Vector sign) {
    Slot factor = load_points(b);
    store_points(out, step_multiply(load_points(a), (Slot){factor.re, factor.im * sign}));
}

static void multiply(char *out, const char *a, const char *b, int64_t count, bool conjugate_b) {
    Real sign = conjugate_b ? -1 : 1;
    Pair *product = (Pair *)out;
    const Pair *x = (const Pair *)a;
    const Pair *y = (const Pair *)b;
    Pair last[LANES];
    if (count < LANES) {
        Pair padded[LANES] = {0};
        memcpy(last, padded, sizeof last);
        multiply_vector(last, memcpy(last, x, count * sizeof *x), memcpy(padded, y, count * sizeof *y),
                        broadcast(sign));
        memcpy(product, last, count * sizeof *last);
        return;
    }
    // The last vector overlaps its neighbour, so it is read before that is written.
    multiply_vector(last, x + count - LANES, y + count - LANES, broadcast(sign));
    for (int64_t i = 0; i < count - LANES; i += LANES)
        multiply_vector(product + i, x + i, y + i, broadcast(sign));
    memcpy(product + count - LANES, last, sizeof last);
}

static void rotate_rows(char *points, int64_t rows, int64_t width, const char *factors, bool conjugate,
                        Ahead *ahead) {
    for (int64_t row = 0; row < rows; row++) {
        Slot factor = broadcast_pair(factors, row);
        factor.im *= broadcast(conjugate ? -1 : 1);
        for (int64_t i = 0; i < width; i += LANES, points += sizeof(Slot))
            store_points(points, step_multiply(load_points(points), factor));
        fetch_ahead(ahead, width / LANES);
    }
}

// Points of eight bytes are put together in a vector, since stores are scarcer than loads.
static void gather(char *out, const char *in, const int32_t *indices, int64_t count) {
    typedef double Eight __attribute__((may_alias, aligned(REAL_BYTES)));
    typedef double Eights __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(REAL_BYTES)));
    int64_t i = 0;
    for (; sizeof(Pair) == sizeof(Eight) && i + POINTS <= count; i += POINTS) {
        Eights x = {0};
        UNROLLED for (int k = 0; k < POINTS; k++) x[k] = ((const Eight *)in)[indices[i + k]];
        *(Eights *)((Pair *)out + i) = x;
    }
    _Pragma("GCC unroll 4") for (; i < count; i++) {
        memcpy(out + i * sizeof(Pair), in + indices[i] * sizeof(Pair), sizeof(Pair));
    }
}

static void accumulate(char *sum, const char *point, double factor) {
    Pair *total = (Pair *)sum;
    total->re += ((const Pair *)point)->re * (Real)factor;
    total->im += ((const Pair *)point)->im * (Real)factor;
}

#ifdef __AVX__
#define STREAM_VECTOR "vmovntps"
#else
#define STREAM_VECTOR "movntps"
#endif

static void stream(char *out, const char *in, size_t bytes, bool is_last) {
#ifdef __x86_64__
    for (; bytes > 0 && (uintptr_t)out % VECTOR_BYTES;
         bytes -= sizeof(Real), in += sizeof(Real), out += sizeof(Real))
        __asm__("movnti %1, %0" : "=m"(*(Index *)out) : "r"(*(const Index *)in));
    for (; bytes >= VECTOR_BYTES; bytes -= VECTOR_BYTES, in += VECTOR_BYTES, out += VECTOR_BYTES)
        __asm__(STREAM_VECTOR " %1, %0" : "=m"(*(Vector *)out) : "x"((Vector) * (const LooseVector *)in));
    for (; bytes > 0; bytes -= sizeof(Real), in += sizeof(Real), out += sizeof(Real))
        __asm__("movnti %1, %0" : "=m"(*(Index *)out) : "r"(*(const Index *)in));
    if (is_last)
        __asm__ volatile("sfence" ::: "memory");
#else
    (void)is_last;
    memcpy(out, in, bytes);
#endif
}

static void make_slots(char *points, int64_t slots) {
    for (int64_t i = 0; i < slots; i++)
        store_slot((Slot *)points + i, load_points((Slot *)points + i));
}
