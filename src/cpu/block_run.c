#include "cpu/block.h"
#include "cpu/threads.h"

#include <string.h>

typedef struct {
    const Blocks *blocks;
    const Run *run;
    char *scratch;
} Execution;

// One side of one block.
typedef struct {
    const Execution *execution;
    int side;
    char *block;
    int64_t first[MAX_AXES], extent[MAX_AXES];
} Staging;

static Patch patch_in_block(const Staging *staging, const Cursor *cursor) {
    const Blocks *blocks = staging->execution->blocks;
    const End *end = &blocks->ends[staging->side];
    Patch patch = {staging->block, end->stride[cursor->along.axis],
                   cursor->across.slope * end->stride[cursor->across.axis], blocks->job->precision,
                   !end->is_real};
    for (int axis = 0; axis < blocks->job->rank; axis++)
        patch.first += (cursor->index[axis] - staging->first[axis]) * end->stride[axis] * end->element_bytes;
    return patch;
}

// Not inlined, so that its planes are not on the stack once for each level of its caller.
__attribute__((noinline)) static void move_rectangle(const Staging *staging, const Cursor *cursor) {
    const Execution *execution = staging->execution;
    const Kernels *kernels = execution->blocks->kernels;
    const End *end = &execution->blocks->ends[staging->side];
    Route route = {kernels, end->side, end->tables, execution->run};
    Patch patch = patch_in_block(staging, cursor);
    if (staging->side == FILTER && multiply_directly(&route, cursor, &patch))
        return;
    Plane storage[4];
    Planes planes = {storage[0].bytes, storage[1].bytes, cursor->along.count, cursor->across.count, false};
    if (staging->side == OUT)
        kernels->read(&planes, &patch);
    else
        load_rectangle(&route, cursor, &planes);
    if (execution->blocks->conjugates[execution->run->inverse])
        kernels->apply(STEP_CONJUGATE, &planes, NULL, 0);
    if (staging->side == FILTER) {
        Planes spectrum = {storage[2].bytes, storage[3].bytes, planes.count, planes.rows, false};
        kernels->read(&spectrum, &patch);
        kernels->apply(STEP_MULTIPLY, &planes, &spectrum, 0);
    }
    if (staging->side == OUT)
        store_rectangle(&route, cursor, &planes);
    else
        kernels->write(&planes, &patch);
}

// Moves a corner of the rectangle that the steps treat alike, then what is below it, and so on.
static void stage_rectangle(const Staging *staging, Cursor rest) {
    const Side *side = staging->execution->blocks->ends[staging->side].side;
    while (rest.along.count > 0) {
        Cursor corner = rest;
        cut_rectangle(side, &corner);
        move_rectangle(staging, &corner);
        rest.index[rest.along.axis] += corner.along.count;
        rest.along.count -= corner.along.count;
        corner.index[rest.across.axis] += corner.across.count;
        corner.across.count = rest.across.count - corner.across.count;
        if (corner.across.count > 0)
            stage_rectangle(staging, corner);
    }
}

// Finds piece `number` of an array cut into pieces of the given extents.
static void find_piece(int64_t number, int rank, const int64_t *length, const int64_t *piece, int64_t *first,
                       int64_t *extent) {
    for (int axis = rank - 1; axis >= 0; axis--) {
        int64_t count = length[axis] <= piece[axis] ? 1 : ceil_div(length[axis], piece[axis]);
        first[axis] = count == 1 ? 0 : number % count * piece[axis];
        extent[axis] = min64(piece[axis], length[axis] - first[axis]);
        number = count == 1 ? number : number / count;
    }
}

static void stage_share(const void *context, int64_t first, int64_t last, int worker) {
    (void)worker;
    const Staging *staging = context;
    const Blocks *blocks = staging->execution->blocks;
    const End *end = &blocks->ends[staging->side];
    for (int64_t number = first; number < last; number++) {
        Cursor cursor = {0};
        int64_t extent[MAX_AXES] = {1};
        find_piece(number, blocks->job->rank, staging->extent, end->rectangle, cursor.index, extent);
        for (int axis = 0; axis < blocks->job->rank; axis++)
            cursor.index[axis] += staging->first[axis];
        bool has_rows = end->across != end->along;
        cursor.along = (Edge){end->along, (int)extent[end->along], 1};
        cursor.across = (Edge){end->across, has_rows ? (int)extent[end->across] : 1, has_rows};
        stage_rectangle(staging, cursor);
    }
}

static void stage(const Staging *block, int side) {
    const Blocks *blocks = block->execution->blocks;
    const End *end = &blocks->ends[side];
    int real_axis = blocks->job->real_axis;
    if (!end->is_staged)
        return;
    Staging staging = *block;
    staging.side = side;
    if (real_axis >= 0 && !end->is_real)
        staging.extent[real_axis] = staging.extent[real_axis] / 2 + 1;
    for (int axis = 0; axis < blocks->job->rank; axis++)
        staging.extent[axis] = min64(staging.extent[axis], end->held[axis]);
    if (end->is_padded)
        memset(staging.block, 0, blocks->block_bytes);
    share_out(blocks->inner_threads, count_pieces(blocks->job->rank, staging.extent, end->rectangle),
              stage_share, &staging);
}

// Where the block starts in a side's memory, if the steps leave its index alone.
static char *memory_of(const Staging *staging, int side) {
    const End *end = &staging->execution->blocks->ends[side];
    return origin_of(end, staging->execution->run) + view_offset(&end->side->view, staging->first);
}

// Where the passes find this side of the block.
static char *data_of(const Staging *staging, int side) {
    return staging->execution->blocks->ends[side].is_staged ? staging->block : memory_of(staging, side);
}

static void run_share(const void *context, int64_t first, int64_t end, int worker) {
    const Execution *execution = context;
    const Blocks *blocks = execution->blocks;
    const Job *job = blocks->job;
    Staging staging = {execution, .block = execution->scratch + worker * worker_pitch(blocks->worker_bytes)};
    Ahead ahead = {0};
    for (int64_t number = first; number < end; number++) {
        find_piece(number, job->rank, job->length, blocks->extent, staging.first, staging.extent);
        Call call =
            first_call(blocks, execution->run, data_of(&staging, IN),
                       data_of(&staging, blocks->second ? FILTER : OUT), staging.block + blocks->block_bytes,
                       blocks->slab_axis < 0 ? 1 : staging.extent[blocks->slab_axis]);
        if (blocks->next.rows) {
            call.ahead = renew(&ahead, &blocks->next);
            ahead.row = memory_of(&staging, IN) + ahead.bytes;
            ahead.twin = memory_of(&staging, OUT) + ahead.bytes - ahead.row;
        }
        stage(&staging, IN);
        if (blocks->first)
            run_pass(blocks->first, &call);
        stage(&staging, FILTER);
        if (blocks->second)
            run_pass(blocks->second,
                     &(Call){call.out, data_of(&staging, OUT), call.scratch, call.lines, 1, true, NULL});
        stage(&staging, OUT);
    }
}

void run_staged(const Blocks *blocks, const Run *run, char *scratch) {
    share_out(blocks->threads, blocks->count, run_share, &(Execution){blocks, run, scratch});
}
