// Lines so short that one codelet takes them from the input to the output, with no tile in memory.
#include "cpu/lanes.h"

#include <stdlib.h>

typedef struct {
    Pass pass; // the child takes the calls whose columns do not fill a vector
    Stage stage;
} Short;

static void run(const Pass *pass, const Call *call) {
    const Stage *stage = &((const Short *)pass)->stage;
    if (pass->children[0] && call->lines < pass->kernels->lanes / 2)
        run_pass(pass->children[0], call);
    else
        stage->codelet(&stage->sweep, call->in, call->out, call->lines, 0, entry_gain(call), call->ahead);
}

static skfft_status fill_turned(Pass *pass, HostDft *dft) {
    (void)dft;
    Sweep *sweep = &((Short *)pass)->stage.sweep;
    sweep->twiddles = pass->table;
    return fill_roots(pass->kernels, pass->table, pass->length, (Progression){sweep->radix, 0, 1},
                      (Progression){pass->kernels->lanes / 2, 0, 1});
}

static Short *new_short(const Planner *planner, const Kernels *kernels, const PassKind *kind,
                        CodeletKind codelet, int64_t radix, Lines lines) {
    if (radix > MAX_RADIX || !kernels->radices[radix].codelet[codelet])
        return NULL;
    Short *self = NEW_PASS(planner, Short, kind, kernels, lines.points.length);
    self->stage = (Stage){kernels->radices[radix].codelet[codelet],
                          .sweep = {(int)radix, .in = {lines.points.in, .repeat = lines.lines.in},
                                    .out = {lines.points.out, .repeat = lines.lines.out}}};
    return self;
}

// The codelet takes `group` rows at a time, in so many cycles.
static Pass *take_rows(Short *self, Lines lines, int group, double cost) {
    enum { CALL_BYTES = 4 << 10 }; // hide the cost of a call, and still suit prefetching and streaming
    Pass *pass = &self->pass;
    pass->lines = min64(lines.lines.length, round_up(CALL_BYTES / (pass->length * pass->point_bytes), group));
    pass->cost = cost * ceil_div(pass->lines, group) + CALL_COST;
    return pass;
}

Pass *plan_short_rows(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"short rows", run, NULL};
    int64_t n = lines.points.length;
    int points = kernels->lanes / 2;
    Short *self = new_short(planner, kernels, &kind, CODELET_SHORT_ROWS, n, lines);
    if (!self)
        return NULL;
    double moving = round_up(n, points) * transpose_cost(kernels) / 2;
    return take_rows(self, lines, points, interleaved_cost(kernels, (int)n) + moving);
}

Pass *plan_short_turn(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"short turned rows", run, fill_turned};
    static const double TWIDDLING_COST = 3; // for each vector, whose parts must be shuffled
    int points = kernels->lanes / 2;
    int64_t radix = lines.points.length % points ? 0 : lines.points.length / points;
    Short *self = new_short(planner, kernels, &kind, CODELET_TURN_AND_LEAVE, radix, lines);
    if (!self)
        return NULL;
    double square =
        interleaved_cost(kernels, points) + points * (transpose_cost(kernels) / 2 + TWIDDLING_COST);
    self->pass.table_bytes = lines.points.length * planner->point_bytes;
    return take_rows(self, lines, 1,
                     interleaved_cost(kernels, (int)radix) + square * ceil_div(radix, points));
}

// A vector is only part of a cache line, so the lines must stay until the next butterfly has had the rest.
// Input and output may each have half the ways of a set.
static bool overfills_a_set(int64_t rows, ptrdiff_t stride) {
    enum { SETS = L1_BYTES / CACHE_WAYS / CACHE_LINE };
    int lines[SETS] = {0};
    for (int64_t row = 0; row < rows; row++)
        if (++lines[row * max64(CACHE_LINE, llabs(stride)) / CACHE_LINE % SETS] > CACHE_WAYS / 2)
            return true;
    return false;
}

Pass *plan_short_columns(const Planner *planner, const Kernels *kernels, Lines lines, Pass *narrow) {
    static const PassKind kind = {"short columns", run, NULL};
    Short *self = new_short(planner, kernels, &kind, CODELET_SHORT_COLUMNS, lines.points.length, lines);
    int points = kernels->lanes / 2;
    if (!self || lines.lines.length < points || overfills_a_set(lines.points.length, lines.points.in) ||
        overfills_a_set(lines.points.length, lines.points.out))
        return NULL;
    Pass *pass = &self->pass;
    pass->children[0] = narrow;
    pass->cost = interleaved_cost(kernels, (int)pass->length) * ceil_div(lines.lines.length, points);
    pass->scratch_bytes = narrow->scratch_bytes;
    return pass;
}
