#include "check/draw.h"
#include "check/layout.h"
#include <string.h>

int64_t smooth_below(int64_t n, int largest_prime) {
    while (rough_part(n, largest_prime) > 1)
        n--;
    return n;
}

int64_t random_length(Random *random, int64_t low, int64_t limit) {
    static const int largest_primes[] = {2, 2, 3, 5, 7, 7, 13, 31};
    int64_t n = random_magnitude(random, low, limit);
    return one_in(random, 3) ? n : smooth_below(n, RANDOM_CHOICE(random, largest_primes));
}

static void shuffle(Random *random, int *order, int count) {
    for (int i = 0; i < count; i++) {
        int j = (int)random_between(random, 0, i);
        order[i] = j < i ? order[j] : i;
        order[j] = i;
    }
}

static unsigned random_subset(Random *random, unsigned axes) {
    return (unsigned)random_bits(random) & axes;
}

static int random_axis(Random *random, unsigned axes) {
    for (;;) {
        int axis = (int)random_between(random, 0, SKFFT_MAX_RANK - 1);
        if (has_axis(axes, axis))
            return axis;
    }
}

static void draw_shape(Random *random, skfft_problem *p, int64_t max_points) {
    static const int ranks[] = {1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5};
    p->rank =
        one_in(random, 30) ? (int)random_between(random, 6, SKFFT_MAX_RANK) : RANDOM_CHOICE(random, ranks);
    unsigned all = (1U << p->rank) - 1;
    p->axes = one_in(random, 2) ? all & ~1U : random_subset(random, all);
    if (!p->axes)
        p->axes = all;
    int order[SKFFT_MAX_RANK];
    shuffle(random, order, p->rank);
    int64_t points = random_magnitude(random, most(1, max_points / 16), max_points);
    for (int i = 0; i < p->rank; i++) {
        // An axis may take twice its share of the logarithm, so that long and short axes meet.
        int64_t limit = (int64_t)pow((double)points, fmin(1, 2.0 / (p->rank - i)));
        bool takes_the_rest = i == p->rank - 1 && !one_in(random, 8);
        p->shape[order[i]] = random_length(random, takes_the_rest ? (limit + 1) / 2 : 1, limit);
        points /= p->shape[order[i]];
    }
}

static void draw_types(Random *random, skfft_problem *p, bool fused) {
    static const skfft_type floats[] = {SKFFT_F32, SKFFT_F32, SKFFT_F32, SKFFT_F32, SKFFT_F32,
                                        SKFFT_F64, SKFFT_F64, SKFFT_F64, SKFFT_F16, SKFFT_BF16};
    p->in.type = p->out.type = RANDOM_CHOICE(random, floats);
    if (fused && one_in(random, 4))
        p->in.type = one_in(random, 2)   ? RANDOM_CHOICE(random, floats)
                     : one_in(random, 2) ? SKFFT_I8
                                         : SKFFT_I16;
}

static void draw_bases(Random *random, skfft_problem *p, bool fused) {
    bool is_cosine_kind = p->kind == SKFFT_R2R && !p->filter;
    unsigned fourier = is_cosine_kind               ? 0
                       : fused && one_in(random, 5) ? random_subset(random, p->axes)
                                                    : p->axes;
    if (!fourier && (p->kind == SKFFT_R2C || p->kind == SKFFT_C2R))
        fourier = p->axes;
    for (int axis = 0; axis < p->rank; axis++)
        if (has_axis(p->axes & ~fourier, axis))
            p->basis[axis] = random_between(random, p->shape[axis] > 1 ? SKFFT_DCT1 : SKFFT_DCT2, SKFFT_DST4);
    if (fourier && p->kind != SKFFT_C2C)
        p->real_axis = 1U << (one_in(random, 4) ? random_axis(random, fourier) : 31 - __builtin_clz(fourier));
}

// Strides that never overlap: packed, padded, interleaved, permuted or reversed.
static void draw_strides(Random *random, int64_t *strides, const int64_t *shape, int rank,
                         unsigned broadcast) {
    int order[SKFFT_MAX_RANK];
    shuffle(random, order, rank);
    bool permuted = one_in(random, 3), padded = one_in(random, 2), reversed = one_in(random, 4);
    int64_t stride = one_in(random, 4) ? random_between(random, 2, 3) : 1;
    for (int i = 0; i < rank; i++) {
        int axis = permuted ? order[i] : rank - 1 - i;
        if (has_axis(broadcast, axis))
            continue;
        strides[axis] = reversed && one_in(random, 2) ? -stride : stride;
        stride = stride * shape[axis] + (padded ? random_between(random, 0, 5) : 0);
    }
}

static void draw_side_steps(Random *random, const skfft_problem *p, skfft_side *side, bool is_complex,
                            unsigned halved) {
    for (int axis = 0; axis < p->rank; axis++)
        if (has_axis(p->axes, axis) && one_in(random, 5))
            side->shape[axis] =
                (one_in(random, 2) ? random_between : random_magnitude)(random, 1, side->shape[axis]);
    if (one_in(random, 5))
        side->centred = random_subset(random, p->axes & ~halved);
    if (one_in(random, 4)) {
        side->multiplier = is_complex && one_in(random, 2) ? SKFFT_COMPLEX_MULTIPLIER : SKFFT_REAL_MULTIPLIER;
        draw_strides(random, side->multiplier_strides, side->shape, p->rank, random_subset(random, ~0U));
    }
}

static void draw_steps(Random *random, skfft_problem *p, const int64_t *spectrum) {
    bool complex_in = p->kind == SKFFT_C2C || p->kind == SKFFT_C2R;
    p->real_input = complex_in && one_in(random, 8);
    bool complex_out = p->kind == SKFFT_C2C || p->kind == SKFFT_R2C;
    draw_side_steps(random, p, &p->in, complex_in, p->kind == SKFFT_C2R ? p->real_axis : 0);
    draw_side_steps(random, p, &p->out, complex_out, p->kind == SKFFT_R2C ? p->real_axis : 0);
    if (p->kind == SKFFT_C2C && one_in(random, 8)) // as most users who centre do
        p->in.centred = p->out.centred = p->axes;
    if (complex_out && one_in(random, 5))
        p->result = one_in(random, 2) ? SKFFT_POWER : SKFFT_MAGNITUDE;
    if (p->filter && one_in(random, 2))
        draw_strides(random, p->filter_strides, spectrum, p->rank, random_subset(random, ~p->axes));
    if (one_in(random, 2))
        p->norm = random_between(random, SKFFT_NORM_BACKWARD, SKFFT_NORM_FORWARD);
    if (one_in(random, 4))
        p->scale = (one_in(random, 4) ? -0.1 : 0.1) * random_between(random, 1, 30);
    // These would overflow half precision.
    if (p->out.type == SKFFT_F16 && (is_integer(p->in.type) || p->result == SKFFT_POWER))
        p->out.type = SKFFT_BF16;
}

static void draw_layout(Random *random, skfft_problem *p, bool fused) {
    static const skfft_placement placements[] = {SKFFT_OUT_OF_PLACE, SKFFT_OUT_OF_PLACE, SKFFT_OUT_OF_PLACE,
                                                 SKFFT_IN_PLACE,     SKFFT_IN_PLACE,     SKFFT_EITHER_PLACE};
    p->placement = RANDOM_CHOICE(random, placements);
    if (one_in(random, 2))
        return;
    draw_strides(random, p->in.strides, p->in.shape, p->rank, 0);
    draw_strides(random, p->out.strides, p->out.shape, p->rank, 0);
    bool same_shapes = memcmp(p->in.shape, p->out.shape, sizeof p->in.shape) == 0;
    if (same_shapes && !one_in(random, 3))
        memcpy(p->out.strides, p->in.strides, sizeof p->in.strides);
    if (fused && p->placement == SKFFT_OUT_OF_PLACE && p->rank > 1 && one_in(random, 4))
        p->in.strides[0] /= random_between(random, 2, 4); // overlapping frames
}

skfft_problem random_problem(Random *random, int64_t max_points, bool fused) {
    static const skfft_kind kinds[] = {SKFFT_C2C, SKFFT_C2C, SKFFT_R2C, SKFFT_C2R};
    skfft_problem p = {.kind = fused && one_in(random, 4) ? SKFFT_R2R : RANDOM_CHOICE(random, kinds)};
    if (fused && (p.kind == SKFFT_C2C || p.kind == SKFFT_R2R) && one_in(random, 3))
        p.filter = one_in(random, 2) ? SKFFT_CONVOLVE : SKFFT_CORRELATE;
    draw_shape(random, &p, max_points);
    draw_types(random, &p, fused);
    draw_bases(random, &p, fused);
    if (!p.filter && (p.kind == SKFFT_C2C || p.kind == SKFFT_R2R || fused) && one_in(random, 2))
        p.direction = one_in(random, 4) ? SKFFT_FORWARD : SKFFT_INVERSE;

    int64_t spectrum[SKFFT_MAX_RANK] = {0};
    for (int axis = 0; axis < p.rank; axis++)
        spectrum[axis] = has_axis(p.real_axis, axis) ? p.shape[axis] / 2 + 1 : p.shape[axis];
    memcpy(p.in.shape, p.kind == SKFFT_C2R ? spectrum : p.shape, sizeof spectrum);
    memcpy(p.out.shape, p.kind == SKFFT_R2C ? spectrum : p.shape, sizeof spectrum);
    if (fused)
        draw_steps(random, &p, spectrum);
    draw_layout(random, &p, fused);

    // Shapes that are the defaults only lengthen the text.
    if (memcmp(p.in.shape, p.kind == SKFFT_C2R ? spectrum : p.shape, sizeof spectrum) == 0)
        memset(p.in.shape, 0, sizeof spectrum);
    if (memcmp(p.out.shape, p.kind == SKFFT_R2C ? spectrum : p.shape, sizeof spectrum) == 0)
        memset(p.out.shape, 0, sizeof spectrum);
    return p;
}
