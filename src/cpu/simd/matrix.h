// Products of real lines and a small matrix. A piece of the product is finished before any of it is
// stored, so it may replace the lines.
#pragma once
#include "cpu/simd/vector.h"

enum { ROWS_AT_ONCE = 8 }; // gives enough sums to keep the multipliers busy

typedef struct {
    const char *left, *right;
    ptrdiff_t left_pitch, right_pitch;
    int64_t depth; // the left one's columns, and the right one's rows
    Vector gain;
} Factors;

// Some rows of the product, in its first vector of columns. Spare rows repeat the last.
INLINE void multiply_vector_of(Vector *sums, Factors f, int64_t rows) {
    const Real *row[ROWS_AT_ONCE];
    Vector sum[ROWS_AT_ONCE];
    Vector x = *(const LooseVector *)f.right;
    UNROLLED for (int i = 0; i < ROWS_AT_ONCE; i++) {
        row[i] = (const Real *)(f.left + (i < rows ? i : rows - 1) * f.left_pitch);
        sum[i] = broadcast(row[i][0]) * x;
    }
    for (int64_t j = 1; j < f.depth; j++) {
        x = *(const LooseVector *)(f.right + j * f.right_pitch);
        UNROLLED for (int i = 0; i < ROWS_AT_ONCE; i++) sum[i] += broadcast(row[i][j]) * x;
    }
    UNROLLED for (int i = 0; i < ROWS_AT_ONCE; i++) sums[i] = sum[i] * f.gain;
}

// Less than a vector of columns is padded to one.
static void multiply_narrow(const Factors *factors, int64_t rows, int64_t columns, char *out,
                            ptrdiff_t pitch) {
    Vector padded[MAX_MATRIX];
    for (int64_t j = 0; j < factors->depth; j++) {
        padded[j] = (Vector){0};
        memcpy(&padded[j], factors->right + j * factors->right_pitch, columns * sizeof(Real));
    }
    Factors f = *factors;
    f.right = (const char *)padded;
    f.right_pitch = sizeof(Vector);
    for (; rows > 0; rows -= ROWS_AT_ONCE, f.left += ROWS_AT_ONCE * f.left_pitch) {
        Vector sums[ROWS_AT_ONCE];
        multiply_vector_of(sums, f, rows);
        for (int i = 0; i < ROWS_AT_ONCE && i < rows; i++, out += pitch)
            memcpy(out, &sums[i], columns * sizeof(Real));
    }
}

INLINE void store_sums(char *out, ptrdiff_t pitch, const Vector *sums, int64_t rows) {
    UNROLLED for (int i = 0; i < ROWS_AT_ONCE; i++) {
        if (i < rows)
            *(LooseVector *)(out + i * pitch) = sums[i];
    }
}

// It has at most ROWS_AT_ONCE rows, or less than two vectors of columns.
INLINE void multiply_piece(Factors f, int64_t rows, int64_t columns, char *out, ptrdiff_t pitch) {
    if (columns == LANES && rows <= ROWS_AT_ONCE) {
        Vector sums[ROWS_AT_ONCE];
        multiply_vector_of(sums, f, rows);
        store_sums(out, pitch, sums, rows);
        return;
    }
    Vector piece[ROWS_AT_ONCE * MAX_MATRIX / LANES + 2 * MAX_MATRIX]; // room for either shape
    // The same walk first computes it, and then stores it.
    UNROLLED for (int is_storing = 0; is_storing < 2; is_storing++) {
        Vector *sums = piece;
        for (int64_t row = 0; row < rows; row += ROWS_AT_ONCE) {
            for (int64_t next = 0; next < columns; next += LANES, sums += ROWS_AT_ONCE) {
                ptrdiff_t column = clamped(next, columns) * sizeof(Real);
                Factors part = f;
                part.left += row * f.left_pitch;
                part.right += column;
                if (is_storing)
                    store_sums(out + row * pitch + column, pitch, sums, rows - row);
                else
                    multiply_vector_of(sums, part, rows - row);
            }
        }
    }
}

static void multiply_rows(const Product *product, const char *in, char *out, int64_t lines, double gain) {
    Product p = *product;
    Factors f = {in, p.matrix, p.in_distance, p.outputs * sizeof(Real), p.inputs, broadcast((Real)gain)};
    if (p.outputs < LANES) {
        multiply_narrow(&f, lines, p.outputs, out, p.out_distance);
        return;
    }
    for (; lines >= ROWS_AT_ONCE; lines -= ROWS_AT_ONCE) {
        multiply_piece(f, ROWS_AT_ONCE, p.outputs, out, p.out_distance);
        f.left += ROWS_AT_ONCE * p.in_distance;
        out += ROWS_AT_ONCE * p.out_distance;
    }
    if (lines > 0)
        multiply_piece(f, lines, p.outputs, out, p.out_distance);
}

// The last piece takes what would be left over.
static void multiply_columns(const Product *product, const char *in, char *out, int64_t lines, double gain) {
    Product p = *product;
    Factors f = {p.matrix, in, p.inputs * sizeof(Real), p.in_distance, p.inputs, broadcast((Real)gain)};
    if (lines < LANES) {
        multiply_narrow(&f, p.outputs, lines, out, p.out_distance);
        return;
    }
    for (; lines >= 2 * LANES || lines == LANES; lines -= LANES, f.right += VECTOR_BYTES, out += VECTOR_BYTES)
        multiply_piece(f, p.outputs, LANES, out, p.out_distance);
    if (lines > 0)
        multiply_piece(f, p.outputs, lines, out, p.out_distance);
}
