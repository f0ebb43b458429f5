// The loops around a butterfly on vectors of interleaved points, which needs half the registers of one on
// slots. It takes them as if they were real numbers, and its bin k, c + i s, gives the points' bins k and
// radix - k as c + i s and c - i s, where c and s are now complex.
#pragma once
#include "cpu/simd/codelet.h"

#define FILLS_SQUARE(radix) (BUILDS(radix) && (radix) >= POINTS)
#define TURNS_SQUARES(radix) (FILLS_SQUARE(radix) && POINTS > 1)

// The gain has factors for the parts of c, and for those of s once they are swapped.
INLINE void store_bins(char *to, ptrdiff_t leg, int k, int radix, Slot gain, Slot bin) {
    Vector c = bin.re * gain.re;
    if (2 * k % radix == 0) {
        *(LooseVector *)(to + k * leg) = c;
        return;
    }
    Vector s = SHUFFLE(bin.im, bin.im, NEIGHBOUR);
    *(LooseVector *)(to + k * leg) = c + s * gain.im;
    *(LooseVector *)(to + (radix - k) * leg) = c - s * gain.im;
}

// What conjugating on the way in comes to, and on the way out as well if the transform ends here.
INLINE Slot gain_of_bins(Slot gain, bool leaves) {
    return (Slot){leaves ? gain.re : SHUFFLE(gain.re, gain.im, ZIP_LOW),
                  SHUFFLE(-gain.im, leaves ? gain.im : gain.re, ZIP_LOW)};
}

// Transposing also parts real from imaginary. The bins become the lanes, and the columns the points, of
// as many tiles as they fill. If they do not fill one, the halves of its lanes overlap.
INLINE void store_turned(char *tiles, const Sweep *s, int64_t column, const Vector *bins, int radix) {
    const int32_t *places = (const int32_t *)opaque(s->places + column);
    const Slot *twiddles = (const Slot *)s->twiddles + column;
    UNROLLED for (int first = 0; first < radix;
                  first += LANES, tiles += s->out.repeat, twiddles += s->count) {
        Vector v[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            bool starts_at_zero = radix < LANES && LINE_IN(lane) < POINTS;
            v[lane] = bins[(starts_at_zero ? 0 : clamped(first, radix)) + LINE_IN(lane)];
        }
        transpose(v);
        UNROLLED for (int i = 0; i < POINTS; i++) {
            store_slot(tiles + places[i],
                       step_multiply((Slot){v[2 * i], v[2 * i + 1]}, load_slot(twiddles + i)));
        }
    }
}

// Each of the `repeats` rows has a butterfly for each vector of its `count` columns. Where there are
// registers enough, the bins are transposed a round later, so that no shuffle waits for them. There are
// several rows only if each has one tile.
INLINE void run_turning(Work w) {
    Sweep s = *w.sweep;
    Slot gain = gain_of_bins(w.gain, false);
    bool waits = 2 * w.radix <= REGISTERS;
    ptrdiff_t leg = s.count * sizeof(Pair);
    int64_t last = s.count - POINTS;
    Vector bins[MAX_RADIX];
    if (waits)
        w.body(w.in, leg, (char *)bins, sizeof(Vector), 0, NULL, gain);
    for (int64_t column = 0;;) {
        char *tiles = w.out;
        int64_t done = column;
        Vector next[MAX_RADIX];
        if (!waits)
            w.body(opaque(w.in + column * sizeof(Pair)), leg, (char *)bins, sizeof(Vector), 0, NULL, gain);
        column = clamped_points(column + POINTS, s.count);
        if (done == last) {
            column = 0;
            w.in += s.in.repeat;
            w.out += s.out.repeat;
            w.repeats--;
        }
        if (waits && w.repeats)
            w.body(opaque(w.in + column * sizeof(Pair)), leg, (char *)next, sizeof(Vector), 0, NULL, gain);
        store_turned(tiles, &s, done, bins, w.radix);
        fetch_ahead(w.ahead, w.radix / 2);
        if (!w.repeats)
            return;
        if (waits)
            UNROLLED for (int k = 0; k < w.radix; k++) bins[k] = next[k];
    }
}

#if POINTS <= 2
#define BUTTERFLY_OF_POINTS short_columns_2_body
#elif POINTS == 4
#define BUTTERFLY_OF_POINTS short_columns_4_body
#else
#define BUTTERFLY_OF_POINTS short_columns_8_body
#endif
INLINE Body BUTTERFLY_OF_POINTS;

#define REAL_PART(i) ((i) & ~1)
#define IMAGINARY_PART(i) ((i) | 1)

INLINE Vector multiply_points(Vector x, Vector by) {
    Vector im = SHUFFLE(by, by, IMAGINARY_PART) * SHUFFLE(broadcast(-1), broadcast(1), ZIP_LOW);
    return x * SHUFFLE(by, by, REAL_PART) + SHUFFLE(x, x, NEIGHBOUR) * im;
}

// Each of the `repeats` rows is `radix` vectors. They make one butterfly, whose bins are twiddled, and then
// each square of those is transposed and makes another.
INLINE void run_turning_and_leaving(Work w) {
    Sweep s = *w.sweep;
    Slot gain = gain_of_bins(w.gain, false);
    // The gain's parts differ only in sign, and only if the transform is inverse.
    Vector sign = (Vector)((Indices)w.gain.re ^ (Indices)w.gain.im ^ (Indices)broadcast(1));
    Slot exit_gain = {SHUFFLE(broadcast(1), sign, ZIP_LOW), SHUFFLE(broadcast(-1), sign, ZIP_LOW)};
    for (; w.repeats > 0; w.repeats--, w.in += s.in.repeat, w.out += s.out.repeat) {
        const Vector *twiddles = (const Vector *)opaque(s.twiddles);
        Vector bins[MAX_RADIX];
        w.body(opaque(w.in), sizeof(Vector), (char *)bins, sizeof(Vector), 0, NULL, gain);
        UNROLLED for (int next = 0; next < w.radix; next += POINTS) {
            int64_t first = clamped_points(next, w.radix);
            Vector v[POINTS];
            UNROLLED for (int i = 0; i < POINTS; i++) {
                v[i] = first + i ? multiply_points(bins[first + i], twiddles[first + i]) : bins[0];
            }
            transpose_points(v);
            BUTTERFLY_OF_POINTS((char *)v, sizeof(Vector), w.out + first * sizeof(Pair),
                                w.radix * sizeof(Pair), 0, NULL, exit_gain);
        }
        fetch_ahead(w.ahead, w.radix);
    }
}

// The last square overlaps its neighbour. With too few rows, the spare ones repeat the last.
INLINE void move_squares(Vector *points, char *rows, ptrdiff_t distance, int64_t count, int radix,
                         bool loading) {
    UNROLLED for (int next = 0; next < radix; next += POINTS) {
        int64_t first = clamped_points(next, radix);
        Vector v[POINTS];
        LooseVector *row[POINTS];
        UNROLLED for (int i = 0; i < POINTS; i++) {
            row[i] = (LooseVector *)(rows + (i < count ? i : count - 1) * distance + first * sizeof(Pair));
            v[i] = loading ? (Vector)*row[i] : points[first + i];
        }
        transpose_points(v);
        UNROLLED for (int i = 0; i < POINTS; i++) {
            if (loading)
                points[first + i] = v[i];
            else
                *row[i] = v[i];
        }
    }
}

// Each of the `repeats` rows is one butterfly.
INLINE void run_short_rows(Work w) {
    Sweep s = *w.sweep;
    Slot gain = gain_of_bins(w.gain, true);
    for (; w.repeats > 0; w.repeats -= POINTS, w.in += POINTS * s.in.repeat, w.out += POINTS * s.out.repeat) {
        Vector points[MAX_RADIX];
        Vector bins[MAX_RADIX];
        move_squares(points, opaque(w.in), s.in.repeat, w.repeats, w.radix, true);
        w.body((char *)points, sizeof(Vector), (char *)bins, sizeof(Vector), 0, NULL, gain);
        move_squares(bins, opaque(w.out), s.out.repeat, w.repeats, w.radix, false);
        fetch_ahead(w.ahead, w.radix / 2);
    }
}

// Likewise each of the `repeats` columns, which must fill a vector. A last vector that overlaps its
// neighbour goes first, and its bins wait until the neighbour has been read.
INLINE void run_short_columns(Work w) {
    Sweep s = *w.sweep;
    Slot gain = gain_of_bins(w.gain, true);
    Vector waiting[MAX_RADIX];
    ptrdiff_t last = (w.repeats - POINTS) * sizeof(Pair);
    bool overlaps = w.repeats % POINTS;
    for (ptrdiff_t at = overlaps ? -VECTOR_BYTES : 0; at <= last; at += VECTOR_BYTES) {
        w.body(opaque(w.in + (at < 0 ? last : at)), s.in.leg, opaque(at < 0 ? (char *)waiting : w.out + at),
               at < 0 ? VECTOR_BYTES : s.out.leg, 0, NULL, gain);
        fetch_ahead(w.ahead, (w.radix + 1) / 2);
    }
    for (int k = 0; overlaps && k < w.radix; k++)
        *(LooseVector *)(w.out + last + k * s.out.leg) = waiting[k];
}
