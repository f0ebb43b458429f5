// How a transform's data is dealt out among several devices. All of this is plain arithmetic.
//
// One transform is a matrix. In natural order each device has some rows, and in shuffled order some
// columns. A 2D or 3D transform has a row for each x. A 1D transform of factor1 * factor2 points is read
// as factor1 rows and written as factor2 rows.
#pragma once
#include "classic/handle.h"

enum { MAX_PARTS = MAX_MUSA_DESCRIPTOR_GPUS };

typedef enum { SPREAD_BATCH, SPREAD_LINE, SPREAD_SLABS } SpreadKind;

// The bytes from one transform of a batch to the next, and the bytes that one covers.
typedef struct {
    int64_t distance, span;
} Spacing;

typedef struct {
    SpreadKind kind;
    int parts;
    skfft_problem problem; // for one transform: with no batch and no axis of length 1, but a real one

    int64_t batch;
    Spacing input, output, in_place; // in place, the distance is 0 if the two sides' differ

    int64_t rows, columns;
    int64_t depth;   // complex numbers in an entry of the matrix
    int64_t strings; // the strips that the columns are cut into: a whole number for each device
} Spread;

// Consecutive items.
typedef struct {
    int64_t first, count;
} Share;

// A rectangle of the matrix, with packed rows at an offset in one device's memory. Columns are bytes.
typedef struct {
    int part;
    int64_t offset;
    Share rows, bytes;
} Piece;

typedef struct {
    int count;
    Piece pieces[MAX_PARTS];
} Deal;

// Refuses the transforms that cuFFT does not spread.
mufftResult spread_of(const Transform *transform, int parts, Spread *spread);
// The first `items % parts` parts get one more.
Share spread_share(int64_t items, int parts, int part);
int64_t spread_complex_bytes(const Spread *spread);

mufftResult spread_check_format(const Spread *spread, int format);
// What XtMalloc allocates, which for one transform is room for either order.
size_t spread_part_bytes(const Spread *spread, int format, int part);
// Where the data lies in a format, cut to match the `other` format that it is copied to or from.
Deal spread_deal(const Spread *spread, int format, int other);
// The natural array that holds all of a deal.
Deal spread_whole(const Deal *deal);
