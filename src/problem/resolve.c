// Fills in a problem's defaults, checking each group of fields before the next depends on it.
#include "math/integer.h"
#include "problem/problem.h"
#include "support/error.h"

static bool all_zero(const int64_t *strides, int rank) {
    for (int i = 0; i < rank; i++)
        if (strides[i])
            return false;
    return true;
}

static void resolve_choices(skfft_problem *problem, bool in_place) {
    problem->real_axis = problem_real_axis(problem);
    if (!problem->direction)
        problem->direction = problem->kind == SKFFT_C2R ? SKFFT_INVERSE : SKFFT_FORWARD;
    if (problem->placement == SKFFT_EITHER_PLACE)
        problem->placement = in_place ? SKFFT_IN_PLACE : SKFFT_OUT_OF_PLACE;
    if (problem->scale == 0)
        problem->scale = 1;
    problem->in.type = input_type(problem);
    problem->out.type = output_type(problem);
}

static void resolve_shape(skfft_problem *problem, Buffer buffer, skfft_side *side) {
    for (int i = 0; i < problem->rank; i++)
        if (!side->shape[i])
            side->shape[i] = natural_extent(problem, buffer, i);
}

// Packs the given axes, the last one fastest. The others are left to broadcast.
static void pack(int64_t *strides, const int64_t *extent, int rank, unsigned axes) {
    int64_t stride = 1;
    for (int i = rank - 1; i >= 0; i--) {
        if (has_axis(axes, i)) {
            strides[i] = stride;
            stride *= extent[i];
        }
    }
}

static void resolve_strides(skfft_problem *problem, Buffer buffer, skfft_side *side) {
    if (!all_zero(side->strides, problem->rank))
        return;
    Array own = problem_array(problem, buffer);
    Array other = problem_array(problem, buffer == BUFFER_IN ? BUFFER_OUT : BUFFER_IN);
    if (problem->placement == SKFFT_IN_PLACE && !own.is_complex && other.is_complex && problem->real_axis) {
        int axis = __builtin_ctz(problem->real_axis);
        int64_t row_bytes = other.extent[axis] * array_element_bytes(&other);
        own.extent[axis] = max64(own.extent[axis], ceil_div(row_bytes, array_element_bytes(&own)));
    }
    pack(side->strides, own.extent, problem->rank, all_axes(problem->rank));
}

skfft_status problem_resolve(skfft_problem *problem, bool in_place) {
    problem->rank = problem_rank(problem);
    TRY(check_values(problem));
    if (!problem->axes)
        problem->axes = all_axes(problem->rank);
    TRY(check_axes(problem));
    resolve_choices(problem, in_place);
    TRY(check_meaning(problem));
    resolve_shape(problem, BUFFER_IN, &problem->in);
    resolve_shape(problem, BUFFER_OUT, &problem->out);
    TRY(check_sides(problem));
    resolve_strides(problem, BUFFER_IN, &problem->in);
    resolve_strides(problem, BUFFER_OUT, &problem->out);
    if (problem->filter && all_zero(problem->filter_strides, problem->rank)) {
        Array filter = problem_array(problem, BUFFER_FILTER);
        pack(problem->filter_strides, filter.extent, problem->rank, problem->axes);
    }
    return check_strides(problem);
}
