// Copies adjacent lines into the lanes of tiles, and back.
#pragma once
#include "cpu/simd/vector.h"

INLINE void move_reals(char *row, Vector *part, Vector gain, bool loading) {
    Vector x = (loading ? *(LooseVector *)row : *part) * gain;
    if (loading)
        *part = SHUFFLE(x, x, LINE_IN);
    else
        *(LooseVector *)row = SHUFFLE(x, x, LANE_OF);
}

INLINE void move_slot(char *row, ptrdiff_t distance, Slot *slot, Slot gain, Content content, bool loading) {
    if (content == COMPLEX_POINTS) {
        Slot x = loading ? load_points(row) : load_slot(slot);
        x = (Slot){x.re * gain.re, x.im * gain.im};
        if (loading)
            store_slot(slot, x);
        else
            store_points(row, x);
        return;
    }
    move_reals(row, &slot->re, gain.re, loading);
    if (content == PAIRED_REALS)
        move_reals(row + distance, &slot->im, gain.im, loading);
    else if (loading)
        slot->im = (Vector){0};
}

// Less than a vector of lines is padded to one.
static void move_narrow_slot(char *row, ptrdiff_t distance, size_t bytes, Slot *slot, Slot gain,
                             Content content, bool loading) {
    Vector padded[2] = {0};
    int rows = content == PAIRED_REALS ? 2 : 1;
    for (int i = 0; loading && i < rows; i++)
        memcpy((char *)padded + i * sizeof(Vector), row + i * distance, bytes);
    move_slot((char *)padded, sizeof(Vector), slot, gain, content, loading);
    for (int i = 0; !loading && i < rows; i++)
        memcpy(row + i * distance, (char *)padded + i * sizeof(Vector), bytes);
}

INLINE void move_columns(RowSet rows, char *row, char *tiles, int64_t lines, Slot gain, Content content,
                         bool loading, Ahead *ahead) {
    size_t element = content == COMPLEX_POINTS ? sizeof(Pair) : sizeof(Real);
    for (int64_t point = 0; point < rows.points; point++) {
        char *slot = tiles + rows.places[point];
        if (lines < LANES)
            move_narrow_slot(row, rows.distance, lines * element, (Slot *)slot, gain, content, loading);
        else
            for (int64_t next = 0; next < lines; next += LANES, slot += rows.tile_bytes)
                move_slot(row + clamped(next, lines) * element, rows.distance, (Slot *)slot, gain, content,
                          loading);
        row += content == PAIRED_REALS ? 2 * rows.distance : rows.distance;
        fetch_ahead(ahead, (int)(lines / LANES));
    }
}

INLINE void move_any_columns(const RowSet *rows, char *data, char *tiles, int64_t lines, Gain gain,
                             bool loading, Ahead *ahead) {
    if (rows->content == COMPLEX_POINTS)
        move_columns(*rows, data, tiles, lines, broadcast_gain(gain), COMPLEX_POINTS, loading, ahead);
    else if (rows->content == PAIRED_REALS)
        move_columns(*rows, data, tiles, lines, broadcast_gain(gain), PAIRED_REALS, loading, ahead);
    else
        move_columns(*rows, data, tiles, lines, broadcast_gain(gain), SINGLE_REALS, loading, ahead);
}

static void load_columns(const RowSet *rows, const char *in, char *tiles, int64_t lines, Gain gain,
                         Ahead *ahead) {
    move_any_columns(rows, (char *)in, tiles, lines, gain, true, ahead);
}

static void store_columns(const RowSet *rows, const char *tiles, char *out, int64_t lines, Gain gain,
                          Ahead *ahead) {
    move_any_columns(rows, out, (char *)tiles, lines, gain, false, ahead);
}
