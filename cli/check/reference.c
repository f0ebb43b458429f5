#include "check/reference.h"
#include <stdlib.h>

Reference reference_create(const Layout *layout) {
    const skfft_problem *p = &layout->problem;
    Reference reference = {.layout = layout};
    bool orthogonal = p->norm == SKFFT_NORM_ORTHO && !p->filter;
    for (int axis = 0; axis < p->rank; axis++) {
        if (!has_axis(p->axes, axis))
            continue;
        skfft_direction direction = p->filter ? SKFFT_FORWARD : p->direction;
        reference.first[axis] = dft_create(p->basis[axis], p->shape[axis], direction, orthogonal);
        if (p->filter)
            reference.second[axis] = dft_create(p->basis[axis], p->shape[axis], SKFFT_INVERSE, false);
    }
    return reference;
}

void reference_destroy(Reference *reference) {
    for (int axis = 0; axis < SKFFT_MAX_RANK; axis++) {
        dft_destroy(reference->first[axis]);
        dft_destroy(reference->second[axis]);
    }
}

// Where an index of a buffer lies in the whole signal of its member.
static int64_t signal_place(const skfft_problem *p, const skfft_side *side, const Index *index) {
    int64_t place = 0;
    for (int axis = 0; axis < p->rank; axis++)
        if (has_axis(p->axes, axis)) {
            int64_t at = index->at[axis] - (has_axis(side->centred, axis) ? side->shape[axis] / 2 : 0);
            place = place * p->shape[axis] + (at < 0 ? at + p->shape[axis] : at);
        }
    return place;
}

// A real signal is the real part of the transform of its half spectrum, with these weights.
static int half_weight(const Layout *layout, const Index *index) {
    if (!layout->halved)
        return 1;
    int axis = __builtin_ctz(layout->halved);
    int64_t twice = 2 * index->at[axis], n = layout->problem.shape[axis];
    return twice > n ? 0 : twice == 0 || twice == n ? 1 : 2;
}

// An array that the problem lacks is all ones.
static Complex value_at(const Layout *layout, Role role, const Index *index) {
    const Array *array = &layout->arrays[role];
    return array->parts ? read_element(array, element_place(array, index)) : 1;
}

static void load(const Layout *layout, Index index, Complex *signal) {
    const skfft_problem *p = &layout->problem;
    do {
        int weight = p->kind == SKFFT_C2R ? half_weight(layout, &index) : 1;
        signal[signal_place(p, &p->in, &index)] =
            weight * value_at(layout, IN, &index) * value_at(layout, IN_MULTIPLIER, &index);
    } while (next_index(&index, p->in.shape, p->axes));
}

static void transform(const skfft_problem *p, Dft *const *dfts, Complex *signal) {
    enum { WORTH_THREADS = 1 << 14 }; // points: some milliseconds of work
    int64_t size = index_count(p->shape, p->axes), stride = size;
    for (int axis = 0; axis < p->rank; axis++) {
        if (!dfts[axis])
            continue;
        int64_t n = p->shape[axis];
        stride /= n;
#pragma omp parallel for num_threads(reference_threads) if (size >= WORTH_THREADS)
        for (int64_t line = 0; line < size / n; line++)
            dft_run(dfts[axis], signal + line / stride * stride * n + line % stride, stride);
    }
}

static void apply_filter(const Layout *layout, Index index, Complex *signal) {
    const skfft_problem *p = &layout->problem;
    do {
        int weight = half_weight(layout, &index);
        Complex filter = weight ? weight * value_at(layout, FILTER, &index) : 0;
        *signal++ *= p->filter == SKFFT_CORRELATE ? conjl(filter) : filter;
    } while (next_index(&index, p->shape, p->axes));
}

Member reference_member(const Reference *reference, const Index *index) {
    const Layout *layout = reference->layout;
    const skfft_problem *p = &layout->problem;
    int64_t size = index_count(p->shape, p->axes);
    Member member = {.signal = allocate(size, sizeof(Complex))};
    Index first = *index;
    set_index(&first, p->shape, p->axes, 0);

    load(layout, first, member.signal);
    transform(p, reference->first, member.signal);
    if (p->filter) {
        apply_filter(layout, first, member.signal);
        transform(p, reference->second, member.signal);
    }
    long double gain = layout_gain(layout);
    bool is_real = p->kind == SKFFT_C2R || p->kind == SKFFT_R2R;
    for (int64_t i = 0; i < size; i++) {
        member.signal[i] *= gain;
        // The imaginary part that a half spectrum leaves is as large as the real part.
        member.typical += squared(member.signal[i]) / (is_real && layout->halved ? 2 * size : size);
        if (is_real)
            member.signal[i] = creall(member.signal[i]);
    }
    if (p->result == SKFFT_POWER)
        member.typical *= member.typical;
    return member;
}

Complex reference_output(const Reference *reference, const Member *member, const Index *index) {
    const Layout *layout = reference->layout;
    const skfft_problem *p = &layout->problem;
    Complex value = member->signal[signal_place(p, &p->out, index)] * value_at(layout, OUT_MULTIPLIER, index);
    return p->result == SKFFT_POWER ? squared(value) : p->result == SKFFT_MAGNITUDE ? cabsl(value) : value;
}

void member_destroy(Member *member) {
    free(member->signal);
}

Complex fourier_term(const skfft_problem *p, const Index *in, const Index *out) {
    long double turns = 0;
    for (int axis = 0; axis < p->rank; axis++)
        if (has_axis(p->axes, axis))
            turns += (long double)(int64_t)((__int128)in->at[axis] * out->at[axis] % p->shape[axis]) /
                     p->shape[axis];
    return turn(p->direction * turns);
}

Complex direct_sum(const Layout *layout, const Index *index) {
    enum { RUN = 512 }; // points summed by Horner's rule, whose error grows with their number
    const skfft_problem *p = &layout->problem;
    const Array *in = &layout->arrays[IN];
    int last = 31 - __builtin_clz(p->axes);
    Index runs = {0};
    for (int axis = 0; axis < p->rank; axis++)
        runs.at[axis] = axis == last ? (in->shape[axis] + RUN - 1) / RUN : in->shape[axis];
    int64_t run_count = index_count(runs.at, p->axes);
    Complex step = turn((long double)p->direction * index->at[last] / p->shape[last]), total = 0;

#pragma omp parallel for num_threads(reference_threads)
    for (int thread = 0; thread < reference_threads; thread++) {
        Complex part = 0;
        for (int64_t run = thread; run < run_count; run += reference_threads) {
            Index start = *index;
            set_index(&start, runs.at, p->axes, run);
            start.at[last] *= RUN;
            Index at = start;
            at.at[last] = least(start.at[last] + RUN, in->shape[last]);
            Complex sum = 0;
            for (int64_t place = element_place(in, &at); at.at[last]-- > start.at[last];) {
                Complex value = read_element(in, place -= in->strides[last]);
                sum = sum * step + (p->kind == SKFFT_C2R ? half_weight(layout, &at) * value : value);
            }
            part += sum * fourier_term(p, &start, index);
        }
#pragma omp critical
        total += part;
    }
    return layout_gain(layout) * (p->kind == SKFFT_C2R ? creall(total) : total);
}
