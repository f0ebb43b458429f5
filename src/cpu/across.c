// Short rows, transposed so that each has a lane. Real ones are untangled or mirrored in the tile.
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

static void run(const Pass *pass, const Call *call) {
    const Across *self = (const Across *)pass;
    const Kernels *kernels = pass->kernels;
    bool joins = self->is_packed && call->lines == pass->lines;
    int64_t lines = joins ? kernels->lanes : call->lines;
    Call whole = *call;
    whole.gain *= self->form == REAL_FORWARD && self->is_halved ? 0.5 : 1;
    kernels->load_rows[self->form == REAL_FORWARD && !self->is_halved](
        joins ? &self->in.joined : &self->in.apart, call->in, call->scratch, lines, entry_gain(&whole),
        call->ahead);
    transform_tiles(self, call->scratch, joins ? self->width : ceil_div(lines, kernels->lanes), call->ahead);
    kernels->store_rows[self->form == REAL_BACKWARD && !self->is_halved](
        joins ? &self->out.joined : &self->out.apart, call->scratch, call->out, lines, exit_gain(&whole),
        call->ahead);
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

static Rows plan_rows(const Across *self, int64_t points, ptrdiff_t distance) {
    int64_t joined = self->is_packed ? self->width : 1;
    return (Rows){{.points = points, distance, (ptrdiff_t)self->lanes.tile_bytes, .places = NULL},
                  {.points = joined * points, .distance = joined * distance}};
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
    static const PassKind kind = {"rows across lanes", run, fill};
    int64_t n = lines.points.length;
    bool is_halved = lines.form != COMPLEX && n % 2 == 0;
    int64_t points = is_halved ? n / 2 : n;
    Lanes lanes;
    if (points > L2_BYTES / kernels->slot_bytes || !plan_lanes(&lanes, kernels, points, false, false))
        return NULL;
    Across *self = NEW_PASS(planner, Across, &kind, kernels, n);
    Axis bytes = row_bytes(lines);
    self->lanes = lanes;
    self->form = lines.form;
    self->is_halved = is_halved;
    self->width = min64(max64(1, lines.lines.length / kernels->lanes), ceil_div(FEWEST_SLOTS, points));
    self->is_packed = lines.lines.in == bytes.in && lines.lines.out == bytes.out;
    self->in = plan_rows(self, lines.form == REAL_BACKWARD ? n / 2 + 1 : points, lines.lines.in);
    self->out = plan_rows(self, lines.form == REAL_FORWARD ? n / 2 + 1 : points, lines.lines.out);
    double extra = spill_cost(lanes.tile_bytes) + (lines.form == COMPLEX ? 0 : radix_cost(kernels, 2, true));
    Pass *pass = &self->pass;
    pass->lanes = &self->lanes;
    pass->lines = self->width * kernels->lanes;
    pass->cost =
        (lanes.cost + extra * points + move_cost(self, bytes.in) + move_cost(self, bytes.out)) * self->width +
        2 * CALL_COST;
    pass->scratch_bytes = self->width * lanes.tile_bytes;
    pass->table_bytes = lanes.table_bytes + points / 2 * planner->point_bytes +
                        (self->in.joined.points + self->out.joined.points) * sizeof(int32_t);
    return pass;
}
