#include "problem/canonical.h"

#include <math.h>
#include <stdlib.h>

skfft_basis inverse_basis(skfft_basis basis) {
    if (basis == SKFFT_DCT2 || basis == SKFFT_DST2)
        return basis + 1;
    return basis == SKFFT_DCT3 || basis == SKFFT_DST3 ? basis - 1 : basis;
}

// The period of the signal that a basis implies. A round trip multiplies by this.
static int64_t logical_length(skfft_basis basis, int64_t length) {
    if (basis == SKFFT_FOURIER)
        return length;
    return 2 * (basis == SKFFT_DCT1 ? length - 1 : basis == SKFFT_DST1 ? length + 1 : length);
}

// A transform of one point multiplies it by this.
static double unit_gain(skfft_basis basis) {
    if (basis == SKFFT_DCT2 || basis == SKFFT_DST1 || basis == SKFFT_DST2)
        return 2;
    return basis == SKFFT_DCT4 || basis == SKFFT_DST4 ? M_SQRT2 : 1;
}

static double total_scale(const skfft_problem *problem, bool inverse) {
    bool unit_axes_cancel = problem->filter || problem->norm == SKFFT_NORM_ORTHO;
    long double scale = problem->scale;
    long double points = 1;
    for (int i = 0; i < problem->rank; i++) {
        skfft_basis basis = problem->basis[i];
        if (!has_axis(problem->axes, i) || (problem->shape[i] == 1 && unit_axes_cancel))
            continue;
        points *= logical_length(basis, problem->shape[i]);
        if (problem->shape[i] == 1)
            scale *= unit_gain(inverse ? inverse_basis(basis) : basis);
    }
    if (problem->filter || problem->norm == (inverse ? SKFFT_NORM_BACKWARD : SKFFT_NORM_FORWARD))
        return (double)(scale / points);
    return (double)(problem->norm == SKFFT_NORM_ORTHO ? scale / sqrtl(points) : scale);
}

static void set_batch_length(Axis *axis, int64_t length) {
    axis->length = length;
    for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++)
        axis->extent[buffer] = length;
}

static bool can_merge(const Axis *outer, const Axis *inner) {
    for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++)
        if (outer->stride[buffer] != inner->stride[buffer] * inner->length)
            return false;
    return !outer->transformed && !inner->transformed;
}

// Drops unit axes and merges neighbouring batch axes.
static void simplify(Canonical *problem) {
    int rank = 0;
    for (int i = 0; i < problem->rank; i++) {
        Axis axis = problem->axes[i];
        if (axis.length == 1)
            continue;
        if (rank > 0 && can_merge(&problem->axes[rank - 1], &axis))
            set_batch_length(&axis, axis.length * problem->axes[--rank].length);
        problem->axes[rank++] = axis;
    }
    if (rank == 0) {
        problem->axes[rank] = (Axis){.stride = {1, 1}};
        set_batch_length(&problem->axes[rank++], 1);
    }
    problem->rank = rank;
}

static void insert_axis(Canonical *problem, const Axis *axis) {
    int at = problem->rank++;
    for (; at > 0 && llabs(problem->axes[at - 1].stride[BUFFER_OUT]) < llabs(axis->stride[BUFFER_OUT]); at--)
        problem->axes[at] = problem->axes[at - 1];
    problem->axes[at] = *axis;
}

Canonical canonical_form(const skfft_problem *resolved) {
    Canonical problem = {.kind = resolved->kind,
                         .precision = problem_precision(resolved),
                         .inverse = resolved->direction == SKFFT_INVERSE,
                         .orthogonal = resolved->norm == SKFFT_NORM_ORTHO && !resolved->filter,
                         .scale = total_scale(resolved, false),
                         .inverse_scale = total_scale(resolved, true),
                         .result = resolved->result,
                         .filter = resolved->filter};
    Array arrays[PROBLEM_BUFFERS];
    for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++) {
        arrays[buffer] = problem_array(resolved, buffer);
        problem.type[buffer] = arrays[buffer].type;
        problem.is_complex[buffer] = arrays[buffer].is_complex;
    }
    for (int i = 0; i < resolved->rank; i++) {
        Axis axis = {.length = resolved->shape[i],
                     .transformed = has_axis(resolved->axes, i),
                     .halved = has_axis(resolved->real_axis, i),
                     .basis = resolved->basis[i],
                     .centred = {has_axis(resolved->in.centred, i), has_axis(resolved->out.centred, i)}};
        for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++) {
            axis.extent[buffer] = arrays[buffer].extent[i];
            // Only a stride that is used has been checked.
            axis.stride[buffer] = axis.extent[buffer] > 1 ? arrays[buffer].stride[i] : 0;
        }
        insert_axis(&problem, &axis);
    }
    simplify(&problem);
    return problem;
}

Canonical canonical_slice(const Canonical *problem, int axis, int64_t length) {
    Canonical slice = *problem;
    set_batch_length(&slice.axes[axis], length);
    simplify(&slice);
    return slice;
}

Array canonical_array(const Canonical *problem, Buffer buffer) {
    Array array = {.type = problem->type[buffer], .is_complex = problem->is_complex[buffer]};
    for (int i = 0; i < problem->rank; i++) {
        array.extent[i] = problem->axes[i].extent[buffer];
        array.stride[i] = problem->axes[i].stride[buffer];
    }
    return array;
}
