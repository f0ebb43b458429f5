// The layout on a shelf changes only when the data changes blocks. Until then, a pass of one stage writes
// each line where it read it, and any other has a barrier between its reads and its writes.
#include "gpu/shelf.h"

#include "gpu/radices.h"
#include "gpu/tile.h"
#include "math/integer.h"

static const int64_t WHOLE = INT64_MAX;
// Fewer leave a warp's threads too far apart along the transformed axis.
enum { LEADING_COLUMNS = 8 };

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

static unsigned transformed_axes(const Chain *chain) {
    unsigned axes = 0;
    for (int i = 0; i < chain->count; i++)
        axes |= job_of(chain, i)->transformed;
    return axes;
}

Shelf narrowest_shelf(const Chain *chain) {
    unsigned whole = ~0U << common_rank(chain) | transformed_axes(chain);
    Shelf shelf = {.blocks = 1, .axis = NO_AXIS, .rotated_axis = NO_AXIS};
    for (int axis = 0; axis < MAX_AXES; axis++)
        shelf.width[axis] = whole >> axis & 1 ? WHOLE : 1;
    return shelf;
}

// The innermost that has more members than the part, or NO_AXIS.
static int axis_to_widen(const Shelf *part, const Chain *chain) {
    int axis = common_rank(chain) - 1;
    while (axis != NO_AXIS && part->width[axis] >= job_of(chain, 0)->length[axis])
        axis--;
    return axis;
}

bool widen_shelf(Shelf *part, const Chain *chain) {
    int axis = axis_to_widen(part, chain);
    if (axis != NO_AXIS)
        part->width[axis] = doubled_width(part->width[axis], job_of(chain, 0)->length[axis]);
    return axis != NO_AXIS;
}

bool cuts_rows(const Shelf *part, const Chain *chain) {
    return axis_to_widen(part, chain) > __builtin_ctz(transformed_axes(chain) | 1U << MAX_AXES);
}

// How many jobs, from this one on, leave the axis alone.
static int jobs_sparing(const Chain *chain, int first, int axis) {
    int link = first;
    while (link < chain->count && !(job_of(chain, link)->transformed >> axis & 1))
        link++;
    return link - first;
}

// Of what the job finds on the shelf. The first job has only its tile.
static int64_t extent_of(const Chain *chain, int link, int axis) {
    return link ? job_of(chain, link - 1)->output_extent[axis] : job_of(chain, 0)->length[axis];
}

static int output_point_bytes(const Chain *chain, const Job *job) {
    return element_bytes(&job->out.view) * (job->rank > common_rank(chain) ? 2 : 1);
}

static bool reaches_all(int64_t extent, int64_t share, int blocks) {
    return share * (blocks - 1) < extent;
}

// Whole sectors, unless that would leave a block with nothing.
static int64_t share_of(const Chain *chain, int link, int axis, int blocks) {
    int64_t extent = extent_of(chain, link, axis);
    int64_t even = ceil_div(extent, blocks);
    int64_t aligned =
        round_up(even, SECTOR_BYTES / output_point_bytes(chain, job_of(chain, link ? link - 1 : 0)));
    return reaches_all(extent, aligned, blocks) ? aligned : even;
}

// The axis that the blocks can share out for the most jobs, or NO_AXIS. Each must get some of it.
static int choose_axis(const Chain *chain, int link, int blocks) {
    int best = NO_AXIS;
    for (int axis = 0, most = -1; axis < common_rank(chain); axis++) {
        int64_t extent = extent_of(chain, link, axis);
        if (transformed_axes(chain) >> axis & 1 && jobs_sparing(chain, link, axis) > most &&
            reaches_all(extent, ceil_div(extent, blocks), blocks)) {
            best = axis;
            most = jobs_sparing(chain, link, axis);
        }
    }
    return best;
}

// Gives each job its shelf, but for the size.
static bool share_out(const Chain *chain, const Shelf *part, Shelf *shelves) {
    for (int i = 0; i < chain->count; i++) {
        Shelf *shelf = &shelves[i];
        *shelf = *part;
        if (part->blocks == 1)
            continue;
        bool stays = i > 0 && !shelf[-1].is_spanned && jobs_sparing(chain, i, shelf[-1].axis);
        shelf->axis = stays ? shelf[-1].axis : choose_axis(chain, i, part->blocks);
        if (shelf->axis == NO_AXIS)
            return false;
        shelf->width[shelf->axis] =
            stays ? shelf[-1].width[shelf->axis] : share_of(chain, i, shelf->axis, part->blocks);
        shelf->is_spanned = !jobs_sparing(chain, i, shelf->axis);
        if (shelf->is_spanned && has_prime_digit(job_of(chain, i)))
            return false;
        if (i > 0 && !stays)
            shelf[-1].receiver = shelf;
    }
    return true;
}

// What lies on the shelf from one change of blocks to the next.
typedef struct {
    int first, end; // the jobs that read it
    int point_bytes;
    unsigned transformed; // by those
    int64_t extent[MAX_AXES];
} Stock;

static Stock take_stock(const Chain *chain, const Shelf *shelves, int first) {
    Stock stock = {.first = first, .end = first, .point_bytes = type_bytes(job_of(chain, 0)->precision)};
    for (int i = first; i < chain->count && (i == first || !shelves[i - 1].receiver); i++, stock.end++) {
        const Job *giver = job_of(chain, i - 1);
        stock.point_bytes = (int)max64(stock.point_bytes, output_point_bytes(chain, giver));
        stock.transformed |= job_of(chain, i)->transformed;
        for (int axis = 0; axis < giver->rank; axis++)
            stock.extent[axis] =
                max64(stock.extent[axis], min64(giver->output_extent[axis], shelves[i].width[axis]));
    }
    return stock;
}

// Neighbouring rows start in different banks, unless a sender and its receivers all run along them.
static int64_t choose_pitch(const Stock *stock, Shelf *shelves, int axis) {
    const Shelf *giver = &shelves[stock->first - 1];
    int64_t extent = stock->extent[axis];
    if (giver->receiver && !(stock->transformed >> axis & 1))
        return extent;
    int sector = SECTOR_BYTES / stock->point_bytes;
    if (!giver->receiver || min64(giver->width[axis], extent) % sector)
        return extent | 1;
    int64_t pitch = (ceil_div(extent, sector) | 1) * sector;
    for (Shelf *shelf = shelves + stock->first; shelf < shelves + stock->end; shelf++) {
        shelf->rotated_axis = axis;
        shelf->pitch_bytes = (int)pitch * stock->point_bytes;
    }
    return pitch;
}

// Sets the strides, in bytes, and returns the size. The axes that a sender transforms lie outermost, so that
// its columns make runs.
static int64_t lay_out(const Chain *chain, Shelf *shelves, int first, int64_t *stride) {
    Stock stock = take_stock(chain, shelves, first);
    unsigned outermost = shelves[first - 1].receiver ? job_of(chain, first - 1)->transformed : 0;
    int64_t size = 1;
    for (unsigned is_outer = 0; is_outer < 2; is_outer++)
        for (int axis = common_rank(chain) - 1; axis >= 0; axis--) {
            if ((outermost >> axis & 1) != is_outer)
                continue;
            stride[axis] = size * stock.point_bytes;
            size = size == 1 ? choose_pitch(&stock, shelves, axis) : size * stock.extent[axis];
        }
    return size * stock.point_bytes;
}

static void put_on_shelf(View *view, int rank, int common, const int64_t *stride) {
    *view = (View){.buffer = BUFFER_SHELF, .type = view->type, .is_complex = view->is_complex};
    for (int axis = 0; axis < rank; axis++)
        view->stride[axis] = axis < common ? stride[axis] / element_bytes(view) : 1;
}

double points_on_shelf(const Job *job, const Shelf *shelf) {
    double points = 1;
    for (int axis = 0; axis < job->rank; axis++)
        points *= (double)min64(job->length[axis], shelf->width[axis]);
    return points;
}

// One for each shipment, and for each exchange of a tile that spans the cluster.
static int count_mailboxes(const Chain *chain, const Shelf *shelves) {
    int count = 0;
    for (int i = 0; i < chain->count; i++)
        count +=
            (shelves[i].receiver != NULL) + (shelves[i].is_spanned ? count_exchanges(chain->links[i]) : 0);
    return count;
}

// For a shelf of that size beside each job's tile, which has at least a real for each point.
static bool has_room(const Limits *limits, const Chain *chain, const Shelf *shelves, int64_t bytes) {
    int real = type_bytes(job_of(chain, 0)->precision);
    for (int i = 0; i < chain->count; i++)
        if ((double)bytes + real * points_on_shelf(job_of(chain, i), &shelves[i]) > limits->shared_per_block)
            return false;
    return true;
}

// A shelf has no sectors to fill. Threads that run along its columns are in different banks, however the
// steps move the transformed index, and they agree on their twiddles and mirror images. A caller's filter
// does have sectors, and so decides.
static bool columns_lead(const Pass *pass, const End *end) {
    const Job *job = pass->job;
    const Step *filter = NULL;
    for (const Step *step = end->side->steps; step < end->side->steps + end->side->step_count; step++)
        filter = step->kind == STEP_MULTIPLY && is_factor(step->view.buffer) ? step : filter;
    int64_t columns = 1;
    bool is_filter_across = false;
    for (int axis = 0; axis < job->rank; axis++) {
        int64_t width = job->transformed >> axis & 1 ? 1 : min64(pass->shelf->width[axis], job->length[axis]);
        columns *= width;
        is_filter_across |= filter && width > 1 && filter->view.stride[axis] == 1;
    }
    return is_on_shelf(end) && (filter ? is_filter_across : columns >= LEADING_COLUMNS);
}

const Pass *shelve_passes(Arena *arena, const Limits *limits, const Chain *chain, Shelf part) {
    Shelf *shelves = ARENA_NEW(arena, Shelf, chain->count);
    if (!share_out(chain, &part, shelves) || count_mailboxes(chain, shelves) > MAX_MAILBOXES ||
        !has_room(limits, chain, shelves, 0))
        return NULL;
    Job *jobs = ARENA_NEW(arena, Job, chain->count);
    jobs[0] = *job_of(chain, 0);
    int64_t stride[MAX_AXES];
    int64_t bytes = 0;
    for (int i = 1; i < chain->count; i++) {
        if (i == 1 || shelves[i - 1].receiver)
            bytes = max64(bytes, lay_out(chain, shelves, i, stride));
        jobs[i] = *job_of(chain, i);
        put_on_shelf(&jobs[i - 1].out.view, jobs[i - 1].rank, common_rank(chain), stride);
        put_on_shelf(&jobs[i].in.view, jobs[i].rank, common_rank(chain), stride);
    }
    if (!has_room(limits, chain, shelves, bytes))
        return NULL;
    Pass *passes = ARENA_NEW(arena, Pass, chain->count);
    for (int i = 0; i < chain->count; i++) {
        shelves[i].bytes = (int)round_up(bytes, LINE_BYTES);
        make_pass(&passes[i], &jobs[i], &chain->links[i]->split, NULL, 0);
        passes[i].shelf = &shelves[i];
        passes[i].load.columns_lead = columns_lead(&passes[i], &passes[i].load);
        passes[i].store.columns_lead = columns_lead(&passes[i], &passes[i].store);
    }
    return passes;
}
