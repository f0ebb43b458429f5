#include "steps/lower.h"

#include "steps/draft.h"

// There and back on every axis, through a group with no axes, and a copy at each end.
enum { MAX_JOBS = 2 * (SKFFT_MAX_RANK + 1) + 2 };

// The axes that one job transforms. With none, it is a copy.
typedef struct {
    unsigned axes;
    bool is_fourier;
    bool is_awkward;    // one axis, of a length that the device does not handle
    bool touches_reals; // the real signal is on one side of it, and complex data on the other
} Group;

// In the order from signal to spectrum.
typedef struct {
    int count;
    Group items[SKFFT_MAX_RANK + 1];
} Groups;

// What a job takes, and what it gives. Between input and output lies a filter's spectrum.
typedef struct {
    Buffer from, to;
} Leg;

typedef struct {
    Arena *arena;
    const Device *device;
    const Canonical *problem;
    int count;
    Draft *drafts;
    Array data; // after the jobs so far
} Lowering;

static const Group COPY = {.is_fourier = true};
static const Leg WHOLE_WAY = {BUFFER_IN, BUFFER_OUT};

// Cosines and sines come first, while the data may still be real, and then the real axis. The axes
// that share a job come last if they can, where a filter fuses with them.
static Groups group_axes(const Lowering *lowering) {
    const Canonical *problem = lowering->problem;
    Groups groups = {0};
    unsigned handled = 0;
    unsigned awkward = 0;
    unsigned halved = 0;
    for (int i = problem->rank - 1; i >= 0; i--) {
        const Axis *axis = &problem->axes[i];
        if (axis->basis != SKFFT_FOURIER)
            groups.items[groups.count++] = (Group){.axes = 1U << i};
        else if (axis->transformed)
            *(device_handles(lowering->device, axis->length, problem->precision) ? &handled : &awkward) |=
                1U << i;
        halved |= (unsigned)axis->halved << i;
    }
    int first_fourier = groups.count;
    for (unsigned rest = handled | awkward; rest;) {
        unsigned next = rest & halved ? halved : rest & awkward ? rest & awkward : handled;
        Group group = {.axes = next & handled ? handled : next & -next, .is_fourier = true};
        group.is_awkward = group.axes & awkward;
        groups.items[groups.count++] = group;
        rest &= ~group.axes;
    }
    // With only unit Fourier axes, a copy still turns reals into complex numbers, or applies such a filter.
    bool has_complex_spectrum = problem->filter ? problem->is_complex[BUFFER_FILTER]
                                                : problem->kind == SKFFT_R2C || problem->kind == SKFFT_C2R;
    if (groups.count == first_fourier && (has_complex_spectrum || groups.count == 0))
        groups.items[groups.count++] = COPY;
    if (groups.count > first_fourier)
        groups.items[first_fourier].touches_reals = has_complex_spectrum && problem->kind != SKFFT_C2C;
    return groups;
}

static bool is_centred(const Axis *axis, Buffer buffer) {
    return buffer != BUFFER_FILTER && axis->centred[buffer];
}

// Pads or crops an axis of `points` points to what the buffer holds. Centred, index 0 is in its middle
// and the indices from the far end lie before it.
static void add_window(Draft *draft, Side *side, const Axis *axis, int index, Buffer buffer, int64_t points) {
    int64_t held = axis->extent[buffer];
    if (is_centred(axis, buffer) && held > 1)
        add_step(draft, side,
                 (Step){.kind = STEP_FOLD,
                        .axis = index,
                        .at = held - held / 2,
                        .first = {1, held / 2},
                        .second = {1, held / 2 - points},
                        .factor = 1});
    if (held < points)
        add_limit(draft, side, index, held);
}

static bool ends_at_signal(const Canonical *problem, Leg leg) {
    return problem->kind == SKFFT_C2R || (problem->filter && leg.to == BUFFER_OUT);
}

static void add_fourier(Draft *draft, const Canonical *problem, Group group, Leg leg) {
    Job *job = &draft->job;
    bool to_signal = ends_at_signal(problem, leg);
    bool is_real = false;
    for (int i = 0; i < problem->rank; i++) {
        const Axis *axis = &problem->axes[i];
        if (!has_axis(group.axes, i))
            continue;
        is_real |= axis->halved;
        add_dft(draft, (Dft){.kind = !axis->halved ? DFT_COMPLEX
                                     : to_signal   ? DFT_TO_REAL
                                                   : DFT_FROM_REAL,
                             .axis = i,
                             .length = axis->length,
                             .inputs = is_centred(axis, leg.from) ? 0 : axis->extent[leg.from],
                             .outputs = is_centred(axis, leg.to) ? 0 : axis->extent[leg.to]});
    }
    if (problem->filter && leg.from == BUFFER_IN && leg.to == BUFFER_OUT) {
        job->kind = group.axes ? JOB_CONVOLVE : JOB_FORWARD;
    } else if (is_real) {
        // The other sign of exponent conjugates the spectrum of a real signal.
        if (draft->inverse != to_signal)
            add_step(draft, to_signal ? &job->in : &job->out, (Step){.kind = STEP_CONJUGATE});
    } else if (group.axes && (!problem->filter || draft->inverse)) {
        // A call cannot reverse a filter, whose way back is always inverse.
        Step inversion = {.kind = problem->filter ? STEP_CONJUGATE : STEP_DIRECTION};
        add_step(draft, &job->in, inversion);
        add_step(draft, &job->out, inversion);
    }
    draft->after.is_complex = !(group.touches_reals && to_signal);
}

static int64_t points_on(const Canonical *problem, const Axis *axis, Buffer buffer) {
    bool is_spectrum =
        buffer == BUFFER_FILTER || problem->kind == (buffer == BUFFER_IN ? SKFFT_C2R : SKFFT_R2C);
    return axis->halved && is_spectrum ? axis->length / 2 + 1 : axis->length;
}

static Draft *add_job(Lowering *lowering, Group group, Leg leg) {
    const Canonical *problem = lowering->problem;
    Draft *draft = &lowering->drafts[lowering->count++];
    *draft = (Draft){.arena = lowering->arena,
                     .device = lowering->device,
                     .job = {.precision = problem->precision, .rank = problem->rank, .real_axis = -1},
                     .inverse = problem->inverse || leg.from == BUFFER_FILTER,
                     .is_fourier = group.is_fourier,
                     .gain = 1,
                     .before = lowering->data,
                     .after = lowering->data};
    for (int i = 0; i < problem->rank; i++)
        draft->job.length[i] = lowering->data.extent[i];
    if (group.is_fourier)
        add_fourier(draft, problem, group, leg);
    for (int i = 0; i < problem->rank; i++) {
        const Axis *axis = &problem->axes[i];
        if (!has_axis(group.axes, i))
            continue;
        if (!group.is_fourier)
            add_cosine_or_sine(draft, i, axis->length,
                               draft->inverse ? inverse_basis(axis->basis) : axis->basis,
                               problem->orthogonal);
        add_window(draft, &draft->job.in, axis, i, leg.from, points_on(problem, axis, leg.from));
        add_window(draft, &draft->job.out, axis, i, leg.to, points_on(problem, axis, leg.to));
        draft->after.extent[i] = axis->extent[leg.to];
    }
    lowering->data = draft->after;
    return draft;
}

static void add_multiplier(Draft *draft, Side *side, const Canonical *problem, Buffer buffer) {
    Array array = canonical_array(problem, buffer);
    if (array.type)
        add_step(draft, side, (Step){.kind = STEP_MULTIPLY, .view = array_view(&array, buffer)});
}

// The innermost group goes there and back in one job if it can. Otherwise the filter multiplies the
// spectrum as it is stored.
static void add_filtering(Lowering *lowering, const Groups *groups) {
    const Canonical *problem = lowering->problem;
    const Step conjugate = {.kind = STEP_CONJUGATE};
    Group innermost = groups->items[groups->count - 1];
    bool fuses = innermost.is_fourier && innermost.axes && !innermost.is_awkward;
    int outer_count = groups->count - fuses;
    for (int i = 0; i < outer_count; i++)
        add_job(lowering, groups->items[i], (Leg){BUFFER_IN, BUFFER_FILTER});
    if (fuses) {
        Draft *draft = add_job(lowering, innermost, WHOLE_WAY);
        Array filter = canonical_array(problem, BUFFER_FILTER);
        draft->job.filter.view = array_view(&filter, BUFFER_FILTER);
        if (problem->filter == SKFFT_CORRELATE)
            add_step(draft, &draft->job.filter, conjugate);
    } else {
        Draft *draft = &lowering->drafts[lowering->count - 1];
        bool conjugates = problem->filter == SKFFT_CORRELATE && problem->is_complex[BUFFER_FILTER];
        if (conjugates)
            add_step(draft, &draft->job.out, conjugate);
        add_multiplier(draft, &draft->job.out, problem, BUFFER_FILTER);
        if (conjugates)
            add_step(draft, &draft->job.out, conjugate);
    }
    for (int i = outer_count - 1; i >= 0; i--)
        add_job(lowering, groups->items[i], (Leg){BUFFER_FILTER, BUFFER_OUT});
}

static void add_output_steps(Lowering *lowering) {
    const Canonical *problem = lowering->problem;
    Draft *last = &lowering->drafts[lowering->count - 1];
    bool needs_complex_values = problem->result || problem->is_complex[BUFFER_OUT_MULTIPLIER] ||
                                problem->is_complex[BUFFER_OUT] != lowering->data.is_complex;
    if (!last->is_fourier && needs_complex_values)
        last = add_job(lowering, COPY, WHOLE_WAY);
    Step scale = {.kind = STEP_SCALE, .factor = problem->scale, .inverse_factor = problem->inverse_scale};
    for (int i = 0; i < lowering->count; i++) {
        scale.factor *= lowering->drafts[i].gain;
        scale.inverse_factor *= lowering->drafts[i].gain;
    }
    if (scale.factor != 1 || scale.inverse_factor != 1)
        add_step(last, &last->job.out, scale);
    add_multiplier(last, &last->job.out, problem, BUFFER_OUT_MULTIPLIER);
    if (problem->result)
        add_step(last, &last->job.out,
                 (Step){.kind = problem->result == SKFFT_POWER ? STEP_POWER : STEP_MAGNITUDE});
    last->after.is_complex = problem->is_complex[BUFFER_OUT];
    lowering->data = last->after;
}

static void add_jobs(Lowering *lowering) {
    const Canonical *problem = lowering->problem;
    Groups groups = group_axes(lowering);
    // A job that takes the parts separately cannot multiply by a complex number.
    if (problem->kind == SKFFT_C2C && !groups.items[0].is_fourier &&
        problem->is_complex[BUFFER_IN_MULTIPLIER])
        add_job(lowering, COPY, WHOLE_WAY);
    if (problem->filter)
        add_filtering(lowering, &groups);
    for (int i = 0; !problem->filter && i < groups.count; i++)
        add_job(lowering, groups.items[problem->kind == SKFFT_C2R ? groups.count - 1 - i : i], WHOLE_WAY);
    add_multiplier(lowering->drafts, &lowering->drafts->job.in, problem, BUFFER_IN_MULTIPLIER);
    add_output_steps(lowering);
}

// Makes real and imaginary parts one more batch axis, the innermost.
static void split_parts(Job *job) {
    View *views[] = {&job->in.view, &job->out.view};
    for (int side = 0; side < 2; side++) {
        views[side]->is_complex = false;
        for (int i = 0; i < job->rank; i++)
            views[side]->stride[i] *= 2;
        views[side]->stride[job->rank] = 1;
    }
    job->length[job->rank] = job->output_extent[job->rank] = 2;
    job->rank++;
}

Lowered lower_problem(Arena *arena, const Device *device, const Canonical *problem, bool in_place) {
    Draft drafts[MAX_JOBS];
    Lowering lowering = {arena, device, problem, 0, drafts, canonical_array(problem, BUFFER_IN)};
    add_jobs(&lowering);
    while (!place_data(drafts, lowering.count, problem, in_place))
        add_job(&lowering, COPY, WHOLE_WAY);
    Lowered lowered = {lowering.count, ARENA_NEW(arena, Job, lowering.count)};
    for (int i = 0; i < lowered.count; i++) {
        lowered.jobs[i] = drafts[i].job;
        if (takes_parts_separately(&drafts[i]))
            split_parts(&lowered.jobs[i]);
    }
    return lowered;
}
