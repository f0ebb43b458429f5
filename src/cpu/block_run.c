#include "cpu/block.h"
#include "cpu/threads.h"

typedef struct {
    const Blocks *blocks;
    const Run *run;
    char *scratch;
    bool inverse; // the passes conjugate at both ends, which a staged end must undo
    double gain;
} Execution;

// One side of one block.
typedef struct {
    const Execution *execution;
    int side;
    char *block;
    int64_t first[MAX_AXES], extent[MAX_AXES];
} Staging;

// Moves as much of the run as the steps allow, and returns how much that is.
static int stage_run(const Staging *staging, Cursor *cursor, Strand strand) {
    const Execution *execution = staging->execution;
    const Kernels *kernels = execution->blocks->kernels;
    const End *end = &execution->blocks->ends[staging->side];
    Route route = {kernels, end->side, end->tables, execution->run};
    Planes planes;
    if (staging->side == OUT)
        kernels->read(&planes, cursor->count, strand);
    else
        cursor->count = load_run(&route, cursor, &planes);
    if (execution->inverse)
        kernels->apply(STEP_CONJUGATE, &planes, cursor->count, NULL, 0);
    if (staging->side == OUT)
        return store_run(&route, cursor, &planes);
    if (staging->side == FILTER) {
        Planes spectrum;
        kernels->read(&spectrum, cursor->count, strand);
        kernels->apply(STEP_MULTIPLY, &planes, cursor->count, &spectrum, 0);
    }
    kernels->write(&planes, cursor->count, strand);
    return cursor->count;
}

// The items are the block's points, with the run axis counting fastest.
static void stage_share(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const Staging *staging = context;
    const Blocks *blocks = staging->execution->blocks;
    bool is_real = blocks->ends[staging->side].is_real;
    int along = blocks->ends[staging->side].run_axis;
    int element = point_bytes(blocks->kernels) >> is_real;
    ptrdiff_t stride[MAX_AXES];
    int64_t index[MAX_AXES];
    int64_t rest = first / staging->extent[along];
    for (int axis = MAX_AXES - 1; axis >= 0; axis--) {
        stride[axis] = axis == blocks->inner_axis ? element : blocks->stride[axis];
        index[axis] = (axis == along ? first : rest) % staging->extent[axis];
        rest /= axis == along ? 1 : staging->extent[axis];
    }
    while (first < end) {
        int count = (int)min64(PLANE_POINTS, min64(end - first, staging->extent[along] - index[along]));
        Cursor cursor = {.axis = along, .slope = 1, .count = count};
        Strand strand = {staging->block, stride[along] / element, blocks->job->precision, !is_real};
        for (int axis = 0; axis < MAX_AXES; axis++) {
            cursor.index[axis] = staging->first[axis] + index[axis];
            strand.first += index[axis] * stride[axis];
        }
        count = stage_run(staging, &cursor, strand);
        first += count;
        index[along] = index[along] + count < staging->extent[along] ? index[along] + count : 0;
        for (int axis = blocks->job->rank - 1; axis >= 0 && index[along] == 0; axis--) {
            if (axis != along && ++index[axis] < staging->extent[axis])
                break;
            index[axis] = 0;
        }
    }
}

static void stage(Staging staging, int side) {
    const Blocks *blocks = staging.execution->blocks;
    int real_axis = blocks->job->real_axis;
    if (!blocks->ends[side].is_staged)
        return;
    staging.side = side;
    if (real_axis >= 0 && !blocks->ends[side].is_real)
        staging.extent[real_axis] = staging.extent[real_axis] / 2 + 1;
    int64_t points = 1;
    for (int axis = 0; axis < MAX_AXES; axis++)
        points *= staging.extent[axis];
    share_out(blocks->threads_within, points, stage_share, &staging);
}

static char *origin_of(const End *end, const Run *run) {
    return view_origin(&end->side->view, end->tables[end->side->step_count], run);
}

// Where the passes find this side of the block.
static char *data_of(const Staging *staging, int side) {
    const End *end = &staging->execution->blocks->ends[side];
    if (end->is_staged)
        return staging->block;
    return origin_of(end, staging->execution->run) + view_offset(&end->side->view, staging->first);
}

static void run_share(const void *context, int64_t first, int64_t end, int worker) {
    const Execution *execution = context;
    const Blocks *blocks = execution->blocks;
    const Job *job = blocks->job;
    Staging staging = {execution, .block = execution->scratch + worker * blocks->worker_bytes};
    for (int64_t number = first; number < end; number++) {
        int64_t rest = number;
        for (int axis = MAX_AXES - 1; axis >= 0; axis--) {
            int64_t length = axis < job->rank ? job->length[axis] : 1;
            int64_t count = length == 1 ? 1 : ceil_div(length, blocks->extent[axis]);
            staging.first[axis] = rest % count * blocks->extent[axis];
            staging.extent[axis] = min64(blocks->extent[axis], length - staging.first[axis]);
            rest /= count;
        }
        Call call = {data_of(&staging, IN),
                     data_of(&staging, blocks->second ? FILTER : OUT),
                     staging.block + blocks->block_bytes,
                     blocks->slab_axis < 0 ? 1 : staging.extent[blocks->slab_axis],
                     execution->gain,
                     execution->inverse || job->kind == JOB_BACKWARD,
                     NULL};
        stage(staging, IN);
        if (blocks->first)
            run_pass(blocks->first, &call);
        stage(staging, FILTER);
        if (blocks->second)
            run_pass(blocks->second,
                     &(Call){call.out, data_of(&staging, OUT), call.scratch, call.lines, 1, true, NULL});
        stage(staging, OUT);
    }
}

void run_blocks(const Blocks *blocks, const Run *run, char *scratch) {
    const End *ends = blocks->ends;
    Execution execution = {blocks, run, scratch, false, 1};
    for (int side = IN; side <= OUT; side++) {
        if (!ends[side].is_staged) {
            execution.inverse = ends[side].conjugates[run->inverse];
            execution.gain *= ends[side].gain[run->inverse];
        }
    }
    if (blocks->block_bytes)
        share_out(blocks->threads, blocks->count, run_share, &execution);
    else
        run_pass(blocks->first,
                 &(Call){origin_of(&ends[IN], run), origin_of(&ends[OUT], run), scratch, 1, execution.gain,
                         execution.inverse || blocks->job->kind == JOB_BACKWARD, NULL});
}
