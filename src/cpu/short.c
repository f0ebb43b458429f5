// Lines so short that each is one butterfly, which takes them from the input to the output with no tile.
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

static Short *new_short(const Planner *planner, const Kernels *kernels, const PassKind *kind,
                        CodeletKind codelet, Lines lines) {
    int64_t n = lines.points.length;
    if (n > MAX_RADIX || !kernels->radices[n].codelet[codelet])
        return NULL;
    Short *self = NEW_PASS(planner, Short, kind, kernels, n);
    self->stage = (Stage){kernels->radices[n].codelet[codelet],
                          .sweep = {(int)n, .in = {lines.points.in, .repeat = lines.lines.in},
                                    .out = {lines.points.out, .repeat = lines.lines.out}}};
    return self;
}

Pass *plan_short_rows(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"short rows", run, NULL};
    enum { CALL_BYTES = 4 << 10 }; // hide the cost of a call, and still suit prefetching and streaming
    Short *self = new_short(planner, kernels, &kind, CODELET_SHORT_ROWS, lines);
    if (!self)
        return NULL;
    Pass *pass = &self->pass;
    int points = kernels->lanes / 2;
    pass->lines =
        min64(lines.lines.length, round_up(CALL_BYTES / (pass->length * pass->point_bytes), points));
    double moving = round_up(pass->length, points) * transpose_cost(kernels) / 2;
    pass->cost =
        (interleaved_cost(kernels, (int)pass->length) + moving) * ceil_div(pass->lines, points) + CALL_COST;
    return pass;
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
    Short *self = new_short(planner, kernels, &kind, CODELET_SHORT_COLUMNS, lines);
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
