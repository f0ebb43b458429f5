// Where the elements of a strided array lie, and whether they collide.
#pragma once
#include "skfft.h"

typedef struct {
    int rank;
    int64_t element_bytes;
    int64_t extent[SKFFT_MAX_RANK];
    int64_t stride[SKFFT_MAX_RANK]; // in bytes
} Layout;

// The bytes from `low` up to `high`, counted from index 0.
typedef struct {
    int64_t low, high;
} Span;

typedef enum { DISTINCT, OVERLAPPING, TOO_TANGLED_TO_TELL } Overlap;

Span layout_span(const Layout *layout);
Overlap layout_overlap(const Layout *layout);

// Cuts two arrays at one address into pieces that run along `piece_axes`, and tells whether each
// piece is sure to overlap only its namesake.
bool layouts_coincide(const Layout *a, const Layout *b, unsigned piece_axes);
