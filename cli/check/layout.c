#include "check/layout.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Array make_array(skfft_type type, int parts, int rank, const int64_t *shape, const int64_t *strides) {
    Array array = {.type = type, .parts = parts, .rank = rank, .span = 1};
    for (int axis = 0; axis < rank; axis++) {
        array.shape[axis] = shape[axis];
        array.strides[axis] = strides[axis];
        array.span += llabs(strides[axis]) * (shape[axis] - 1);
        array.below -= least(strides[axis], 0) * (shape[axis] - 1);
    }
    return array;
}

static unsigned fourier_axes(const skfft_problem *p) {
    unsigned axes = 0;
    for (int axis = 0; axis < p->rank; axis++)
        axes |= (unsigned)(p->basis[axis] == SKFFT_FOURIER) << axis;
    return axes & p->axes;
}

static void spectrum_shape(const Layout *layout, int64_t *shape) {
    for (int axis = 0; axis < layout->problem.rank; axis++) {
        int64_t n = layout->problem.shape[axis];
        shape[axis] = has_axis(layout->halved, axis) ? n / 2 + 1 : n;
    }
}

static int multiplier_parts(skfft_multiplier multiplier) {
    return multiplier == SKFFT_COMPLEX_MULTIPLIER ? 2 : multiplier == SKFFT_REAL_MULTIPLIER;
}

bool layout_create(Layout *layout, const skfft_problem *problem, bool in_place) {
    *layout = (Layout){.problem = *problem};
    skfft_problem *p = &layout->problem;
    if (!succeeded(skfft_resolve(p, in_place)))
        return false;
    bool has_half = p->kind != SKFFT_C2C && fourier_axes(p);
    layout->halved = has_half ? p->real_axis : 0;

    int in_parts = (p->kind == SKFFT_C2C || p->kind == SKFFT_C2R) && !p->real_input ? 2 : 1;
    int out_parts = (p->kind == SKFFT_C2C || p->kind == SKFFT_R2C) && p->result == SKFFT_VALUE ? 2 : 1;
    int filter_parts = p->filter == SKFFT_NO_FILTER ? 0 : p->kind == SKFFT_C2C || has_half ? 2 : 1;
    skfft_type precision = p->in.type == SKFFT_F64 || p->out.type == SKFFT_F64 ? SKFFT_F64 : SKFFT_F32;
    int64_t spectrum[SKFFT_MAX_RANK];
    spectrum_shape(layout, spectrum);

    Array *arrays = layout->arrays;
    arrays[IN] = make_array(p->in.type, in_parts, p->rank, p->in.shape, p->in.strides);
    arrays[OUT] = make_array(p->out.type, out_parts, p->rank, p->out.shape, p->out.strides);
    arrays[IN_MULTIPLIER] = make_array(precision, multiplier_parts(p->in.multiplier), p->rank, p->in.shape,
                                       p->in.multiplier_strides);
    arrays[OUT_MULTIPLIER] = make_array(precision, multiplier_parts(p->out.multiplier), p->rank, p->out.shape,
                                        p->out.multiplier_strides);
    arrays[FILTER] = make_array(precision, filter_parts, p->rank, spectrum, p->filter_strides);
    return true;
}

bool has_fused_steps(const Layout *layout) {
    const skfft_problem *p = &layout->problem;
    int64_t spectrum[SKFFT_MAX_RANK];
    spectrum_shape(layout, spectrum);
    for (int axis = 0; axis < p->rank; axis++)
        if (p->in.shape[axis] != (p->kind == SKFFT_C2R ? spectrum : p->shape)[axis] ||
            p->out.shape[axis] != (p->kind == SKFFT_R2C ? spectrum : p->shape)[axis])
            return true;
    return p->in.centred || p->out.centred || p->in.multiplier || p->out.multiplier || p->result ||
           p->filter || p->real_input || is_integer(p->in.type);
}

bool is_fourier(const Layout *layout) {
    return fourier_axes(&layout->problem) == layout->problem.axes;
}

long double layout_gain(const Layout *layout) {
    const skfft_problem *p = &layout->problem;
    long double n = 1;
    for (int axis = 0; axis < p->rank; axis++)
        n *= has_axis(p->axes, axis) ? logical_length(p->basis[axis], p->shape[axis]) : 1;
    skfft_norm dividing = p->direction == SKFFT_INVERSE ? SKFFT_NORM_BACKWARD : SKFFT_NORM_FORWARD;
    return p->scale / (p->filter || p->norm == dividing ? n : p->norm == SKFFT_NORM_ORTHO ? sqrtl(n) : 1);
}

// Larger prime factors take Rader's or Bluestein's algorithm, which are promised twice the error.
enum { LARGEST_PLAIN_PRIME = 31 };

int64_t rough_part(int64_t n, int largest_prime) {
    for (int factor = 2; factor <= largest_prime; factor++)
        while (n % factor == 0)
            n /= factor;
    return n;
}

double error_limit(const Layout *layout) {
    const skfft_problem *p = &layout->problem;
    // Three times the typical error of rounding once to the storage type.
    if (p->out.type == SKFFT_F16 || p->out.type == SKFFT_BF16)
        return p->out.type == SKFFT_F16 ? 6.5e-4 : 5.2e-3;
    bool is_awkward = false;
    for (int axis = 0; axis < p->rank; axis++)
        is_awkward |= has_axis(p->axes, axis) &&
                      rough_part(logical_length(p->basis[axis], p->shape[axis]), LARGEST_PLAIN_PRIME) > 1;
    // A filter is two transforms, and squaring doubles a relative error.
    int factor = (is_awkward ? 2 : 1) * (p->filter ? 2 : 1) * (p->result == SKFFT_POWER ? 2 : 1);
    return factor * (p->out.type == SKFFT_F64 ? 1e-15 : 4e-7);
}

int64_t bytes_moved(const Layout *layout) {
    int64_t bytes = 0;
    for (Role role = IN; role < ARRAY_COUNT; role++) {
        const Array *array = &layout->arrays[role];
        bytes += least(element_count(array), array->span) * element_bytes(array);
    }
    return bytes;
}

int64_t element_count(const Array *array) {
    return index_count(array->shape, (1U << array->rank) - 1);
}

bool is_nested(const Array *array) {
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t stride = llabs(array->strides[axis]), inner_reach = 0;
        for (int other = 0; other < array->rank; other++)
            if (other != axis && llabs(array->strides[other]) <= stride)
                inner_reach += llabs(array->strides[other]) * (array->shape[other] - 1);
        if (array->shape[axis] > 1 && stride <= inner_reach)
            return false;
    }
    return true;
}

int64_t element_place(const Array *array, const Index *index) {
    int64_t place = array->below;
    for (int axis = 0; axis < array->rank; axis++)
        place += index->at[axis] * array->strides[axis];
    return place;
}

Complex read_element(const Array *array, int64_t place) {
    int64_t number = array->is_noise ? noise_place(place * array->parts) : place * array->parts;
    double real = read_number(array->values, array->type, number);
    return __builtin_complex(real,
                             array->parts == 2 ? read_number(array->values, array->type, number + 1) : 0);
}

void copy_elements(char *to, const char *from, const Array *array, Index index, unsigned axes) {
    int64_t bytes = element_bytes(array);
    do {
        int64_t offset = element_place(array, &index) * bytes;
        memcpy(to + offset, from + offset, bytes);
    } while (next_index(&index, array->shape, axes));
}

int64_t index_count(const int64_t *shape, unsigned axes) {
    int64_t count = 1;
    for (int axis = 0; axes >> axis; axis++)
        count *= has_axis(axes, axis) ? shape[axis] : 1;
    return count;
}

void set_index(Index *index, const int64_t *shape, unsigned axes, int64_t number) {
    for (int axis = SKFFT_MAX_RANK - 1; axis >= 0; axis--)
        if (has_axis(axes, axis)) {
            index->at[axis] = number % shape[axis];
            number /= shape[axis];
        }
}

bool next_index(Index *index, const int64_t *shape, unsigned axes) {
    for (int axis = SKFFT_MAX_RANK - 1; axis >= 0; axis--)
        if (has_axis(axes, axis)) {
            if (++index->at[axis] < shape[axis])
                return true;
            index->at[axis] = 0;
        }
    return false;
}

const char *index_text(const Index *index, int rank) {
    static char text[24 * SKFFT_MAX_RANK];
    int length = 0;
    for (int axis = 0; axis < rank; axis++)
        length += snprintf(text + length, sizeof text - length, "%s%lld%s", axis ? "," : "[",
                           (long long)index->at[axis], axis == rank - 1 ? "]" : "");
    return text;
}
