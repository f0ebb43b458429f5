// Lines that are copied into lanes: short rows, which that transposes, and real columns. Real lines are
// untangled or mirrored in the tile.
#include "cpu/lanes.h"
#include "support/error.h"

// Packed rows are moved as longer ones, joined end to end, which wastes less of each transposed
// square. A lane then holds a run of rows, one in each tile. That needs a full call.
typedef struct {
    RowSet apart, joined;
} Rows;

typedef struct {
    Pass pass;
    Lanes lanes;
    Form form;
    bool is_halved; // real, and transformed as half as many complex points
    bool is_packed;
    int64_t width; // tiles in a full call
    Rows in, out;
    const void *twiddles; // that untangle
    Ahead next;           // for any strip of columns, but for its address
} Across;

static void transform_tiles(const Across *self, char *tiles, int64_t width, Ahead *ahead) {
    const Kernels *kernels = self->pass.kernels;
    const Lanes *lanes = &self->lanes;
    for (int64_t i = 0; self->form == REAL_BACKWARD && i < width; i++) {
        char *tile = tiles + i * lanes->tile_bytes;
        if (self->is_halved)
            kernels->untangle_tile(tile, lanes->before, lanes->length, self->twiddles, true);
        else
            kernels->mirror_tile(tile, lanes->before, lanes->length);
    }
    lanes_transform(lanes, tiles, width, ahead);
    for (int64_t i = 0; self->form == REAL_FORWARD && self->is_halved && i < width; i++)
        kernels->untangle_tile(tiles + i * lanes->tile_bytes, lanes->after, lanes->length, self->twiddles,
                               false);
}

// Untangling doubles the spectrum.
static Gain loading_gain(const Across *self, Call call) {
    call.gain *= self->form == REAL_FORWARD && self->is_halved ? 0.5 : 1;
    return entry_gain(&call);
}

static void run_rows(const Pass *pass, const Call *call) {
    const Across *self = (const Across *)pass;
    const Kernels *kernels = pass->kernels;
    bool joins = self->is_packed && call->lines == pass->lines;
    int64_t lines = joins ? kernels->lanes : call->lines;
    kernels->load_rows(joins ? &self->in.joined : &self->in.apart, call->in, call->scratch, lines,
                       loading_gain(self, *call), call->ahead);
    transform_tiles(self, call->scratch, joins ? self->width : ceil_div(lines, kernels->lanes), call->ahead);
    kernels->store_rows(joins ? &self->out.joined : &self->out.apart, call->scratch, call->out, lines,
                        exit_gain(call), call->ahead);
}

static void run_columns(const Pass *pass, const Call *call) {
    const Across *self = (const Across *)pass;
    const Kernels *kernels = pass->kernels;
    ptrdiff_t in_step = pass->point_bytes >> (self->form == REAL_FORWARD);
    ptrdiff_t out_step = pass->point_bytes >> (self->form == REAL_BACKWARD);
    for (int64_t first = 0, count = 0; first < call->lines; first += count) {
        int64_t left = call->lines - first;
        count = strip_lines(&self->lanes, self->width, left);
        const char *in = call->in + first * in_step;
        Ahead next = self->next;
        next.row = in + next.bytes + CACHE_LINE - 1;
        Ahead *ahead = next.rows && count < left ? &next : call->ahead;
        kernels->load_columns(&self->in.apart, in, call->scratch, count, loading_gain(self, *call), ahead);
        transform_tiles(self, call->scratch, ceil_div(count, kernels->lanes), ahead);
        kernels->store_columns(&self->out.apart, call->scratch, call->out + first * out_step, count,
                               exit_gain(call), ahead);
    }
}

// Returns the end of the table.
static int32_t *fill_rows(Rows *rows, const int32_t *places, int32_t *table) {
    rows->apart.places = places;
    rows->joined.places = table;
    for (int64_t i = 0; i < rows->joined.points; i++)
        *table++ =
            (int32_t)(i / rows->apart.points * rows->apart.tile_bytes + places[i % rows->apart.points]);
    return table;
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    (void)dft;
    Across *self = (Across *)pass;
    int64_t n = self->lanes.length;
    char *twiddles = pass->table + self->lanes.table_bytes;
    TRY(fill_lanes(&self->lanes, pass->table));
    int32_t *places = (int32_t *)(twiddles + n / 2 * pass->point_bytes);
    fill_rows(&self->out, self->lanes.after, fill_rows(&self->in, self->lanes.before, places));
    self->twiddles = twiddles;
    return fill_roots(pass->kernels, twiddles, 4 * n, (Progression){self->is_halved, 1, 0},
                      untangling_powers(n));
}

static Rows plan_rows(const Across *self, bool is_signal, ptrdiff_t distance) {
    bool is_spectrum = self->form != COMPLEX && !is_signal;
    int64_t points = is_spectrum ? self->pass.length / 2 + 1 : self->lanes.length;
    int64_t joined = self->is_packed ? self->width : 0;
    Content content = !is_signal ? COMPLEX_POINTS : self->is_halved ? PAIRED_REALS : SINGLE_REALS;
    return (Rows){{.points = points, distance, (ptrdiff_t)self->lanes.tile_bytes, .content = content},
                  {.points = joined * points, .distance = joined * distance, .content = content}};
}

static Across *new_across(const Planner *planner, const Kernels *kernels, const PassKind *kind, Lines lines,
                          int64_t most_points) {
    int64_t n = lines.points.length;
    bool is_halved = lines.form != COMPLEX && n % 2 == 0;
    int64_t points = is_halved ? n / 2 : n;
    Lanes lanes;
    if (points > most_points || !plan_lanes(&lanes, kernels, points, false, false))
        return NULL;
    Across *self = NEW_PASS(planner, Across, kind, kernels, n);
    self->lanes = lanes;
    self->form = lines.form;
    self->is_halved = is_halved;
    self->pass.lanes = &self->lanes;
    return self;
}

// Plans the moves between tiles and rows of memory that are `distance` apart.
static void plan_moves(Across *self, Axis distance) {
    self->in = plan_rows(self, self->form == REAL_FORWARD, distance.in);
    self->out = plan_rows(self, self->form == REAL_BACKWARD, distance.out);
    self->pass.table_bytes = self->lanes.table_bytes + self->lanes.length / 2 * self->pass.point_bytes +
                             (self->in.joined.points + self->out.joined.points) * sizeof(int32_t);
}

static double tile_cost(const Across *self) {
    double untangling = self->form == COMPLEX ? 0 : radix_cost(self->pass.kernels, 2, true);
    return self->lanes.cost + (spill_cost(self->lanes.tile_bytes) + untangling) * self->lanes.length;
}

// Cycles to move a tile's rows, of so many bytes.
static double move_cost(const Across *self, int64_t bytes) {
    static const double SCALAR_COST = 1.5; // of a number
    const Kernels *kernels = self->pass.kernels;
    int64_t joined = self->is_packed ? self->width : 1;
    int64_t numbers = joined * bytes * 2 / self->pass.point_bytes;
    double cost = numbers < kernels->lanes
                      ? SCALAR_COST * kernels->lanes * numbers
                      : (1 + transpose_cost(kernels)) / 2 * round_up(numbers, kernels->lanes);
    return cost / joined;
}

Pass *plan_across(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"rows across lanes", run_rows, fill};
    Across *self = new_across(planner, kernels, &kind, lines, L2_BYTES / kernels->slot_bytes);
    if (!self)
        return NULL;
    Axis bytes = row_bytes(lines);
    self->width =
        min64(max64(1, lines.lines.length / kernels->lanes), ceil_div(FEWEST_SLOTS, self->lanes.length));
    self->is_packed = lines.lines.in == bytes.in && lines.lines.out == bytes.out;
    plan_moves(self, lines.lines);
    Pass *pass = &self->pass;
    pass->lines = self->width * kernels->lanes;
    pass->cost = (tile_cost(self) + move_cost(self, bytes.in) + move_cost(self, bytes.out)) * self->width +
                 2 * CALL_COST;
    pass->scratch_bytes = self->width * self->lanes.tile_bytes;
    return pass;
}

// In place, a complex column lands on two real ones, so all of them make one strip.
Pass *plan_real_columns(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"real columns", run_columns, fill};
    static const double MOVING_COST = 2.5; // of a vector of reals, into a tile and out
    Across *self = new_across(planner, kernels, &kind, lines, MAX_TILE_POINTS);
    if (!self)
        return NULL;
    const Lanes *lanes = &self->lanes;
    int64_t vectors = ceil_div(lines.lines.length, kernels->lanes);
    int64_t least = min64(vectors, ceil_div(2 * CACHE_LINE, kernels->slot_bytes)); // for a line of reals
    self->width = lines.in_place
                      ? vectors
                      : max64(least, strip_width(planner, lanes, lines.lines.length, lines.points.in));
    plan_moves(self, lines.points);
    if (planner->job_bytes > PREFETCHED_BYTES / 2) {
        self->next = (Ahead){.rows = self->in.apart.points << (self->in.apart.content == PAIRED_REALS),
                             .bytes = self->width * kernels->lanes * lines.lines.in,
                             .stride = lines.points.in};
        pace(&self->next, self->width * lanes->length * (lanes->count + 2));
    }
    bool is_narrow = lines.lines.length < kernels->lanes;
    self->pass.cost = (tile_cost(self) + MOVING_COST * lines.points.length) * vectors +
                      is_narrow * PADDING_COST * lines.points.length;
    self->pass.scratch_bytes = min64(self->width + 1, vectors) * lanes->tile_bytes;
    return &self->pass;
}
