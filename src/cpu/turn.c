// A row that fits the cache, as a matrix of `radix` rows. One codelet transforms its columns, twiddles
// them and turns the matrix over in registers. The rows are then lanes, and leave as columns.
// An odd number of reals needs only the lower half of those rows.
#include "cpu/lanes.h"
#include "support/error.h"

typedef struct {
    Pass pass;
    Lanes lanes;
    Stage turn;
    int64_t whole; // vectors of the turn's outputs
    bool partial;  // whether one more overlaps the last of them
} Turn;

static void run(const Pass *pass, const Call *call) {
    const Turn *self = (const Turn *)pass;
    const Lanes *lanes = &self->lanes;
    ptrdiff_t stride = self->turn.sweep.radix * pass->point_bytes;
    char *tiles = call->scratch;
    int64_t width = self->whole * call->lines;
    self->turn.codelet(&self->turn.sweep, call->in, tiles, call->lines, 0, entry_gain(call), call->ahead);
    lanes_transform(lanes, tiles, width + self->partial, call->ahead);
    lanes_leave(lanes, tiles, call->out, stride, width, exit_gain(call), call->ahead);
    if (self->partial)
        lanes_leave(lanes, tiles + self->whole * lanes->tile_bytes,
                    call->out + stride - pass->kernels->slot_bytes, stride, 1, exit_gain(call), call->ahead);
}

static void run_real(const Pass *pass, const Call *call) {
    const Turn *self = (const Turn *)pass;
    const Lanes *lanes = &self->lanes;
    ptrdiff_t pitch = self->whole * pass->kernels->slot_bytes;
    char *rows = call->scratch + self->whole * lanes->tile_bytes;
    self->turn.codelet(&self->turn.sweep, call->in, call->scratch, 1, 0, entry_gain(call), call->ahead);
    lanes_transform(lanes, call->scratch, self->whole, call->ahead);
    lanes_leave(lanes, call->scratch, rows, pitch, self->whole, exit_gain(call), call->ahead);
    pass->kernels->unfold_bins(rows, pitch, lanes->length, self->turn.sweep.radix, call->out);
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    (void)dft;
    Turn *self = (Turn *)pass;
    Sweep *sweep = &self->turn.sweep;
    char *twiddles = pass->table + self->lanes.table_bytes;
    TRY(fill_lanes(&self->lanes, pass->table));
    sweep->places = self->lanes.before;
    sweep->twiddles = twiddles;
    int64_t bins = pass->kind->run == run_real ? self->whole * pass->kernels->lanes : sweep->radix;
    return fill_root_slots(pass->kernels, twiddles, pass->length, (Progression){self->lanes.length, 0, 1},
                           (Progression){bins, 0, 1});
}

static double cost_of(const Lanes *lanes, int radix, bool is_real) {
    // Shares of a spill from the cache: more for each leg, and if the legs crowd into few sets.
    static const double LEAST_SHARE = 0.15, LEG_SHARE = 0.0125, CROWDED_SHARE = 0.35;
    // For each slot that leaves: as half a spectrum, or in two stores that each straddle cache lines.
    static const double UNFOLDING_COST = 6, SPLIT_COST = 3;
    const Kernels *kernels = lanes->kernels;
    int tiles = (int)ceil_div(ceil_div(radix, 1 + is_real), kernels->lanes);
    int64_t leg_bytes = lanes->length * point_bytes(kernels) >> is_real;
    bool is_crowded = radix > CACHE_WAYS && leg_bytes % CROWDED_BYTES == 0;
    double busy = turning_cost(kernels, radix, tiles << is_real);
    // Input, output, tiles and twiddles are each the size of the row.
    double waiting = radix * spill_cost(4 * radix * leg_bytes) *
                     (LEAST_SHARE + LEG_SHARE * radix + is_crowded * CROWDED_SHARE);
    double leaving = is_real                        ? UNFOLDING_COST
                     : radix % (kernels->lanes / 2) ? SPLIT_COST * kernels->slot_bytes / (2 * CACHE_LINE)
                                                    : 0;
    return ceil_div(leg_bytes, kernels->slot_bytes / 2) * (busy + waiting) +
           tiles * (lanes->cost + leaving * lanes->length);
}

// Returns the cheapest radix and plans its lanes, or returns zero.
static int choose_radix(Lanes *lanes, const Kernels *kernels, int64_t n, bool is_real) {
    int radix = 0;
    for (int r = 2; r <= MAX_RADIX && n / r >= kernels->lanes >> !is_real; r++) {
        Lanes other;
        if (n % r || !kernels->radices[r].codelet[is_real ? CODELET_REAL_TURN : CODELET_TURN] ||
            !plan_lanes(&other, kernels, n / r, false, true))
            continue;
        if (!radix || cost_of(&other, r, is_real) < cost_of(lanes, radix, is_real)) {
            *lanes = other;
            radix = r;
        }
    }
    return radix;
}

Pass *plan_turn(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kinds[] = {{"turned row", run, fill}, {"turned real row", run_real, fill}};
    int64_t n = lines.points.length;
    bool is_real = lines.form == REAL_FORWARD;
    if (lines.form == REAL_BACKWARD || (is_real && n % 2 == 0) ||
        n * planner->point_bytes >> is_real > planner->set->caches->longest_turn)
        return NULL;
    Lanes lanes = {0};
    int radix = choose_radix(&lanes, kernels, n, is_real);
    if (!radix)
        return NULL;
    Turn *self = NEW_PASS(planner, Turn, &kinds[is_real], kernels, n);
    self->lanes = lanes;
    self->turn =
        (Stage){kernels->radices[radix].codelet[is_real ? CODELET_REAL_TURN : CODELET_TURN],
                .sweep = {radix, lanes.length, .in.repeat = lines.lines.in, .out.repeat = lanes.tile_bytes}};
    self->whole = is_real ? ceil_div(radix / 2 + 1, kernels->lanes) : max64(1, radix / kernels->lanes);
    self->partial = !is_real && radix > self->whole * kernels->lanes;
    self->pass.lanes = &self->lanes;
    // Short rows with one tile each go several to a call, and their tiles leave as repeats.
    if (radix <= kernels->lanes) {
        Sweep *leaving = &self->lanes.stages[lanes.count - 1].sweep;
        self->pass.lines = min64(lines.lines.length, ceil_div(FEWEST_SLOTS, lanes.length));
        leaving->out.repeat = lines.lines.out;
        leaving->overlap = (kernels->lanes - radix) * planner->point_bytes;
    }
    self->pass.cost = cost_of(&lanes, radix, is_real) * self->pass.lines + 4 * CALL_COST;
    self->pass.scratch_bytes =
        (self->whole * (self->pass.lines + is_real) + self->partial) * lanes.tile_bytes;
    self->pass.table_bytes =
        lanes.table_bytes + (self->whole + self->partial) * lanes.length * kernels->slot_bytes;
    return &self->pass;
}
