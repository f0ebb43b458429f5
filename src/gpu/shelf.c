// All the hand-overs of a chain have one layout on the shelf. A pass of one stage then writes each line
// where it read it, and any other has a barrier between its reads and its writes.
#include "gpu/shelf.h"

#include "gpu/tile.h"
#include "math/integer.h"

static const int64_t WHOLE = INT64_MAX;

static const Job *job_of(const Chain *chain, int link) {
    return chain->links[link]->job;
}

// The axes that all the jobs have. Some may take real and imaginary parts as one more.
static int common_rank(const Chain *chain) {
    int rank = MAX_AXES;
    for (int i = 0; i < chain->count; i++)
        rank = (int)min64(rank, job_of(chain, i)->rank);
    return rank;
}

Shelf narrowest_shelf(const Chain *chain) {
    unsigned whole = ~0U << common_rank(chain);
    for (int i = 0; i < chain->count; i++)
        whole |= job_of(chain, i)->transformed;
    Shelf shelf = {0};
    for (int axis = 0; axis < MAX_AXES; axis++)
        shelf.width[axis] = whole >> axis & 1 ? WHOLE : 1;
    return shelf;
}

bool widen_shelf(Shelf *shelf, const Chain *chain) {
    for (int axis = common_rank(chain) - 1; axis >= 0; axis--)
        if (shelf->width[axis] < job_of(chain, 0)->length[axis]) {
            shelf->width[axis] = doubled_width(shelf->width[axis], job_of(chain, 0)->length[axis]);
            return true;
        }
    return false;
}

// Sets the strides, in bytes, and returns the size. Rows have an odd pitch, to start in different banks.
static int64_t lay_out(const Chain *chain, const Shelf *shelf, int64_t *stride) {
    int element = 0;
    int64_t extent[MAX_AXES] = {0};
    for (int i = 1; i < chain->count; i++) {
        const Job *giver = job_of(chain, i - 1);
        element = (int)max64(element, element_bytes(&giver->out.view));
        element = (int)max64(element, element_bytes(&job_of(chain, i)->in.view));
        for (int axis = 0; axis < giver->rank; axis++)
            extent[axis] = max64(extent[axis], min64(giver->output_extent[axis], shelf->width[axis]));
    }
    int rank = common_rank(chain);
    int64_t size = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        stride[axis] = size * element;
        size = size == 1 ? extent[axis] | 1 : size * extent[axis];
    }
    return size * element;
}

static void put_on_shelf(View *view, int rank, int common, const int64_t *stride) {
    *view = (View){.buffer = BUFFER_SHELF, .type = view->type, .is_complex = view->is_complex};
    for (int axis = 0; axis < rank; axis++)
        view->stride[axis] = axis < common ? stride[axis] / element_bytes(view) : 1;
}

// If the job is real; a complex one holds twice as much.
static double least_tile_bytes(const Job *job, const Shelf *shelf) {
    double bytes = type_bytes(job->precision);
    for (int axis = 0; axis < job->rank; axis++)
        bytes *= (double)min64(job->length[axis], shelf->width[axis]);
    return bytes;
}

const Pass *shelve_passes(Arena *arena, const Limits *limits, const Chain *chain, Shelf shelf) {
    int64_t stride[MAX_AXES];
    int64_t bytes = lay_out(chain, &shelf, stride);
    for (int i = 0; i < chain->count; i++)
        if ((double)bytes + least_tile_bytes(job_of(chain, i), &shelf) > limits->shared_per_block)
            return NULL;
    Shelf *kept = ARENA_NEW(arena, Shelf, 1);
    *kept = shelf;
    kept->bytes = (int)round_up(bytes, LINE_BYTES);
    Job *jobs = ARENA_NEW(arena, Job, chain->count);
    Pass *passes = ARENA_NEW(arena, Pass, chain->count);
    for (int i = 0; i < chain->count; i++) {
        Job *job = &jobs[i];
        *job = *job_of(chain, i);
        if (i > 0)
            put_on_shelf(&job->in.view, job->rank, common_rank(chain), stride);
        if (i + 1 < chain->count)
            put_on_shelf(&job->out.view, job->rank, common_rank(chain), stride);
        make_pass(&passes[i], job, &chain->links[i]->split, NULL, 0);
        passes[i].shelf = kept;
    }
    return passes;
}
