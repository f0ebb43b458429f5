// The vector loops, compiled once for each instruction set and precision.
//
// Most work on slots. A slot holds one point of several independent lines, one line in each lane: a
// vector of real parts, then a vector of imaginary parts. A tile is an array of slots.
#pragma once
#include "cpu/ahead.h"
#include "steps/job.h"

enum {
    MAX_RADIX = 32,  // of a generated butterfly
    MAX_PRIME = 127, // of the looped butterfly, whose cost and error grow with the prime
    MAX_LANES = 16,
    MOST_SHUFFLED_LINES = 4, // that are dealt into rows by vectors, if they are packed
    MAX_MATRIX = 32,         // beyond this many reals, a DFT between steps beats a product with a matrix
    PLANE_BYTES = 8192,      // enough to hide the cost of following the steps, and a few fit the first cache
};

// Factors for the real and imaginary parts where data enters a tile. Where it leaves, only `im` is
// used. Conjugating at both ends turns the forward DFT, which is all we generate, into the inverse. A
// codelet that does both ends is given the first.
typedef struct {
    double re, im;
} Gain;

// Distances between the legs of a butterfly, between butterflies, and between repeats of each. They
// are in bytes, but `leg` and `step` count rows on a side that has a stride.
typedef struct {
    ptrdiff_t leg, step, repeat;
} Walk;

// A loop of butterflies.
typedef struct {
    int radix;
    int64_t count;
    Walk in, out;
    ptrdiff_t overlap;     // bytes by which the halves of a vector of columns overlap on leaving a tile
    const void *twiddles;  // radix - 1 for each butterfly
    const void *roots;     // of a looped prime
    const int32_t *places; // where each point goes on entering a tile, in place of out.step
} Sweep;

typedef void Codelet(const Sweep *sweep, const char *in, char *out, int64_t repeats, ptrdiff_t stride,
                     Gain gain, Ahead *ahead);

// "Columns" are adjacent lines of interleaved points, whose rows are `stride` bytes apart.
typedef enum {
    CODELET_ENTER,          // columns to tile
    CODELET_TURN,           // columns to tile, transposed and then twiddled lane by lane
    CODELET_REAL_TURN,      // the same for real columns, keeping the lower half of the bins
    CODELET_PLAIN,          // within a tile
    CODELET_TWIDDLED,       // within a tile
    CODELET_LEAVE,          // tile to columns
    CODELET_TWIDDLED_LEAVE, // tile to columns
    CODELET_TURN_AND_LEAVE, // rows to rows, with a turn between two butterflies on interleaved points
    CODELET_SHORT_ROWS,     // rows to rows
    CODELET_SHORT_COLUMNS,  // columns to columns
    CODELET_KINDS,
} CodeletKind;

typedef struct {
    int operations, products; // in the bare butterfly; the first includes the second
    int real_operations;      // if its points are real
    Codelet *codelet[CODELET_KINDS];
} Radix;

// What a slot takes from each line. A pair is two reals in a row, as the parts of one point.
typedef enum { COMPLEX_POINTS, PAIRED_REALS, SINGLE_REALS } Content;

// Rows of memory, `distance` apart, on their way into or out of tiles.
typedef struct {
    int64_t points;
    ptrdiff_t distance, tile_bytes;
    const int32_t *places; // of each point in the tile
    const void *twists;    // a slot for each point
    Content content;
} RowSet;

typedef void Transfer(const RowSet *rows, const char *from, char *to, int64_t lines, Gain gain, Ahead *ahead);

// Adjacent lines of `count` elements, which are `stride` bytes apart, and rows for them, `pitch` apart.
typedef struct {
    int64_t count, lines;
    ptrdiff_t stride, pitch;
    bool is_real;
} Deal;

// A small rectangle of points on their way through a side's steps. Rows are padded to whole vectors.
typedef struct {
    char *re, *im;
    int count, rows;
    bool is_real; // then the imaginary parts are zero, whatever their plane holds
} Planes;

typedef struct {
    _Alignas(CACHE_LINE) char bytes[PLANE_BYTES + CACHE_LINE]; // padded, so that two do not alias
} Plane;

// The same rectangle in memory.
typedef struct {
    char *first;
    int64_t stride, row_stride; // in elements
    skfft_type type;
    bool is_complex;
} Patch;

// Lines of reals, and the matrix that multiplies them. The distances are between rows of memory.
typedef struct {
    const char *matrix; // with a row for each input if the lines are rows, and else for each output
    int64_t inputs, outputs;
    ptrdiff_t in_distance, out_distance;
} Product;

typedef void Multiplier(const Product *product, const char *in, char *out, int64_t lines, double gain);

typedef struct {
    int lanes, slot_bytes, registers;
    const Radix *radices; // up to MAX_RADIX; codelets that were not generated are NULL
    Codelet *prime;       // plain or twiddled, for any odd radix up to MAX_PRIME

    // Each vector of lines has a tile. A line is a row, which is transposed, or a column.
    Transfer *load_rows, *store_rows, *load_columns, *store_columns;
    // Multiplies each point by its twist and by its factor on the way.
    void (*store_twisted)(const RowSet *rows, const char *tile, char *out, const void *factors, Gain gain,
                          Ahead *ahead);

    void (*deal)(const Deal *deal, const char *columns, char *rows);
    void (*collect)(const Deal *deal, const char *rows, char *columns);

    // Between the DFT of n complex points and twice that of the same 2 n reals. See untangle.h.
    void (*untangle_tile)(char *tile, const int32_t *places, int64_t n, const void *twiddles, bool backward);
    void (*untangle_row)(const char *in, char *out, int64_t n, const void *twiddles, bool backward);
    // The spectrum of an odd number of reals, from its `count` rows of `radix` bins. Each row holds only its
    // lower half, so the rest are the mirror images of another's.
    void (*unfold_bins)(const char *rows, ptrdiff_t pitch, int64_t count, int radix, char *out);
    // From that spectrum to their Hartley transform.
    void (*spread_bins)(const char *in, char *out, int64_t n);
    // Fills in the upper half of the spectrum of an odd number of reals.
    void (*mirror_tile)(char *tile, const int32_t *places, int64_t n);

    // On interleaved points.
    void (*multiply)(char *out, const char *a, const char *b, int64_t count, bool conjugate_b);
    // Multiplies each row, of whole vectors, by a factor of its own.
    void (*rotate_rows)(char *points, int64_t rows, int64_t width, const char *factors, bool conjugate,
                        Ahead *ahead);
    void (*gather)(char *out, const char *in, const int32_t *indices, int64_t count);
    void (*accumulate)(char *sum, const char *point, double factor);
    // Copies past the caches. The last of a series waits for them all.
    void (*stream)(char *out, const char *in, size_t bytes, bool is_last);
    void (*make_slots)(char *points, int64_t slots);

    Multiplier *multiply_rows, *multiply_columns;

    void (*read)(Planes *planes, const Patch *from);
    void (*write)(Planes *planes, const Patch *to);
    // The operand is `factor` unless there are planes for it. One row of those serves every row.
    void (*apply)(StepKind kind, Planes *planes, const Planes *operand, double factor);
} Kernels;
