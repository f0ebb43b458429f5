#include "problem/problem.h"

#include <string.h>

int problem_rank(const skfft_problem *problem) {
    if (problem->rank)
        return problem->rank;
    // A zero among the lengths is kept, so that it is reported.
    int rank = SKFFT_MAX_RANK;
    while (rank > 1 && problem->shape[rank - 1] == 0)
        rank--;
    return rank;
}

skfft_type input_type(const skfft_problem *problem) {
    return problem->in.type ? problem->in.type : SKFFT_F32;
}

skfft_type output_type(const skfft_problem *problem) {
    if (problem->out.type)
        return problem->out.type;
    skfft_type in = input_type(problem);
    return in == SKFFT_I8 || in == SKFFT_I16 ? SKFFT_F32 : in;
}

const char *buffer_name(Buffer buffer) {
    static const char *const NAMES[PROBLEM_BUFFERS] = {"in", "out", "in_multiplier", "out_multiplier",
                                                       "filter"};
    return NAMES[buffer];
}

unsigned fourier_axes(const skfft_problem *problem) {
    unsigned axes = 0;
    for (int i = 0; i < problem->rank; i++)
        if (problem->basis[i] == SKFFT_FOURIER)
            axes |= 1U << i;
    return axes & problem->axes;
}

unsigned problem_real_axis(const skfft_problem *problem) {
    if (problem->real_axis || problem->kind == SKFFT_C2C)
        return problem->real_axis;
    unsigned last = fourier_axes(problem);
    while (last & (last - 1))
        last &= last - 1;
    return last;
}

skfft_type problem_precision(const skfft_problem *problem) {
    return input_type(problem) == SKFFT_F64 || output_type(problem) == SKFFT_F64 ? SKFFT_F64 : SKFFT_F32;
}

int64_t natural_extent(const skfft_problem *problem, Buffer buffer, int axis) {
    Buffer spectrum = problem->filter ? BUFFER_FILTER : problem->kind == SKFFT_C2R ? BUFFER_IN : BUFFER_OUT;
    bool halved = buffer == spectrum && has_axis(problem->real_axis, axis);
    return halved ? problem->shape[axis] / 2 + 1 : problem->shape[axis];
}

static Array filter_array(const skfft_problem *problem) {
    Array array = {.type = problem->filter ? problem_precision(problem) : SKFFT_DEFAULT_TYPE,
                   .is_complex = problem->kind == SKFFT_C2C || problem->real_axis};
    for (int i = 0; i < problem->rank; i++)
        array.extent[i] = natural_extent(problem, BUFFER_FILTER, i);
    if (problem->filter)
        memcpy(array.stride, problem->filter_strides, sizeof array.stride);
    return array;
}

Array problem_array(const skfft_problem *problem, Buffer buffer) {
    if (buffer == BUFFER_FILTER)
        return filter_array(problem);
    bool is_input = buffer == BUFFER_IN || buffer == BUFFER_IN_MULTIPLIER;
    const skfft_side *side = is_input ? &problem->in : &problem->out;
    Array array = {0};
    memcpy(array.extent, side->shape, sizeof array.extent);
    if (buffer == BUFFER_IN || buffer == BUFFER_OUT) {
        array.type = side->type;
        array.is_complex = problem->kind == SKFFT_C2C || problem->kind == (is_input ? SKFFT_C2R : SKFFT_R2C);
        array.is_complex &= is_input ? !problem->real_input : problem->result == SKFFT_VALUE;
        memcpy(array.stride, side->strides, sizeof array.stride);
    } else if (side->multiplier) {
        array.type = problem_precision(problem);
        array.is_complex = side->multiplier == SKFFT_COMPLEX_MULTIPLIER;
        memcpy(array.stride, side->multiplier_strides, sizeof array.stride);
    }
    return array;
}

Layout array_layout(const Array *array, int rank) {
    Layout layout = {.rank = rank, .element_bytes = array_element_bytes(array)};
    for (int i = 0; i < rank; i++) {
        layout.extent[i] = array->extent[i];
        layout.stride[i] = array->extent[i] > 1 ? array->stride[i] * layout.element_bytes : 0;
    }
    return layout;
}
