// Transposes contiguous lines into the lanes of a tile, and back.
#pragma once
#include "printed_steps.h"

// With too few lines the spare lanes repeat the last, so every lane can be loaded and stored.
INLINE void find_rows(ptrdiff_t row[LANES], ptrdiff_t distance, int64_t lines) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        row[lane] = (LINE_IN(lane) < lines ? LINE_IN(lane) : lines - 1) * distance;
    }
}

// Reads the first numbers of each line, into a vector for each number.
INLINE void read_square(Vector v[LANES], const char *in, const ptrdiff_t *row) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        v[lane] = *(const LooseVector *)(in + row[lane]);
    }
    transpose(v);
}

INLINE void write_square(Vector v[LANES], char *out, const ptrdiff_t *row) {
    transpose(v);
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        *(LooseVector *)(out + row[lane]) = v[lane];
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

// One vector of lines. A point has `parts` numbers.
INLINE void load_tile(RowSet rows, const char *in, const ptrdiff_t *row, char *tile, Slot gain, int parts,
                      Ahead *ahead) {
    int64_t count = rows.points * parts;
    for (int64_t next = 0; next < count; next += LANES) {
        uint64_t first = clamped(next, count);
        const int32_t *places = (const int32_t *)opaque(rows.places + first / parts);
        Vector v[LANES];
        read_square(v, opaque(in + first * sizeof(Real)), row);
        UNROLLED for (int i = 0; i < LANES; i += parts) {
            Slot x = {v[i] * gain.re, {0}};
            if (parts == 2)
                x.im = v[i + 1] * gain.im;
            store_slot(tile + places[i / parts], x);
        }
        fetch_ahead(ahead, LANES / parts);
    }
}

INLINE void store_tile(RowSet rows, const char *tile, char *out, const ptrdiff_t *row, Slot gain, int parts,
                       bool twisted, const Pair *factors, Ahead *ahead) {
    int64_t count = rows.points * parts;
    for (int64_t next = 0; next < count; next += LANES) {
        uint64_t first = clamped(next, count);
        const int32_t *places = (const int32_t *)opaque(rows.places + first / parts);
        Vector v[LANES];
        UNROLLED for (int i = 0; i < LANES; i += parts) {
            Slot x = load_slot(tile + places[i / parts]);
            if (twisted) {
                x = step_multiply(x, load_slot((const Slot *)rows.twists + first / 2 + i / 2));
                x = step_multiply(x, broadcast_pair(factors + first / 2, i / 2));
            }
            v[i] = x.re;
            if (parts == 2)
                v[i + 1] = x.im * gain.im;
        }
        write_square(v, opaque(out + first * sizeof(Real)), row);
        fetch_ahead(ahead, LANES / parts);
    }
}

INLINE void move_rows(const RowSet *set, char *data, char *tile, int64_t lines, Gain gain, int parts,
                      bool loading, Ahead *ahead) {
    RowSet rows = *set;
    ptrdiff_t row[LANES];
    find_rows(row, rows.distance, LANES);
    for (; lines > 0; lines -= LANES, data += LANES * rows.distance, tile += rows.tile_bytes) {
        if (lines < LANES)
            find_rows(row, rows.distance, lines);
        if (rows.points * parts < LANES)
            move_short_rows(set, data, row, tile, gain, parts, loading);
        else if (loading)
            load_tile(rows, data, row, tile, broadcast_gain(gain), parts, ahead);
        else
            store_tile(rows, tile, data, row, broadcast_gain(gain), parts, false, NULL, ahead);
    }
}

static void load_rows(const RowSet *rows, const char *in, char *tile, int64_t lines, Gain gain,
                      Ahead *ahead) {
    if (rows->content == SINGLE_REALS)
        move_rows(rows, (char *)in, tile, lines, gain, 1, true, ahead);
    else
        move_rows(rows, (char *)in, tile, lines, gain, 2, true, ahead);
}

static void store_rows(const RowSet *rows, const char *tile, char *out, int64_t lines, Gain gain,
                       Ahead *ahead) {
    if (rows->content == SINGLE_REALS)
        move_rows(rows, out, (char *)tile, lines, gain, 1, false, ahead);
    else
        move_rows(rows, out, (char *)tile, lines, gain, 2, false, ahead);
}

static void store_twisted(const RowSet *rows, const char *tile, char *out, const void *factors, Gain gain,
                          Ahead *ahead) {
    ptrdiff_t row[LANES];
    find_rows(row, rows->distance, LANES);
    store_tile(*rows, tile, out, row, broadcast_gain(gain), 2, true, factors, ahead);
}
