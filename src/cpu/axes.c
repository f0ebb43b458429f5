// Reduces a transform over several axes to passes over lines, in an order that keeps data in the cache:
// all the inner axes of a slab are finished before the next slab is touched.
#include "cpu/pass.h"

// Slabs this small stay in the first cache from one axis to the next.
enum { SLAB_BYTES = L1_BYTES / 2, SLAB_COLUMN_BYTES = 512 };

static bool is_transformed(const Shape *shape, int axis) {
    return shape->transformed >> axis & 1;
}

static int last_transformed(const Shape *shape) {
    return 31 - __builtin_clz(shape->transformed);
}

// Real columns in place overwrite their neighbours, so they must all go to one call.
static bool is_indivisible(const Shape *shape) {
    return shape->form != COMPLEX && shape->in_place && !is_transformed(shape, shape->rank - 1);
}

static int64_t spectrum_length(const Shape *shape, int axis) {
    int64_t length = shape->axes[axis].length;
    return shape->form != COMPLEX && axis == last_transformed(shape) ? length / 2 + 1 : length;
}

static int64_t bytes_of(const Planner *planner, const Shape *shape, unsigned axes) {
    int64_t bytes = planner->point_bytes;
    for (int axis = 0; axis < shape->rank; axis++)
        bytes *= axes >> axis & 1 ? spectrum_length(shape, axis) : 1;
    return bytes;
}

// A loop over the batch axes, merged where they are contiguous. It has at least one.
static Loop batch_loop(const Planner *planner, const Shape *shape) {
    Loop loop = {
        .variable = -1, .multiple = 1, .threads = threads_for(bytes_of(planner, shape, ~0U), shape->threads)};
    for (int i = 0; i < shape->rank; i++) {
        Axis axis = shape->axes[i];
        // Passes take the last axis to be contiguous, so no other may take its place.
        if (is_transformed(shape, i) || (axis.length == 1 && i < shape->rank - 1))
            continue;
        Axis *outer = loop.rank ? &loop.axes[loop.rank - 1] : NULL;
        if (outer && i != shape->variable && outer->in == axis.length * axis.in &&
            outer->out == axis.length * axis.out) {
            loop.multiple *= loop.variable == loop.rank - 1 ? axis.length : 1;
            *outer = (Axis){outer->length * axis.length, axis.in, axis.out};
            continue;
        }
        loop.variable = i == shape->variable ? loop.rank : loop.variable;
        loop.axes[loop.rank++] = axis;
    }
    if (loop.rank == 0)
        loop.axes[loop.rank++] = (Axis){1, planner->point_bytes, planner->point_bytes};
    return loop;
}

static Pass *plan_one_axis(const Planner *planner, const Shape *shape) {
    Loop loop = batch_loop(planner, shape);
    Lines lines = {shape->form,
                   shape->axes[__builtin_ctz(shape->transformed)],
                   loop.axes[loop.rank - 1],
                   shape->in_place,
                   1,
                   shape->matrix};
    Pass *serial = plan_lines(planner, lines);
    // Threads should not split a vector of lines, nor a cache line of columns.
    bool is_long =
        lines.points.length * planner->point_bytes >= L1_BYTES && is_transformed(shape, shape->rank - 1);
    loop.grain = is_indivisible(shape) ? lines.lines.length : is_long ? 1 : MAX_LANES;
    loop.most = lines.lines.length;
    lines.threads = loop.threads;
    return loop_or_child(planner, loop, serial,
                         loop_threads(&loop, serial) < loop.threads ? plan_lines(planner, lines) : NULL);
}

// One slab: the transformed axes, and some of one batch axis.
static Shape slab_of(const Shape *shape, Axis batch) {
    Shape slab = *shape;
    bool is_inner = !is_transformed(shape, shape->rank - 1);
    slab.rank = !is_inner;
    slab.transformed = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (is_transformed(shape, axis)) {
            slab.transformed |= 1U << slab.rank;
            slab.given[slab.rank] = shape->given[axis];
            slab.wanted[slab.rank] = shape->wanted[axis];
            slab.axes[slab.rank++] = shape->axes[axis];
        }
    }
    slab.variable = is_inner ? slab.rank++ : 0;
    slab.axes[slab.variable] = batch;
    return slab;
}

// Where the data is between the two passes of a sequence.
typedef enum { IN_OUTPUT, IN_INPUT, IN_SCRATCH } Halfway;

typedef struct {
    Pass pass;
    Halfway halfway;
    size_t halfway_bytes; // of scratch
} Sequence;

static void run_sequence(const Pass *pass, const Call *call) {
    const Sequence *self = (const Sequence *)pass;
    char *halfway = self->halfway == IN_OUTPUT  ? call->out
                    : self->halfway == IN_INPUT ? (char *)call->in
                                                : call->scratch;
    char *scratch = call->scratch + self->halfway_bytes;
    run_pass(pass->children[0],
             &(Call){call->in, halfway, scratch, call->lines, call->gain, call->inverse, call->ahead});
    run_pass(pass->children[1],
             &(Call){halfway, call->out, scratch, call->lines, 1, call->inverse, call->ahead});
}

// Makes the first pass end, and the second start, halfway. Returns the bytes of scratch that takes.
static size_t meet_halfway(const Planner *planner, const Shape *shape, Halfway halfway, Shape *first,
                           Shape *second) {
    ptrdiff_t dense = planner->point_bytes;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        Axis ends = shape->axes[axis];
        // Along the last axis, points are contiguous and complex.
        ptrdiff_t step = halfway == IN_SCRATCH || axis == shape->rank - 1 ? dense
                         : halfway == IN_INPUT                            ? ends.in
                                                                          : ends.out;
        // A spectrum that replaces real columns has half their rows, each twice as long.
        if (halfway == IN_INPUT && shape->form == REAL_FORWARD && axis == last_transformed(shape))
            step = 2 * ends.in;
        first->axes[axis].out = second->axes[axis].in = step;
        dense *= spectrum_length(shape, axis);
    }
    first->in_place |= halfway == IN_INPUT;
    second->in_place |= halfway == IN_OUTPUT;
    second->may_destroy = true;
    return halfway == IN_SCRATCH ? whole_lines(dense) : 0;
}

// The outermost transformed axis comes after the others, unless the real one must be last or it crops.
// The others skip its slabs that hold only padding, or that nobody wants.
static Pass *plan_sequence(const Planner *planner, const Shape *shape) {
    static const PassKind kind = {"axes", run_sequence, NULL};
    Sequence *self = NEW_PASS(planner, Sequence, &kind, NULL, __builtin_popcount(shape->transformed));
    int axis = __builtin_ctz(shape->transformed);
    bool is_backward = shape->form == REAL_BACKWARD;
    bool outer_first = is_backward || (shape->form == COMPLEX && shape->wanted[axis] < shape->given[axis]);
    bool skips_padding = !outer_first && shape->may_destroy && shape->given[axis] < shape->axes[axis].length;
    Shape outer = *shape;
    Shape inner = *shape;
    outer.form = COMPLEX;
    outer.transformed = 1U << axis;
    outer.axes[last_transformed(shape)].length = spectrum_length(shape, last_transformed(shape));
    inner.transformed ^= outer.transformed;
    if (outer_first || skips_padding)
        inner.axes[axis].length = outer_first ? shape->wanted[axis] : shape->given[axis];
    if (is_backward || skips_padding)
        self->halfway = shape->may_destroy ? IN_INPUT : IN_SCRATCH;
    Shape *first = outer_first ? &outer : &inner;
    Shape *second = outer_first ? &inner : &outer;
    self->halfway_bytes = meet_halfway(planner, shape, self->halfway, first, second);
    Pass **children = self->pass.children;
    children[0] = plan_axes(planner, *first);
    children[1] = plan_axes(planner, *second);
    self->pass.scratch_bytes =
        self->halfway_bytes + max64(children[0]->scratch_bytes, children[1]->scratch_bytes);
    return &self->pass;
}

static int64_t whole_vectors(int64_t lines) {
    return lines > MAX_LANES ? lines / MAX_LANES * MAX_LANES : max64(1, lines);
}

int64_t slab_lines(const Planner *planner, int64_t bytes_each, int64_t count, bool are_interleaved) {
    int64_t lines = SLAB_BYTES / bytes_each;
    if (are_interleaved) {
        int64_t affordable = GROUP_SCRATCH_LIMIT / bytes_each;
        int64_t cached = max64(MAX_LANES, L2_BYTES / 2 / bytes_each);
        lines = max64(lines, min64(min64(affordable, cached), SLAB_COLUMN_BYTES / planner->point_bytes));
    }
    return min64(count, whole_vectors(lines));
}

// A slab of interleaved transforms is short runs far apart, which the caches hold badly. If it would not
// fit them anyway, each axis does better to sweep all the transforms that the scratch allows.
static int64_t choose_slab(const Planner *planner, const Shape *shape, int64_t count) {
    int64_t bytes_each = bytes_of(planner, shape, shape->transformed);
    bool are_interleaved = !is_transformed(shape, shape->rank - 1);
    if (is_indivisible(shape))
        return count;
    if (!are_interleaved || bytes_each * (SLAB_COLUMN_BYTES / planner->point_bytes) <= L2_BYTES)
        return slab_lines(planner, bytes_each, count, are_interleaved);
    bool needs_scratch = shape->form == REAL_BACKWARD && !shape->may_destroy;
    return needs_scratch ? min64(count, whole_vectors(GROUP_SCRATCH_LIMIT / bytes_each)) : count;
}

// A slab's rows, as many as follow each other at one pitch on both sides.
static Ahead padded_rows(const Planner *planner, const Shape *slab) {
    int last = slab->rank - 1;
    Axis rows = slab->axes[last - 1];
    for (const Axis *outer = &slab->axes[last - 1]; outer-- > slab->axes;)
        if (outer->in == rows.length * rows.in && outer->out == rows.length * rows.out)
            rows.length *= outer->length;
    return (Ahead){.rows = rows.length,
                   .bytes = bytes_of(planner, slab, 1U << last),
                   .stride = rows.in,
                   .drift = rows.out - rows.in};
}

// Memory would be idle during a slab's later axes, so small slabs prefetch the next.
static Ahead next_slab(const Planner *planner, const Shape *slab, Axis batch) {
    int64_t bytes = bytes_of(planner, slab, ~0U);
    if (!is_transformed(slab, slab->rank - 1) || bytes > PREFETCHED_SLAB_BYTES ||
        planner->job_bytes <= PREFETCHED_BYTES)
        return (Ahead){0};
    ptrdiff_t run = batch.length * batch.in;
    return run > 0 && run <= 2 * bytes ? (Ahead){.rows = 1, .bytes = run} : padded_rows(planner, slab);
}

Pass *plan_axes(const Planner *planner, Shape shape) {
    if (__builtin_popcount(shape.transformed) == 1)
        return plan_one_axis(planner, &shape);
    Loop loop = batch_loop(planner, &shape);
    Axis batch = loop.axes[loop.rank - 1];
    batch.length = choose_slab(planner, &shape, batch.length);
    loop.grain = loop.most = batch.length;
    Shape slab = slab_of(&shape, batch);
    // The batch axis of a slab that always has all of it can merge with other axes.
    Axis all = loop.axes[loop.rank - 1];
    if (batch.length == all.length && loop.variable != loop.rank - 1)
        slab.variable = -1;
    slab.threads = 1;
    loop.next = next_slab(planner, &slab, batch);
    Pass *serial = plan_sequence(planner, &slab);
    slab.threads = threads_within(bytes_of(planner, &slab, ~0U), loop.threads);
    return loop_or_child(planner, loop, serial,
                         loop_threads(&loop, serial) < slab.threads ? plan_sequence(planner, &slab) : NULL);
}
