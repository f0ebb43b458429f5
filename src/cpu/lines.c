// Chooses the pass for one-dimensional transforms, by the cost model.
#include "cpu/pass.h"

enum {
    // Up to here a row, its tiles and its twiddles stay in the second cache together.
    MOST_TURNED_BYTES = L2_BYTES / 2,
    // Lengths with no factor above this are never faster as convolutions.
    LARGEST_FAST_FACTOR = 13,
};

static Pass *plan_with(const Planner *planner, const Kernels *kernels, Lines lines) {
    Pass *best = plan_across(planner, kernels, lines);
    if (lines.form != COMPLEX)
        return best;
    if (lines.points.length * planner->point_bytes <= MOST_TURNED_BYTES)
        best = cheaper(best, plan_turn(planner, kernels, lines));
    return cheaper(best, plan_four_step(planner, kernels, lines));
}

static Pass *plan_rows(const Planner *planner, Lines lines) {
    Pass *best = NULL;
    Pass *halved = NULL;
    for (const InstructionSet *set = planner->set; set->name; set++) {
        const Kernels *kernels = kernels_of(planner, set);
        best = cheaper(best, plan_with(planner, kernels, lines));
        if (lines.form != COMPLEX && !halved)
            halved = plan_even_real(planner, kernels, lines);
    }
    if (lines.form != COMPLEX)
        return cheaper(cheaper(best, halved), plan_odd_real(planner, lines));
    if (best && largest_factor(lines.points.length) <= LARGEST_FAST_FACTOR)
        return best;
    return cheaper(cheaper(best, plan_rader(planner, lines)), plan_bluestein(planner, lines));
}

Pass *plan_row(const Planner *planner, int64_t length, bool in_place, int threads) {
    Axis points = {length, planner->point_bytes, planner->point_bytes};
    return plan_rows(planner, (Lines){COMPLEX, points, {.length = 1}, in_place, threads});
}

Pass *plan_lines(const Planner *planner, Lines lines) {
    if (lines.form != COMPLEX ||
        (lines.points.in == planner->point_bytes && lines.points.out == planner->point_bytes))
        return plan_rows(planner, lines);
    Pass *best = NULL;
    for (const InstructionSet *set = planner->set; set->name; set++)
        best = cheaper(best, plan_columns(planner, kernels_of(planner, set), lines));
    if (best && best->scratch_bytes > SHARED_SCRATCH_LIMIT)
        best = NULL;
    if (best && largest_factor(lines.points.length) <= LARGEST_FAST_FACTOR &&
        lines.lines.length >= best->kernels->lanes)
        return best;
    return cheaper(best, plan_transposed(planner, lines));
}
