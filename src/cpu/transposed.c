// Columns that are too few to fill a vector, or that no tile can take, copied to rows and back.
#include "cpu/lanes.h"

// The copying of one side, for a group of lines.
typedef struct {
    const Kernels *kernels;
    Deal deal;
    double cost; // cycles
} Dealer;

typedef struct {
    Pass pass;
    Dealer in, out;
} Transposed;

static void run(const Pass *pass, const Call *call) {
    const Transposed *self = (const Transposed *)pass;
    Deal in = self->in.deal;
    Deal out = self->out.deal;
    char *rows = call->scratch;
    char *scratch = rows + in.lines * in.pitch;
    for (int64_t first = 0; first < call->lines; first += in.lines) {
        in.lines = out.lines = min64(in.lines, call->lines - first);
        self->in.kernels->deal(&in, call->in + first * (pass->point_bytes >> in.is_real), rows);
        run_pass(pass->children[0],
                 &(Call){rows, rows, scratch, in.lines, call->gain, call->inverse, call->ahead});
        self->out.kernels->collect(&out, rows, call->out + first * (pass->point_bytes >> out.is_real));
    }
}

// Takes the widest vectors that the lines fill.
static Dealer plan_dealer(const Planner *planner, Deal deal) {
    static const double SCALAR_COST = 1.5, VECTOR_COST = 2.5; // cycles to move one
    ptrdiff_t across = deal.lines * (planner->point_bytes >> deal.is_real);
    bool is_shuffled = deal.stride == across && deal.lines <= MOST_SHUFFLED_LINES;
    for (const InstructionSet *set = planner->set; set->name; set++) {
        const Kernels *kernels = kernels_of(planner, set);
        int64_t vector = kernels->slot_bytes / 2;
        double vectors = (double)(is_shuffled ? across : round_up(across, vector)) / vector;
        if (is_shuffled || across >= vector)
            return (Dealer){kernels, deal, VECTOR_COST * vectors * deal.count};
    }
    return (Dealer){kernels_of(planner, planner->set), deal, SCALAR_COST * deal.lines * deal.count};
}

// Threads take whole rows if there are enough, since splitting one passes its data between them twice more.
static Pass *plan_group(const Planner *planner, Lines rows) {
    Loop loop = {1,
                 {rows.lines},
                 0,
                 1,
                 1,
                 rows.lines.length,
                 threads_within(rows.lines.length * rows.lines.in, rows.threads)};
    Pass *threaded = loop.threads > rows.lines.length ? plan_lines(planner, rows) : NULL;
    rows.threads = 1;
    Pass *serial = plan_lines(planner, rows);
    Pass *pass = loop_or_child(planner, loop, serial, threaded);
    if (pass != threaded)
        pass->cost = serial->cost / loop_threads(&loop, serial);
    return pass;
}

Pass *plan_transposed(const Planner *planner, Lines lines) {
    static const PassKind kind = {"columns as rows", run, NULL};
    int64_t n = lines.points.length;
    int64_t bins = lines.form == COMPLEX ? n : n / 2 + 1;
    ptrdiff_t point = planner->point_bytes;
    ptrdiff_t pitch = (ptrdiff_t)whole_lines(bins * point) | CACHE_LINE; // an odd number of cache lines
    // All of a few lines, or a cache line's worth.
    int64_t wanted = lines.lines.length < MAX_LANES ? lines.lines.length : CACHE_LINE / point;
    int64_t group = min64(wanted, max64(1, GROUP_SCRATCH_LIMIT / pitch));
    if (lines.form != COMPLEX && lines.in_place && group < lines.lines.length) // it would overwrite the rest
        return NULL;
    bool reals_in = lines.form == REAL_FORWARD;
    bool reals_out = lines.form == REAL_BACKWARD;
    Transposed *self = NEW_PASS(planner, Transposed, &kind, NULL, n);
    self->in = plan_dealer(planner, (Deal){reals_out ? bins : n, group, lines.points.in, pitch, reals_in});
    self->out = plan_dealer(planner, (Deal){reals_in ? bins : n, group, lines.points.out, pitch, reals_out});
    Lines rows = {
        lines.form, {n, point >> reals_in, point >> reals_out}, {group, pitch, pitch}, true, lines.threads};
    Pass *child = plan_group(planner, rows);
    self->pass.children[0] = child;
    self->pass.cost =
        (child->cost + self->in.cost + self->out.cost + 4 * CALL_COST) / group * lines.lines.length;
    self->pass.scratch_bytes = group * pitch + child->scratch_bytes;
    return &self->pass;
}
