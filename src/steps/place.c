// Chooses where the data lies between the jobs of a plan.
#include "math/integer.h"
#include "steps/draft.h"
#include "steps/lower.h"

#include <string.h>

// The temporary has two halves, so that a job can always write where it does not read.
typedef enum { PLACE_OUT, PLACE_FIRST_HALF, PLACE_SECOND_HALF } Place;

static const Step *next_move(const Side *side, int axis, int *position) {
    while (*position < side->step_count)
        if (moves_index(&side->steps[(*position)++], axis))
            return &side->steps[*position - 1];
    return NULL;
}

static bool same_affine(Affine a, Affine b) {
    return a.scale == b.scale && a.offset == b.offset;
}

static bool sides_move_alike(const Job *job, int axis) {
    for (int in = 0, out = 0;;) {
        const Step *a = next_move(&job->in, axis, &in);
        const Step *b = next_move(&job->out, axis, &out);
        if (!a || !b)
            return !a && !b;
        if (a->kind != b->kind || a->at != b->at || !same_affine(a->first, b->first) ||
            !same_affine(a->second, b->second))
            return false;
    }
}

// At one address, each piece of `after` along these axes overlaps only its namesake in the draft's input.
static bool pieces_coincide(const Draft *draft, const Array *before, const Array *after, unsigned axes) {
    // In types of two sizes, the real part of one side lies over the imaginary part of the other.
    if (takes_parts_separately(draft) && type_bytes(before->type) != type_bytes(after->type))
        return false;
    Layout in = array_layout(before, draft->job.rank);
    Layout out = array_layout(after, draft->job.rank);
    return layouts_coincide(&in, &out, axes);
}

// The condition of Job.in_place.
static bool can_share_memory(const Draft *draft, const Array *before, const Array *after) {
    const Job *job = &draft->job;
    bool is_chirp_convolution = job->filter.view.buffer == BUFFER_TABLE;
    unsigned line = is_chirp_convolution ? job->transformed : job->real_axis < 0 ? 0 : 1U << job->real_axis;
    for (int axis = 0; axis < job->rank; axis++)
        if (!has_axis(line, axis) && !sides_move_alike(job, axis))
            return false;
    return pieces_coincide(draft, before, after, line);
}

static bool output_can_hold(const Canonical *problem, const Array *data) {
    for (int i = 0; i < problem->rank; i++)
        if (data->extent[i] > problem->axes[i].extent[BUFFER_OUT])
            return false;
    return !problem->callbacks.of[BUFFER_OUT] && problem->type[BUFFER_OUT] == problem->precision &&
           problem->is_complex[BUFFER_OUT] == data->is_complex;
}

// Sets the type and strides that the data has in that place, and returns its size if packed.
static int64_t lay_out(Array *data, Place place, const Canonical *problem) {
    int64_t elements = 1;
    data->type = problem->precision;
    for (int i = problem->rank - 1; i >= 0; i--) {
        data->stride[i] = place == PLACE_OUT ? problem->axes[i].stride[BUFFER_OUT] : elements;
        elements *= data->extent[i];
    }
    return round_up(elements * array_element_bytes(data), WORK_ALIGNMENT);
}

// Settles the input of `draft`, whose output is already in `next`. `first` is the job before it, if
// that one reads the plan's input and the plan is in place.
static Place choose_place(Draft *draft, Place next, const Draft *first, const Canonical *problem) {
    Array *data = &draft->before;
    for (Place place = output_can_hold(problem, data) ? PLACE_OUT : PLACE_FIRST_HALF;; place++) {
        lay_out(data, place, problem);
        if (place == PLACE_OUT && first && !can_share_memory(first, &first->before, data))
            continue;
        if (place != next || can_share_memory(draft, data, &draft->after))
            return place;
    }
}

// The bits of Job.merges, once the views are settled.
static unsigned find_merges(const Draft *last, int earlier, bool in_place) {
    const View *out = &last->job.out.view;
    unsigned axes = last->job.transformed;
    unsigned merges = 0;
    for (int n = 1; n <= earlier; n++) {
        const Draft *first = last - n;
        const View *in = &first->job.in.view;
        Buffer read = in_place && in->buffer == BUFFER_IN ? BUFFER_OUT : in->buffer;
        axes |= first->job.transformed;
        if (read != out->buffer || in->offset != out->offset ||
            pieces_coincide(first, &first->before, &last->after, axes))
            merges |= 1U << n;
    }
    return merges;
}

bool place_data(Draft *drafts, int count, const Canonical *problem, bool in_place) {
    Draft *last = &drafts[count - 1];
    drafts->before = canonical_array(problem, BUFFER_IN);
    last->after = canonical_array(problem, BUFFER_OUT);
    if (count == 1 && in_place && !can_share_memory(last, &last->before, &last->after))
        return false;
    drafts->job.in.view = array_view(&drafts->before, BUFFER_IN);
    last->job.out.view = array_view(&last->after, BUFFER_OUT);
    drafts->job.in.view.callback = problem->callbacks.of[BUFFER_IN];
    last->job.out.view.callback = problem->callbacks.of[BUFFER_OUT];

    int64_t first_half_bytes = 0;
    Place next = PLACE_OUT;
    for (Draft *draft = last; draft > drafts; draft--) {
        Place place = choose_place(draft, next, in_place && draft == drafts + 1 ? drafts : NULL, problem);
        int64_t bytes = lay_out(&draft->before, place, problem);
        first_half_bytes = max64(first_half_bytes, place == PLACE_FIRST_HALF ? bytes : 0);
        draft->job.in_place = place == next;
        draft->job.in.view = array_view(&draft->before, place == PLACE_OUT ? BUFFER_OUT : BUFFER_TEMPORARY);
        draft->job.in.view.offset = place == PLACE_SECOND_HALF; // in units of the first half
        draft[-1].after = draft->before;
        next = place;
    }
    drafts->job.in_place = in_place && next == PLACE_OUT;
    for (Draft *draft = last; draft > drafts; draft--) {
        draft->job.in.view.offset *= first_half_bytes;
        draft[-1].job.out.view = draft->job.in.view;
    }
    for (int i = 0; i < count; i++) {
        drafts[i].job.merges = find_merges(&drafts[i], i, in_place);
        memcpy(drafts[i].job.output_extent, drafts[i].after.extent, sizeof drafts[i].after.extent);
    }
    return true;
}

int64_t temporary_reach(const Job *job) {
    const View *out = &job->out.view;
    if (out->buffer != BUFFER_TEMPORARY)
        return 0;
    return out->offset +
           round_up(out->stride[0] * job->output_extent[0] * element_bytes(out), WORK_ALIGNMENT);
}
