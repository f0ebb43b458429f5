#include "cpu/block.h"

#include <stdlib.h>

enum {
    SHORTEST_ROW = 16,              // a shorter one costs more to set up than to move
    SMALLEST_BLOCK_BYTES = 2 << 10, // likewise
};

static int64_t spectrum_extent(const Blocks *blocks, int axis) {
    return axis == blocks->job->real_axis ? blocks->extent[axis] / 2 + 1 : blocks->extent[axis];
}

static int64_t transform_bytes(const Planner *planner, const Job *job) {
    int64_t bytes = planner->point_bytes;
    for (int axis = 0; axis < job->rank; axis++)
        if (is_transformed_axis(job, axis))
            bytes *= axis == job->real_axis ? job->length[axis] / 2 + 1 : job->length[axis];
    return bytes;
}

static bool moves_points(const Side *side) {
    for (int i = 0; i < side->step_count; i++)
        if (side->steps[i].kind == STEP_FOLD || side->steps[i].kind == STEP_PAIR)
            return true;
    return false;
}

static int last_transformed_axis(const Job *job) {
    return 31 - __builtin_clz(job->transformed);
}

static bool has_real_columns_last(const Job *job) {
    return job->transformed >> job->real_axis == 1 && job->length[job->real_axis] > 1;
}

static bool suits_tile(const Planner *planner, int64_t reals) {
    return largest_factor(reals) <= MAX_PRIME && reals * planner->point_bytes * MAX_LANES <= 2 * L2_BYTES;
}

// Whether the transforms along this axis can be the columns of a block.
static bool suits_columns(const Planner *planner, const Job *job, int axis) {
    if (axis < 0 || is_transformed_axis(job, axis) || job->length[axis] < FEWEST_COLUMNS ||
        transform_bytes(planner, job) * MAX_LANES > GROUP_SCRATCH_LIMIT)
        return false;
    return job->real_axis < 0 ||
           (has_real_columns_last(job) && suits_tile(planner, job->length[job->real_axis]));
}

// Short rows, unless they are complex and smooth, are fast only when there are enough to fill the lanes. A
// block can gather those from another batch axis.
static bool wants_more_rows(const Job *job) {
    enum { SHORT_AWKWARD = 128, SHORT_REAL = 64 }; // where two or three rows at a time catch up
    int axes = __builtin_popcount(job->transformed);
    int64_t n = job->length[last_transformed_axis(job)];
    bool is_real = job->real_axis >= 0;
    bool is_awkward = largest_factor(n) > LARGEST_FAST_FACTOR || (is_real && n % 2);
    // Outer axes gain from staying where they are, which pays for all but the shortest.
    int64_t enough = axes > 1 ? SHORTEST_ROW : is_awkward ? SHORT_AWKWARD : SHORT_REAL;
    return job->rank > axes + 1 && (is_real || is_awkward) && n < enough;
}

// Whether transforms that are interleaved in memory can stay so, if nothing else needs a block.
static bool suits_plain_columns(const Planner *planner, const Job *job) {
    if (!job->transformed || is_transformed_axis(job, job->rank - 1))
        return false;
    int64_t lines = job->length[job->rank - 1];
    bool has_axes = __builtin_popcount(job->transformed) > 1;
    bool fits = transform_bytes(planner, job) * min64(lines, MAX_LANES) <= GROUP_SCRATCH_LIMIT;
    // A backward transform goes through scratch between its axes.
    if (!fits && (!has_axes || job->kind == JOB_BACKWARD))
        return false;
    if (lines < FEWEST_COLUMNS && wants_more_rows(job))
        return false;
    if (job->real_axis < 0)
        return true;
    int64_t n = job->length[job->real_axis];
    bool suits_rows = lines < MAX_LANES && lines * n * planner->point_bytes <= GROUP_SCRATCH_LIMIT;
    return has_real_columns_last(job) && (suits_tile(planner, n) || suits_rows);
}

// The last batch axis, unless that makes tiny blocks and another is longer. -1 if there is none.
static int choose_slab_axis(const Planner *planner, const Job *job) {
    int64_t enough = ceil_div(SMALLEST_BLOCK_BYTES, transform_bytes(planner, job));
    int slab = -1;
    for (int axis = job->rank - 1; axis >= 0; axis--)
        if (!is_transformed_axis(job, axis) &&
            (slab < 0 || job->length[slab] < min64(enough, job->length[axis])))
            slab = axis;
    return slab;
}

static int choose_inner_axis(const Planner *planner, const Job *job) {
    int last = (int)max64(0, job->rank - 1);
    if (!job->transformed)
        return last;
    int line = job->real_axis >= 0 ? job->real_axis : last_transformed_axis(job);
    int slab = choose_slab_axis(planner, job);
    // Short lines that must be staged anyway may as well become columns on the way.
    if (job->length[line] < SHORTEST_ROW && moves_points(&job->in) && moves_points(&job->out) &&
        suits_columns(planner, job, slab) && job->length[slab] >= SHORTEST_ROW &&
        slab_lines(planner, transform_bytes(planner, job), job->length[slab], slab == last) >= FEWEST_COLUMNS)
        return slab;
    return suits_columns(planner, job, last) ? last : line;
}

// Sums up the steps, and returns whether a pass can do them all on its way.
static bool absorb_steps(End *end, bool may_conjugate) {
    end->gain[0] = end->gain[1] = 1;
    for (int i = 0; i < end->side->step_count; i++) {
        const Step *step = &end->side->steps[i];
        if (step->kind == STEP_SCALE) {
            end->gain[0] *= step->factor;
            end->gain[1] *= step->inverse_factor;
        } else if (step->kind == STEP_CONJUGATE || step->kind == STEP_DIRECTION) {
            end->conjugates[0] ^= !end->is_real && step->kind == STEP_CONJUGATE;
            end->conjugates[1] ^= !end->is_real;
        } else {
            return false;
        }
    }
    return may_conjugate || !(end->conjugates[0] || end->conjugates[1]);
}

// Finds where the side's first step on the axis, if it is a limit, cuts it off.
static int64_t count_held(const Job *job, const Side *side, int axis) {
    for (int i = 0; i < side->step_count && is_transformed_axis(job, axis); i++) {
        const Step *step = &side->steps[i];
        if (step->axis == axis && step->kind == STEP_LIMIT)
            return min64(step->at, job->length[axis]);
        if (step->axis == axis && (step->kind == STEP_FOLD || step->kind == STEP_PAIR))
            break;
    }
    return job->length[axis];
}

static End plan_end(const Blocks *blocks, const Planner *planner, const Side *side, bool is_signal) {
    const Job *job = blocks->job;
    const View *view = &side->view;
    End end = {side, ARENA_NEW(planner->arena, char *, side->step_count + 1),
               .is_real = is_signal && job->real_axis >= 0};
    end.element_bytes = planner->point_bytes >> end.is_real;
    for (int axis = 0; axis < job->rank; axis++) {
        end.held[axis] = side == &job->filter ? job->length[axis] : count_held(job, side, axis);
        end.is_padded |= side == &job->in && end.held[axis] < job->length[axis];
    }
    bool is_plain = view->type == job->precision && view->is_complex != end.is_real &&
                    (view->stride[blocks->inner_axis] == 1 || job->length[blocks->inner_axis] == 1);
    end.is_staged =
        !job->transformed || !is_plain || !absorb_steps(&end, job->kind == JOB_FORWARD && job->real_axis < 0);
    return end;
}

// Rows run along the inner axis unless it is short. They are stacked on the other axis that is closest
// in memory, and if that is the closer of the two, enough of them to use whole cache lines.
static void plan_rectangle(const Blocks *blocks, End *end) {
    const View *view = &end->side->view;
    int64_t extent[MAX_AXES] = {1};
    int along = blocks->inner_axis;
    for (int axis = 0; axis < blocks->job->rank; axis++)
        extent[axis] =
            min64(end->held[axis], end->is_real ? blocks->extent[axis] : spectrum_extent(blocks, axis));
    for (int axis = 0; axis < blocks->job->rank && blocks->extent[blocks->inner_axis] < SHORTEST_ROW; axis++)
        along = extent[axis] > extent[along] ? axis : along;
    int across = along;
    for (int axis = 0; axis < MAX_AXES; axis++) {
        end->rectangle[axis] = 1;
        if (axis != along && extent[axis] > 1 &&
            (across == along || llabs(view->stride[axis]) < llabs(view->stride[across])))
            across = axis;
    }
    int64_t lanes = blocks->kernels->lanes;
    int64_t room = 2 * PLANE_BYTES / point_bytes(blocks->kernels);
    bool is_crossed = view->stride[across] && llabs(view->stride[across]) < llabs(view->stride[along]);
    int64_t fewest_rows = 1;
    while (is_crossed && fewest_rows < min64(extent[across], MAX_LANES))
        fewest_rows *= 2;
    int64_t longest = room / fewest_rows;
    int64_t pitch = round_up(ceil_div(extent[along], ceil_div(extent[along], longest)), lanes);
    end->along = along;
    end->across = across;
    end->rectangle[across] = room / pitch / fewest_rows * fewest_rows;
    end->rectangle[along] = pitch;
}

// Lists the axes that a block spans, outermost first: the batch, the transformed ones, the inner one.
static int order_axes(const Blocks *blocks, int order[MAX_AXES]) {
    int count = 0;
    for (int transformed = 0; transformed < 2; transformed++)
        for (int axis = 0; axis < blocks->job->rank; axis++)
            if (is_transformed_axis(blocks->job, axis) == transformed && axis != blocks->inner_axis &&
                (transformed || blocks->extent[axis] > 1))
                order[count++] = axis;
    order[count] = blocks->inner_axis;
    return count + 1;
}

static void lay_out_block(Blocks *blocks, const Planner *planner) {
    const Job *job = blocks->job;
    for (int axis = 0; axis < job->rank; axis++)
        blocks->extent[axis] = is_transformed_axis(job, axis) ? job->length[axis] : 1;
    bool has_columns = job->rank > 0 && !is_transformed_axis(job, blocks->inner_axis);
    blocks->slab_axis = has_columns ? blocks->inner_axis : choose_slab_axis(planner, job);
    int slab = blocks->slab_axis;
    bool is_interleaved = slab >= 0 && slab == job->rank - 1;
    if (slab >= 0)
        blocks->extent[slab] =
            slab_lines(planner, transform_bytes(planner, job), job->length[slab], is_interleaved);
    int order[MAX_AXES];
    ptrdiff_t bytes = planner->point_bytes;
    for (int i = order_axes(blocks, order) - 1; i >= 0; i--) {
        // Staging across lines that are a power of two apart would use one set of the cache.
        bool is_crossed = order[i] == slab && is_interleaved && slab != blocks->inner_axis;
        bytes = is_crossed ? (ptrdiff_t)whole_lines(bytes) | CACHE_LINE : bytes;
        // The signal is dense along the real axis, and so shares the spectrum's bytes on those outside it.
        bool is_dense = order[i] == blocks->inner_axis || order[i] == job->real_axis;
        for (End *end = blocks->ends; end < blocks->ends + SIDES; end++)
            end->stride[order[i]] = bytes / (is_dense ? planner->point_bytes : end->element_bytes);
        bytes *= spectrum_extent(blocks, order[i]);
    }
    blocks->block_bytes = whole_lines(bytes);
    blocks->count = count_pieces(job->rank, job->length, blocks->extent);
    for (int side = 0; side < SIDES; side++)
        plan_rectangle(blocks, &blocks->ends[side]);
}

static ptrdiff_t step_of(const Blocks *blocks, const End *end, int axis) {
    const int64_t *stride = end->is_staged ? end->stride : end->side->view.stride;
    return (axis == blocks->inner_axis ? 1 : stride[axis]) * end->element_bytes;
}

static Pass *plan_transform(const Blocks *blocks, const Planner *planner, const End *from, const End *to,
                            int threads) {
    Shape shape = {.form = from->is_real ? REAL_FORWARD
                           : to->is_real ? REAL_BACKWARD
                                         : COMPLEX,
                   .variable = -1,
                   .in_place = from->is_staged ? to->is_staged : !to->is_staged && blocks->job->in_place,
                   .may_destroy = from->is_staged,
                   .threads = threads};
    int order[MAX_AXES];
    shape.rank = order_axes(blocks, order);
    for (int i = 0; i < shape.rank; i++) {
        int axis = order[i];
        shape.axes[i] = (Axis){blocks->extent[axis], step_of(blocks, from, axis), step_of(blocks, to, axis)};
        shape.given[i] = from->held[axis];
        shape.wanted[i] = to->held[axis];
        shape.transformed |= (unsigned)is_transformed_axis(blocks->job, axis) << i;
        shape.variable = axis == blocks->slab_axis ? i : shape.variable;
    }
    return plan_axes(planner, shape);
}

static void plan_transforms(Blocks *blocks, const Planner *planner, int threads) {
    const End *ends = blocks->ends;
    bool convolves = blocks->job->kind == JOB_CONVOLVE;
    blocks->inner_threads = threads;
    blocks->worker_bytes = blocks->block_bytes;
    if (!blocks->job->transformed)
        return;
    blocks->first = plan_transform(blocks, planner, &ends[IN], &ends[convolves ? FILTER : OUT], threads);
    blocks->second = convolves ? plan_transform(blocks, planner, &ends[FILTER], &ends[OUT], threads) : NULL;
    blocks->worker_bytes +=
        max64(blocks->first->scratch_bytes, convolves ? blocks->second->scratch_bytes : 0);
}

// Small blocks that follow each other in memory are prefetched while the one before is transformed.
static void plan_prefetch(Blocks *blocks, const Planner *planner) {
    const View *view = &blocks->job->in.view;
    int slab = blocks->slab_axis;
    if (slab < 0 || !blocks->first || !blocks->ends[IN].is_staged || planner->job_bytes <= PREFETCHED_BYTES)
        return;
    ptrdiff_t bytes = blocks->extent[slab] * view->stride[slab] * element_bytes(view);
    if (slab == blocks->job->rank - 1 || bytes <= 0 || bytes > (ptrdiff_t)blocks->block_bytes ||
        blocks->block_bytes > PREFETCHED_SLAB_BYTES)
        return;
    blocks->next = (Ahead){.rows = 1, .bytes = bytes};
}

static void absorb_ends(Blocks *blocks) {
    End *ends = blocks->ends;
    for (int inverse = 0; inverse < 2 && !ends[IN].is_staged; inverse++)
        ends[OUT].is_staged |= ends[IN].conjugates[inverse] != ends[OUT].conjugates[inverse];
    for (int inverse = 0; inverse < 2; inverse++) {
        blocks->gain[inverse] = 1;
        for (const End *end = ends; end <= &ends[OUT]; end++) {
            blocks->gain[inverse] *= end->is_staged ? 1 : end->gain[inverse];
            blocks->conjugates[inverse] |= !end->is_staged && end->conjugates[inverse];
        }
    }
}

// Starts the plan afresh, and returns whether any end is staged.
static bool plan_ends(Blocks *blocks, const Planner *planner, const Job *job, int inner_axis) {
    *blocks = (Blocks){.job = job,
                       .kernels = kernels_of(planner, planner->set),
                       .inner_axis = inner_axis,
                       .slab_axis = -1,
                       .count = 1,
                       .threads = 1};
    End *ends = blocks->ends;
    ends[IN] = plan_end(blocks, planner, &job->in, job->kind != JOB_BACKWARD);
    ends[OUT] = plan_end(blocks, planner, &job->out, job->kind != JOB_FORWARD);
    ends[FILTER] = plan_end(blocks, planner, &job->filter, false);
    ends[FILTER].is_staged = job->kind == JOB_CONVOLVE;
    absorb_ends(blocks);
    for (int axis = 0; axis < MAX_AXES; axis++)
        blocks->extent[axis] = axis < job->rank ? job->length[axis] : 1;
    return ends[IN].is_staged || ends[OUT].is_staged || ends[FILTER].is_staged;
}

void plan_blocks(Blocks *blocks, const Planner *planner, const Job *job, int threads) {
    bool is_staged = true;
    if (suits_plain_columns(planner, job))
        is_staged = plan_ends(blocks, planner, job, job->rank - 1);
    if (is_staged)
        is_staged = plan_ends(blocks, planner, job, choose_inner_axis(planner, job));
    if (!is_staged) {
        plan_transforms(blocks, planner, threads);
        return;
    }
    lay_out_block(blocks, planner);
    plan_transforms(blocks, planner, 1);
    plan_prefetch(blocks, planner);
    threads = threads_for(blocks->count * (int64_t)blocks->block_bytes, threads);
    int between = (int)min64(affordable_threads(blocks->worker_bytes, threads), blocks->count);
    int within = threads_within((int64_t)blocks->block_bytes, threads);
    if (between >= within)
        blocks->threads = between;
    else
        plan_transforms(blocks, planner, within);
}
