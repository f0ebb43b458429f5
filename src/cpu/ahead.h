// Prefetching in the shadow of arithmetic. A core can wait for only so many cache lines at once, so
// the loops ask for a few after each butterfly, and memory is never idle while they work.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64, PIECE_BYTES = 4 * CACHE_LINE, PIECE_PRICE = 1 << 12 };

// The memory that is needed next: `rows` runs of `bytes`, each `stride` after the last.
typedef struct {
    const char *row;
    int64_t rows;
    ptrdiff_t bytes, stride;
    ptrdiff_t twin;  // if not zero, there is the same again this much further on,
    ptrdiff_t drift; // and this much more with each row
    ptrdiff_t done;  // of the row
    int64_t wage;    // that each slot of work earns towards the price of a piece
    int64_t earned, spent;
} Ahead;

// Spreads the prefetches over so many slots of work.
static inline Ahead *pace(Ahead *ahead, double slots) {
    int64_t pieces = ahead->rows * ((ahead->bytes + PIECE_BYTES - 1) / PIECE_BYTES);
    ahead->wage = (int64_t)((double)pieces * PIECE_PRICE / slots) + 1;
    return ahead;
}

// For work that repeats, where a guess that is a little slow would lose most of the gain. Starts on `next`,
// paced by the slots that the last round counted. The first round, from a zeroed `ahead`, asks at once.
static inline Ahead *renew(Ahead *ahead, const Ahead *next) {
    static const double BUSY_SHARE = 0.9; // the rest is time for the last lines to arrive
    double slots = ahead->earned ? (double)ahead->earned / (double)ahead->wage : 1;
    *ahead = *next;
    return pace(ahead, BUSY_SHARE * slots);
}

static inline __attribute__((always_inline)) void fetch_ahead(Ahead *ahead, int slots) {
    if (__builtin_expect(!ahead, true))
        return;
    ahead->earned += slots * ahead->wage;
    for (; ahead->spent < ahead->earned && ahead->rows > 0; ahead->spent += PIECE_PRICE) {
        const char *piece = ahead->row + ahead->done;
        _Pragma("GCC unroll 4") for (int i = 0; i < PIECE_BYTES; i += CACHE_LINE)
            __builtin_prefetch(piece + i, 0, 2);
        if (ahead->twin)
            _Pragma("GCC unroll 4") for (int i = 0; i < PIECE_BYTES; i += CACHE_LINE)
                __builtin_prefetch(piece + ahead->twin + i, 0, 2);
        ahead->done += PIECE_BYTES;
        if (ahead->done >= ahead->bytes) {
            ahead->done = 0;
            ahead->row += ahead->stride;
            ahead->twin += ahead->drift;
            ahead->rows--;
        }
    }
}
