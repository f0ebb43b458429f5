#include "api/variant.h"

#include "math/integer.h"
#include "support/error.h"

enum {
    WORK_LIMIT = PROMISED_WORK_BYTES - WORK_ALIGNMENT, // which leaves room to align it
    // Slices of a multiple of this many members keep the alignment that the buffers have.
    SLICE_GRAIN = 16,
};

typedef struct {
    Arena *arena;
    const Device *device;
    bool in_place;
} Scheduler;

static void join_tasks(const Scheduler *scheduler, const Lowered *lowered, Task **tasks) {
    const Device *device = scheduler->device;
    for (int i = 1; device->engine->join && i < lowered->count; i++) {
        Task *joined = device->engine->join(device, scheduler->arena, tasks[i - 1], tasks[i]);
        if (joined) {
            tasks[i - 1] = NULL;
            tasks[i] = joined;
        }
    }
}

bool ends_on_shelf(const Pipeline *pipeline, int job) {
    int last = job;
    while (!pipeline->tasks[last])
        last++;
    return last > job && pipeline->tasks[last]->has_shelf;
}

static skfft_status schedule(const Scheduler *scheduler, const Canonical *problem, Pipeline *pipeline) {
    const Device *device = scheduler->device;
    Lowered lowered = lower_problem(scheduler->arena, device, problem, scheduler->in_place);
    Task **tasks = ARENA_NEW(scheduler->arena, Task *, lowered.count);
    for (int i = 0; i < lowered.count; i++)
        TRY(device->engine->schedule(device, scheduler->arena, &lowered.jobs[i], &tasks[i]));
    join_tasks(scheduler, &lowered, tasks);
    *pipeline = (Pipeline){lowered, tasks};
    int64_t scratch_bytes = 0;
    for (int i = 0; i < lowered.count; i++) {
        scratch_bytes = max64(scratch_bytes, tasks[i] ? (int64_t)tasks[i]->scratch_bytes : 0);
        if (!ends_on_shelf(pipeline, i))
            pipeline->temporary_bytes = max64(pipeline->temporary_bytes, temporary_reach(&lowered.jobs[i]));
    }
    pipeline->work_bytes = pipeline->temporary_bytes + scratch_bytes;
    return SKFFT_OK;
}

// Or -1 for a single transform.
static int outermost_batch_axis(const Canonical *problem) {
    for (int i = 0; i < problem->rank; i++)
        if (!problem->axes[i].transformed && problem->axes[i].length > 1)
            return i;
    return -1;
}

// A pair of transforms may pass the limit, and runs faster than one. An outer axis has more to slice.
static int64_t fewest_members(const Canonical *problem, int axis) {
    Canonical member = canonical_slice(problem, axis, 1);
    return outermost_batch_axis(&member) < 0 ? 2 : 1;
}

// Guesses that work grows in proportion to the members, and evens out the slices.
static int64_t fewer_members(int64_t members, int64_t length, int64_t work_bytes, int64_t fewest) {
    int64_t most = (int64_t)((double)members * WORK_LIMIT / (double)work_bytes);
    // Where it grows more slowly than that, an eighth fewer each time still ends the search soon.
    most = max64(fewest, min64(most, members - ceil_div(members, 8)));
    int64_t grain = most >= 2 * SLICE_GRAIN ? SLICE_GRAIN : 1;
    return round_up(ceil_div(length, ceil_div(length, most / grain * grain)), grain);
}

static void add_loop(Variant *variant, const Canonical *problem, int axis, int64_t members) {
    Loop *loop = &variant->loops[variant->loop_count++];
    loop->count = problem->axes[axis].length / members;
    for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++) {
        Array array = canonical_array(problem, buffer);
        loop->step[buffer] = members * array.stride[axis] * array_element_bytes(&array);
    }
}

// Slices the outermost batch axis. If even one index of it is too much, goes on to the next.
static skfft_status cut(Variant *variant, const Scheduler *scheduler, const Canonical *problem) {
    int axis = outermost_batch_axis(problem);
    if (axis < 0 || variant->work_bytes <= WORK_LIMIT)
        return SKFFT_OK;
    int64_t length = problem->axes[axis].length;
    int64_t fewest = fewest_members(problem, axis);
    if (length == fewest)
        return SKFFT_OK;
    int64_t members = length;
    Canonical slice;
    do {
        members = fewer_members(members, length, variant->work_bytes, fewest);
        slice = canonical_slice(problem, axis, members);
        TRY(schedule(scheduler, &slice, &variant->slice));
        variant->remainder = (Pipeline){0};
        if (length % members) {
            Canonical remainder = canonical_slice(problem, axis, length % members);
            TRY(schedule(scheduler, &remainder, &variant->remainder));
        }
        variant->work_bytes = max64(variant->slice.work_bytes, variant->remainder.work_bytes);
    } while (variant->work_bytes > WORK_LIMIT && members > fewest);
    add_loop(variant, problem, axis, members);
    return cut(variant, scheduler, &slice);
}

bool layouts_agree(const skfft_problem *resolved) {
    Array in = problem_array(resolved, BUFFER_IN);
    Array out = problem_array(resolved, BUFFER_OUT);
    Layout in_layout = array_layout(&in, resolved->rank);
    Layout out_layout = array_layout(&out, resolved->rank);
    return layouts_coincide(&in_layout, &out_layout, resolved->real_axis);
}

skfft_status variant_schedule(Variant *variant, Arena *arena, const Device *device,
                              const skfft_problem *resolved, Callbacks callbacks) {
    Canonical problem = canonical_form(resolved);
    problem.callbacks = callbacks;
    for (int buffer = 0; buffer < PROBLEM_BUFFERS; buffer++) {
        Array array = canonical_array(&problem, buffer);
        Layout layout = array_layout(&array, problem.rank);
        variant->spans[buffer] = layout_span(&layout);
        // C aligns a complex number as one of its parts, but a GPU loads it whole.
        if (array.type)
            variant->alignment[buffer] =
                device->engine == &cpu_engine ? type_bytes(array.type) : array_element_bytes(&array);
    }
    for (int buffer = BUFFER_IN; buffer <= BUFFER_OUT; buffer++)
        if (callbacks.of[buffer]) {
            variant->spans[buffer] = (Span){0};
            variant->alignment[buffer] = 1;
        }
    variant->in_place = resolved->placement == SKFFT_IN_PLACE && layouts_agree(resolved);
    Scheduler scheduler = {arena, device, variant->in_place};
    TRY(schedule(&scheduler, &problem, &variant->slice));
    variant->work_bytes = variant->slice.work_bytes;
    return cut(variant, &scheduler, &problem);
}
