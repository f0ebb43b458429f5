// A problem's defaults, its checks, and the facts that follow from its fields.
#pragma once
#include "problem/buffer.h"
#include "problem/layout.h"

// Far beyond any device's memory, yet factoring a length takes a millisecond and no index overflows.
enum { LOG2_MAX_LENGTH = 36, LOG2_MAX_ELEMENTS = 44, LOG2_MAX_SPAN = 48 };

// One of a problem's buffers. One that the problem does not use has no type.
typedef struct {
    skfft_type type;
    bool is_complex;
    int64_t extent[SKFFT_MAX_RANK];
    int64_t stride[SKFFT_MAX_RANK]; // in elements
} Array;

static inline int array_element_bytes(const Array *array) {
    return type_bytes(array->type) * (array->is_complex ? 2 : 1);
}
static inline bool has_axis(unsigned axes, int axis) {
    return axes >> axis & 1;
}
static inline unsigned all_axes(int rank) {
    return (1U << rank) - 1;
}

// What skfft_resolve does, except that a failure may leave the problem half filled in.
skfft_status problem_resolve(skfft_problem *problem, bool in_place);

// The stages of checking. Each relies on the ones before, and on the defaults of what it reads.
skfft_status check_values(const skfft_problem *problem);
skfft_status check_axes(const skfft_problem *problem);
skfft_status check_meaning(const skfft_problem *problem);
skfft_status check_sides(const skfft_problem *problem);
skfft_status check_strides(const skfft_problem *problem);

// These take any problem.
int problem_rank(const skfft_problem *problem);
skfft_type input_type(const skfft_problem *problem);
skfft_type output_type(const skfft_problem *problem);
const char *buffer_name(Buffer buffer);

// These take one whose axes are resolved.
unsigned fourier_axes(const skfft_problem *problem);
unsigned problem_real_axis(const skfft_problem *problem);
skfft_type problem_precision(const skfft_problem *problem);
// The extent of a buffer that is neither padded nor cropped.
int64_t natural_extent(const skfft_problem *problem, Buffer buffer, int axis);

// Of a problem that is not resolved, this tells only what the problem says, and which sides are complex.
Array problem_array(const skfft_problem *problem, Buffer buffer);

Layout array_layout(const Array *array, int rank);
