// Short rows, transposed so that each has a lane. Real ones are untangled or mirrored in the tile.
#include "cpu/lanes.h"
#include "support/error.h"

enum { FEWEST_SLOTS = 64 }; // in a call, to hide what calls cost

typedef struct {
    Pass pass;
    Lanes lanes;
    Form form;
    bool is_halved; // real, and transformed as half as many complex points
    RowSet in, out;
} Across;

static const void *twiddles_of(const Across *self) {
    return self->pass.table + self->lanes.table_bytes;
}

static void run(const Pass *pass, const Call *call) {
    const Across *self = (const Across *)pass;
    const Kernels *kernels = pass->kernels;
    const Lanes *lanes = &self->lanes;
    bool forward = self->form == REAL_FORWARD;
    bool backward = self->form == REAL_BACKWARD;
    Call whole = *call;
    whole.gain *= forward && self->is_halved ? 0.5 : 1;
    char *tiles = call->scratch;
    int64_t width = (call->lines + kernels->lanes - 1) >> __builtin_ctz(kernels->lanes);
    kernels->load_rows[forward && !self->is_halved](&self->in, call->in, tiles, call->lines,
                                                    entry_gain(&whole), call->ahead);
    for (int64_t i = 0; backward && i < width; i++) {
        char *tile = tiles + i * lanes->tile_bytes;
        if (self->is_halved)
            kernels->untangle_tile(tile, lanes->before, lanes->length, twiddles_of(self), true);
        else
            kernels->mirror_tile(tile, lanes->before, lanes->length);
    }
    lanes_transform(lanes, tiles, width, call->ahead);
    for (int64_t i = 0; forward && self->is_halved && i < width; i++)
        kernels->untangle_tile(tiles + i * lanes->tile_bytes, lanes->after, lanes->length, twiddles_of(self),
                               false);
    kernels->store_rows[backward && !self->is_halved](&self->out, tiles, call->out, call->lines,
                                                      exit_gain(&whole), call->ahead);
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    (void)dft;
    Across *self = (Across *)pass;
    int64_t n = self->lanes.length;
    TRY(fill_lanes(&self->lanes, pass->table));
    self->in.places = self->lanes.before;
    self->out.places = self->lanes.after;
    if (!self->is_halved)
        return SKFFT_OK;
    return fill_roots(pass->kernels, (void *)twiddles_of(self), 4 * n, (Progression){1, 1, 0},
                      untangling_powers(n));
}

// Cycles to move a slot between a row and the tile.
static double move_cost(const Kernels *kernels, int64_t numbers) {
    if (numbers < kernels->lanes)
        return 3.0 * kernels->lanes;
    return (1 + transpose_cost(kernels)) * round_up(numbers, kernels->lanes) / numbers;
}

Pass *plan_across(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"rows across lanes", run, fill};
    int64_t n = lines.points.length;
    bool is_halved = lines.form != COMPLEX && n % 2 == 0;
    int64_t points = is_halved ? n / 2 : n;
    Lanes lanes;
    if (points * kernels->slot_bytes > L2_BYTES || !plan_lanes(&lanes, kernels, points, false, false))
        return NULL;
    Across *self = NEW_PASS(planner, Across, &kind, kernels, n);
    self->lanes = lanes;
    self->form = lines.form;
    self->is_halved = is_halved;
    self->in = (RowSet){
        .points = lines.form == REAL_BACKWARD ? n / 2 + 1 : points, lines.lines.in, lanes.tile_bytes};
    self->out = (RowSet){
        .points = lines.form == REAL_FORWARD ? n / 2 + 1 : points, lines.lines.out, lanes.tile_bytes};
    double moves = lines.form == COMPLEX ? 2 * n * move_cost(kernels, 2 * n)
                                         : n * move_cost(kernels, n) + points * radix_cost(kernels, 2, true);
    self->pass.lanes = &self->lanes;
    int64_t width = min64(ceil_div(lines.lines.length, kernels->lanes), ceil_div(FEWEST_SLOTS, points));
    self->pass.lines = width * kernels->lanes;
    self->pass.cost = (lanes.cost + moves + spill_cost(lanes.tile_bytes) * points) * width + 2 * CALL_COST;
    self->pass.scratch_bytes = width * lanes.tile_bytes;
    self->pass.table_bytes = lanes.table_bytes + is_halved * (points / 2) * planner->point_bytes;
    return &self->pass;
}
