// Every reason to refuse a problem, each with its cure.
#include "problem/fields.h"
#include "problem/problem.h"
#include "support/error.h"

#include <inttypes.h>
#include <math.h>

#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return fail(SKFFT_INVALID_ARGUMENT, __VA_ARGS__);                                                \
    } while (0)

static skfft_status check_choices(const skfft_problem *problem, const Field *field) {
    const int *values = field_in(problem, field);
    for (int i = 0; i < (field->form == FORM_CHOICES ? problem->rank : 1); i++)
        REQUIRE(choice_name(field->choices, values[i]),
                "%s is %d, which is not one of its constants in skfft.h; start from a zeroed problem",
                field->name, values[i]);
    return SKFFT_OK;
}

skfft_status check_values(const skfft_problem *problem) {
    if (problem->rank < 1 || problem->rank > SKFFT_MAX_RANK)
        return fail(SKFFT_INVALID_SIZE, "rank is %d; it must be from 1 to %d", problem->rank, SKFFT_MAX_RANK);
    for (const Field *field = FIELDS; field->name; field++)
        if (field->choices)
            TRY(check_choices(problem, field));
    REQUIRE(isfinite(problem->scale), "scale is %g; it must be finite, or 0 for none", problem->scale);
    REQUIRE(problem->threads >= 0, "threads is %d; give a positive count, or 0 for the default",
            problem->threads);
    REQUIRE(problem->out.type != SKFFT_I8 && problem->out.type != SKFFT_I16,
            "out.type is an integer, and those are for input only; choose a floating-point type");
    return SKFFT_OK;
}

static skfft_status check_length(const skfft_problem *problem, int axis) {
    int64_t length = problem->shape[axis];
    if (length < 1)
        return fail(SKFFT_INVALID_SIZE, "shape[%d] is %" PRId64 "; every length must be at least 1", axis,
                    length);
    if (!has_axis(problem->axes, axis)) {
        REQUIRE(problem->basis[axis] == SKFFT_FOURIER,
                "basis[%d] is set on a batch axis; add the axis to axes, or leave its basis zero", axis);
        return SKFFT_OK;
    }
    if (length > INT64_C(1) << LOG2_MAX_LENGTH)
        return fail(SKFFT_INVALID_SIZE, "shape[%d] is %" PRId64 "; a transformed length must be at most 2^%d",
                    axis, length, LOG2_MAX_LENGTH);
    if (length == 1 && problem->basis[axis] == SKFFT_DCT1)
        return fail(SKFFT_INVALID_SIZE, "shape[%d] is 1; a DCT-I needs a length of at least 2", axis);
    return SKFFT_OK;
}

skfft_status check_axes(const skfft_problem *problem) {
    REQUIRE(problem->axes <= all_axes(problem->rank),
            "axes is 0x%x, which names an axis beyond the rank of %d; set bit i to transform axis i",
            problem->axes, problem->rank);
    double elements = 1;
    for (int i = 0; i < problem->rank; i++) {
        TRY(check_length(problem, i));
        elements *= (double)problem->shape[i];
    }
    if (elements > ldexp(1, LOG2_MAX_ELEMENTS))
        return fail(SKFFT_INVALID_SIZE, "shape has %.3g elements, and the limit is 2^%d; use a smaller batch",
                    elements, LOG2_MAX_ELEMENTS);
    return SKFFT_OK;
}

skfft_status check_meaning(const skfft_problem *problem) {
    bool is_real = problem->kind == SKFFT_R2C || problem->kind == SKFFT_C2R;
    unsigned fourier = fourier_axes(problem);
    REQUIRE(!problem->real_axis || problem->kind != SKFFT_C2C,
            "real_axis is set, but a C2C transform has none; leave it zero");
    REQUIRE(!(problem->real_axis & ~fourier) && __builtin_popcount(problem->real_axis) <= 1,
            "real_axis is 0x%x; it must be one bit of axes, on an axis whose basis is Fourier",
            problem->real_axis);
    REQUIRE(fourier || !is_real, "kind is R2C or C2R, but no basis is Fourier; use R2R");
    REQUIRE(!fourier || problem->filter || problem->kind != SKFFT_R2R,
            "kind is R2R, but a Fourier axis has a complex spectrum; give each transformed axis a cosine "
            "or sine basis, set a filter, or use R2C");
    REQUIRE(!problem->filter || !is_real,
            "filter is set, so both sides hold a signal; use kind C2C, or R2R for real data");
    REQUIRE(!problem->filter || problem->direction == SKFFT_FORWARD,
            "direction is inverse, but a filter goes there and back; leave direction zero");
    bool complex_in = problem->kind == SKFFT_C2C || problem->kind == SKFFT_C2R;
    bool complex_out = problem->kind == SKFFT_C2C || problem->kind == SKFFT_R2C;
    REQUIRE(complex_out || problem->result == SKFFT_VALUE,
            "result is a magnitude or power, but C2R and R2R give real values; leave result zero");
    REQUIRE(complex_in || problem->in.multiplier != SKFFT_COMPLEX_MULTIPLIER,
            "in.multiplier is complex, but the input is real; use a real multiplier, or kind C2C");
    REQUIRE(complex_out || problem->out.multiplier != SKFFT_COMPLEX_MULTIPLIER,
            "out.multiplier is complex, but the output is real; use a real multiplier, or kind C2C");
    return SKFFT_OK;
}

static skfft_status check_side(const skfft_problem *problem, Buffer buffer, const skfft_side *side) {
    const char *name = buffer_name(buffer);
    for (int i = 0; i < problem->rank; i++) {
        int64_t natural = natural_extent(problem, buffer, i);
        if (side->shape[i] < 1 || side->shape[i] > natural)
            return fail(SKFFT_INVALID_SIZE,
                        "%s.shape[%d] is %" PRId64 "; it must be from 1 to %" PRId64
                        ", and strides skip whatever else the buffer holds",
                        name, i, side->shape[i], natural);
        REQUIRE(side->shape[i] == natural || has_axis(problem->axes, i),
                "%s.shape[%d] pads or crops a batch axis; leave it zero and change shape", name, i);
    }
    REQUIRE(!(side->centred & ~problem->axes),
            "%s.centred is 0x%x, which names an axis that is not transformed; use only bits of axes", name,
            side->centred);
    bool is_half_spectrum = problem->kind == (buffer == BUFFER_IN ? SKFFT_C2R : SKFFT_R2C);
    REQUIRE(!is_half_spectrum || !(side->centred & problem->real_axis),
            "%s.centred names the real axis, where a half spectrum has no negative frequencies; centre only "
            "the other axes",
            name);
    return SKFFT_OK;
}

skfft_status check_sides(const skfft_problem *problem) {
    TRY(check_side(problem, BUFFER_IN, &problem->in));
    return check_side(problem, BUFFER_OUT, &problem->out);
}

static skfft_status check_span(const skfft_problem *problem, Buffer buffer) {
    static const char *const NAMES[PROBLEM_BUFFERS] = {"in.strides", "out.strides", "in.multiplier_strides",
                                                       "out.multiplier_strides", "filter_strides"};
    Array array = problem_array(problem, buffer);
    double elements = 1;
    for (int i = 0; i < problem->rank; i++)
        elements += (double)(array.extent[i] - 1) * fabs((double)array.stride[i]);
    double bytes = elements * array_element_bytes(&array);
    if (bytes > ldexp(1, LOG2_MAX_SPAN))
        return fail(SKFFT_INVALID_SIZE,
                    "%s span %.3g bytes, and the limit is 2^%d; strides count elements, not bytes",
                    NAMES[buffer], bytes, LOG2_MAX_SPAN);
    return SKFFT_OK;
}

skfft_status check_strides(const skfft_problem *problem) {
    for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++)
        TRY(check_span(problem, buffer));
    Array out = problem_array(problem, BUFFER_OUT);
    Layout layout = array_layout(&out, problem->rank);
    Overlap overlap = layout_overlap(&layout);
    if (overlap == TOO_TANGLED_TO_TELL)
        return fail(SKFFT_UNSUPPORTED, "out.strides interleave too many axes to rule out an overlap; make "
                                       "each stride exceed the reach of the smaller ones");
    REQUIRE(overlap == DISTINCT,
            "out.strides put two outputs at one address; give every element a place of its own");
    return SKFFT_OK;
}
