// Constant arrays, named by a recipe so that plans can share them and schedules stay plain data.
#pragma once
#include "skfft.h"

typedef enum {
    // [row][column] = exp(-2 pi i * rows(row) * columns(column) / order)
    TABLE_ROOTS,
    // [column] = exp(-pi i * column^2 / order)
    TABLE_CHIRP,
    // Bluestein's filter: the DFT, divided by its length columns.count, of the conjugate chirp
    // wrapped around so that it covers rows.count outputs.
    TABLE_CHIRP_SPECTRUM,
    // For a prime order p with least generator g, and s = columns.step, which is 1 or -1:
    // [g^(s q)] = q, and [0] = p - 1. Entries are 32-bit integers, which the default type stands for.
    TABLE_LOGARITHMS,
    // Rader's filter: the DFT, divided by its length p - 1, of exp(-2 pi i * g^(s q) / p).
    TABLE_RADER_SPECTRUM,
} TableKind;

// The numbers first + i * step, for i below count.
typedef struct {
    int64_t count, first, step;
} Progression;

// Entries are interleaved complex numbers. There is no padding: recipes compare with memcmp.
typedef struct {
    TableKind kind;
    skfft_type type; // f32 or f64
    int64_t order;
    Progression rows, columns;
} Table;

// An in-place forward DFT of interleaved f64 points in host memory, lent by the layer above.
typedef skfft_status HostDft(double *points, int64_t length);

size_t table_bytes(const Table *table);
skfft_status table_fill(const Table *table, void *entries, HostDft *dft);
