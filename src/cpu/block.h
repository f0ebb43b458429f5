// Runs a job. Passes see only plain arrays, so a side with real work in its steps, another type or an
// awkward layout is staged: moved through a dense block in the scratch, a slab of the batch at a time.
#pragma once
#include "cpu/pass.h"
#include "cpu/side.h"

enum { IN, OUT, FILTER, SIDES };
enum { FEWEST_COLUMNS = 4 }; // fewer interleaved transforms than this waste too many lanes

typedef struct {
    const Side *side;
    char **tables; // see Route
    bool is_staged;
    bool is_real; // whether it holds a real job's signal
    int element_bytes;
    int64_t held[MAX_AXES]; // leading indices of a block that reach memory; the rest are padding, or cropped
    bool is_padded;
    int64_t stride[MAX_AXES]; // in a block, in elements
    // It is staged in rectangles of these extents, on two axes or on one.
    int along, across;
    int64_t rectangle[MAX_AXES];
    // If it is not staged, what its steps come to in a forward call and in an inverse one.
    double gain[2];
    bool conjugates[2];
} End;

typedef struct {
    const Job *job;
    const Kernels *kernels;
    End ends[SIDES];
    Pass *first, *second;             // transforms: none for a copy, and two for a convolution
    int inner_axis;                   // contiguous in the block
    int slab_axis;                    // the batch axis of which a block holds several, or -1
    int64_t extent[MAX_AXES];         // of a block's signal
    int64_t count;                    // of blocks
    int threads, inner_threads;       // share the blocks, or each block
    size_t block_bytes, worker_bytes; // the first is zero if nothing is staged
    Ahead next; // for the next block's memory, but for its address; no rows if that is not worth it
    // What the passes do for the ends that are not staged, in a forward call and in an inverse one.
    double gain[2];
    bool conjugates[2]; // at both ends, which a staged one must undo
    char *tables;       // of the passes
} Blocks;

void plan_blocks(Blocks *blocks, const Planner *planner, const Job *job, int threads);
// False unless the job is short, linear and real on both sides (matrix.c).
bool plan_matrix(Blocks *blocks, const Planner *planner, const Job *job, int threads);
skfft_status load_blocks(Blocks *blocks, HostDft *dft);
void unload_blocks(Blocks *blocks); // also if they were not loaded, or only partly
void run_staged(const Blocks *blocks, const Run *run, char *scratch);

// Of the input or the output, which are never tables.
static inline char *origin_of(const End *end, const Run *run) {
    return run->buffers[end->side->view.buffer] + end->side->view.offset;
}

// For a transform that starts from the job's input.
static inline Call first_call(const Blocks *blocks, const Run *run, const char *in, char *out, char *scratch,
                              int64_t lines) {
    bool inverse = blocks->conjugates[run->inverse] || blocks->job->kind == JOB_BACKWARD;
    return (Call){in, out, scratch, lines, blocks->gain[run->inverse], inverse, NULL};
}

static inline void run_blocks(const Blocks *blocks, const Run *run, char *scratch) {
    if (blocks->block_bytes) {
        run_staged(blocks, run, scratch);
    } else {
        Call call = first_call(blocks, run, origin_of(&blocks->ends[IN], run),
                               origin_of(&blocks->ends[OUT], run), scratch, 1);
        run_pass(blocks->first, &call);
    }
}

static inline bool is_transformed_axis(const Job *job, int axis) {
    return job->transformed >> axis & 1;
}

static inline int64_t count_pieces(int rank, const int64_t *length, const int64_t *piece) {
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++)
        count *= ceil_div(length[axis], piece[axis]);
    return count;
}
