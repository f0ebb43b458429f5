// Transposes contiguous lines into the lanes of a tile, and back.
#pragma once
#include "printed_steps.h"

// With too few lines the spare lanes repeat the last, so every lane can be loaded and stored.
INLINE void find_rows(ptrdiff_t row[LANES], ptrdiff_t distance, int64_t lines) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        row[lane] = (LINE_IN(lane) < lines ? LINE_IN(lane) : lines - 1) * distance;
    }
}

// Reads the numbers from `first` on of each line, into a vector for each number.
INLINE void read_square(Vector v[LANES], const char *in, const ptrdiff_t *row, int64_t first) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        v[lane] = *(const LooseVector *)(in + first * sizeof(Real) + row[lane]);
    }
    transpose(v);
}

INLINE void write_square(Vector v[LANES], char *out, const ptrdiff_t *row, int64_t first) {
    transpose(v);
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        *(LooseVector *)(out + first * sizeof(Real) + row[lane]) = v[lane];
    }
}

// Lines shorter than a vector go number by number.
static void move_short_rows(const RowSet *rows, char *lines, const ptrdiff_t *row, char *tile, Gain gain,
                            int parts, bool loading) {
    for (int64_t point = 0; point < rows->points; point++) {
        Slot *slot = (Slot *)(tile + rows->places[point]);
        for (int lane = 0; lane < LANES; lane++) {
            Real *number = (Real *)(lines + row[lane]) + point * parts;
            if (loading) {
                slot->re[lane] = number[0] * (Real)gain.re;
                slot->im[lane] = parts == 2 ? number[1] * (Real)gain.im : 0;
            } else {
                number[parts - 1] = slot->im[lane] * (Real)gain.im;
                number[0] = slot->re[lane];
            }
        }
    }
}

// A point has `parts` numbers.
INLINE void load_rows(const RowSet *rows, const char *in, char *tile, int64_t lines, Gain gain, int parts) {
    ptrdiff_t row[LANES];
    find_rows(row, rows->distance, lines);
    Slot factor = {broadcast(gain.re), broadcast(gain.im)};
    int64_t count = rows->points * parts;
    if (count < LANES) {
        move_short_rows(rows, (char *)in, row, tile, gain, parts, true);
        return;
    }
    for (int64_t next = 0; next < count; next += LANES) {
        int64_t first = clamped(next, count);
        const int32_t *places = rows->places + (uint64_t)first / parts;
        Vector v[LANES];
        read_square(v, in, row, first);
        UNROLLED for (int i = 0; i < LANES; i += parts) {
            Slot x = {v[i] * factor.re, {0}};
            if (parts == 2)
                x.im = v[i + 1] * factor.im;
            store_slot(tile + places[i / parts], x);
        }
    }
}

INLINE void store_rows(const RowSet *rows, const char *tile, char *out, int64_t lines, Gain gain, int parts,
                       bool twisted, const Pair *factors) {
    ptrdiff_t row[LANES];
    find_rows(row, rows->distance, lines);
    Vector sign = broadcast(gain.im);
    int64_t count = rows->points * parts;
    if (count < LANES) {
        move_short_rows(rows, out, row, (char *)tile, gain, parts, false);
        return;
    }
    for (int64_t next = 0; next < count; next += LANES) {
        int64_t first = clamped(next, count);
        Vector v[LANES];
        UNROLLED for (int i = 0; i < LANES; i += parts) {
            int64_t point = (uint64_t)first / parts + i / parts;
            Slot x = load_slot(tile + rows->places[point]);
            if (twisted) {
                x = step_multiply(x, load_slot((const Slot *)rows->twists + point));
                x = step_multiply(x, broadcast_pair(factors, point));
            }
            v[i] = x.re;
            if (parts == 2)
                v[i + 1] = x.im * sign;
        }
        write_square(v, out, row, first);
    }
}

static void load_complex_rows(const RowSet *rows, const char *in, char *tile, int64_t lines, Gain gain) {
    load_rows(rows, in, tile, lines, gain, 2);
}

static void store_complex_rows(const RowSet *rows, const char *tile, char *out, int64_t lines, Gain gain) {
    store_rows(rows, tile, out, lines, gain, 2, false, NULL);
}

static void load_real_rows(const RowSet *rows, const char *in, char *tile, int64_t lines, Gain gain) {
    load_rows(rows, in, tile, lines, gain, 1);
}

static void store_real_rows(const RowSet *rows, const char *tile, char *out, int64_t lines, Gain gain) {
    store_rows(rows, tile, out, lines, gain, 1, false, NULL);
}

static void store_twisted(const RowSet *rows, const char *tile, char *out, const void *factors, Gain gain) {
    store_rows(rows, tile, out, LANES, gain, 2, true, factors);
}
