// Short rows, transposed so that each has a lane. Real ones are untangled or mirrored in the tile.
#include "cpu/lanes.h"
#include "support/error.h"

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
    char *tile = call->scratch;
    for (int64_t line = 0; line < call->lines; line += kernels->lanes) {
        int64_t left = call->lines - line;
        kernels->load_rows[forward && !self->is_halved](&self->in, call->in + line * self->in.distance, tile,
                                                        left, entry_gain(&whole));
        if (backward && self->is_halved)
            kernels->untangle_tile(tile, lanes->before, lanes->length, twiddles_of(self), true);
        else if (backward)
            kernels->mirror_tile(tile, lanes->before, lanes->length);
        lanes_transform(lanes, tile, 1);
        if (forward && self->is_halved)
            kernels->untangle_tile(tile, lanes->after, lanes->length, twiddles_of(self), false);
        kernels->store_rows[backward && !self->is_halved](
            &self->out, tile, call->out + line * self->out.distance, left, exit_gain(&whole));
    }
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
    return (radix_cost(kernels, 1, false) + transpose_cost(kernels)) * round_up(numbers, kernels->lanes) /
           numbers;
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
    self->in = (RowSet){.points = lines.form == REAL_BACKWARD ? n / 2 + 1 : points, lines.lines.in};
    self->out = (RowSet){.points = lines.form == REAL_FORWARD ? n / 2 + 1 : points, lines.lines.out};
    double moves = lines.form == COMPLEX ? 2 * n * move_cost(kernels, 2 * n)
                                         : n * move_cost(kernels, n) + points * radix_cost(kernels, 2, true);
    self->pass.lanes = &self->lanes;
    self->pass.cost = (lanes.cost + moves) * ceil_div(lines.lines.length, kernels->lanes);
    self->pass.scratch_bytes = lanes.tile_bytes;
    self->pass.table_bytes = lanes.table_bytes + is_halved * (points / 2) * planner->point_bytes;
    return &self->pass;
}
