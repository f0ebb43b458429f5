// A problem with nothing left in it that does not affect the result: no unit axes, contiguous batch
// axes merged, and axes in order of falling output stride. At least one axis remains.
#pragma once
#include "problem/callback.h"
#include "problem/problem.h"

typedef struct {
    int64_t length;
    bool transformed;
    bool halved; // the real axis
    skfft_basis basis;
    bool centred[BUFFER_OUT + 1];
    int64_t extent[PROBLEM_BUFFERS], stride[PROBLEM_BUFFERS];
} Axis;

typedef struct {
    skfft_kind kind;
    skfft_type precision;
    bool inverse;
    bool orthogonal;             // cosine and sine transforms weigh their end points
    double scale, inverse_scale; // norm included
    skfft_result result;
    skfft_filter filter;
    skfft_type type[PROBLEM_BUFFERS]; // none for a buffer that is not used
    bool is_complex[PROBLEM_BUFFERS];
    Callbacks callbacks;
    int rank;
    Axis axes[SKFFT_MAX_RANK];
} Canonical;

Canonical canonical_form(const skfft_problem *resolved);

// The problem with one of its batch axes cut short.
Canonical canonical_slice(const Canonical *problem, int axis, int64_t length);

Array canonical_array(const Canonical *problem, Buffer buffer);

// The transform that undoes a basis, up to a scale.
skfft_basis inverse_basis(skfft_basis basis);
