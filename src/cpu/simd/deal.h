// Deals the elements of a few interleaved lines into a row for each, and collects them again.
#pragma once
#include "cpu/simd/vector.h"
#include "math/integer.h"

INLINE void deal_each(char *restrict to, const char *restrict from, Deal deal, int64_t lines,
                      ptrdiff_t stride, size_t element, bool collecting) {
    for (int64_t i = 0; i < deal.count; i++) {
        _Pragma("GCC unroll 4") for (int64_t line = 0; line < lines; line++) {
            ptrdiff_t in_row = line * deal.pitch + i * element;
            ptrdiff_t in_column = i * stride + line * element;
            memcpy(to + (collecting ? in_column : in_row), from + (collecting ? in_row : in_column), element);
        }
    }
}

// The last square on each side overlaps its neighbour.
INLINE void deal_squares(char *to, const char *from, Deal deal, size_t element, bool collecting) {
    int side = VECTOR_BYTES / element;
    for (int64_t next = 0; next < deal.count; next += side) {
        for (int64_t next_line = 0; next_line < deal.lines; next_line += side) {
            int64_t i = min64(next, deal.count - side);
            int64_t line = min64(next_line, deal.lines - side);
            ptrdiff_t in_row = line * deal.pitch + i * element;
            ptrdiff_t in_column = i * deal.stride + line * element;
            const char *source = opaque(from + (collecting ? in_row : in_column));
            char *target = opaque(to + (collecting ? in_column : in_row));
            Vector v[LANES];
            UNROLLED for (int k = 0; k < side; k++) {
                v[k] = *(const LooseVector *)(source + k * (collecting ? deal.pitch : deal.stride));
            }
            if (side == LANES)
                transpose(v);
            else
                transpose_points(v);
            UNROLLED for (int k = 0; k < side; k++) {
                *(LooseVector *)(target + k * (collecting ? deal.stride : deal.pitch)) = v[k];
            }
        }
    }
}

// The compiler vectorises the loops whose stride is a constant: stereo, and pixels of three or four parts.
INLINE void deal_elements(char *to, const char *from, Deal deal, size_t element, bool collecting) {
    _Static_assert(MOST_SHUFFLED_LINES == 4, "each needs a case");
    int64_t packed = deal.stride == deal.lines * (ptrdiff_t)element ? deal.lines : 0;
    if (packed == 2)
        deal_each(to, from, deal, 2, 2 * element, element, collecting);
    else if (packed == 3)
        deal_each(to, from, deal, 3, 3 * element, element, collecting);
    else if (packed == 4)
        deal_each(to, from, deal, 4, 4 * element, element, collecting);
    else if (min64(deal.lines, deal.count) * element >= VECTOR_BYTES)
        deal_squares(to, from, deal, element, collecting);
    else
        deal_each(to, from, deal, deal.lines, deal.stride, element, collecting);
}

static void deal_lines(const Deal *deal, const char *columns, char *rows) {
    if (deal->is_real)
        deal_elements(rows, columns, *deal, sizeof(Real), false);
    else
        deal_elements(rows, columns, *deal, sizeof(Pair), false);
}

static void collect_lines(const Deal *deal, const char *rows, char *columns) {
    if (deal->is_real)
        deal_elements(columns, rows, *deal, sizeof(Real), true);
    else
        deal_elements(columns, rows, *deal, sizeof(Pair), true);
}
