// Chooses the pass for one-dimensional transforms, by the cost model.
#include "cpu/pass.h"

// Each pass over rows is costed, and then run, on as many as it takes at once.
static Pass *cheaper_batch(const Planner *planner, Lines lines, Pass *best, Pass *other) {
    return other ? cheaper(best, plan_batch(planner, lines, other)) : best;
}

static Pass *plan_real_rows(const Planner *planner, Lines lines, Pass *best) {
    Pass *one = plan_odd_real(planner, lines);
    for (const InstructionSet *set = planner->set; set->name && !one; set++)
        one = plan_even_real(planner, kernels_of(planner, set), lines);
    return cheaper_batch(planner, lines, best, one);
}

static Pass *plan_rows(const Planner *planner, Lines lines) {
    Pass *best = NULL;
    int64_t n = lines.points.length;
    for (const InstructionSet *set = planner->set; set->name; set++) {
        const Kernels *kernels = kernels_of(planner, set);
        best = cheaper_batch(planner, lines, best, plan_across(planner, kernels, lines));
        best = cheaper_batch(planner, lines, best, plan_turn(planner, kernels, lines));
        if (lines.form != COMPLEX)
            continue;
        best = cheaper_batch(planner, lines, best, plan_short_rows(planner, kernels, lines));
        best = cheaper_batch(planner, lines, best, plan_short_turn(planner, kernels, lines));
        best = cheaper_batch(planner, lines, best, plan_four_step(planner, kernels, lines));
    }
    if (lines.form != COMPLEX)
        return plan_real_rows(planner, lines, best);
    if (best && largest_factor(n) <= LARGEST_FAST_FACTOR)
        return best;
    best = cheaper_batch(planner, lines, best, plan_rader(planner, lines));
    return cheaper_batch(planner, lines, best, plan_bluestein(planner, lines));
}

Pass *plan_row(const Planner *planner, Form form, int64_t length, bool in_place, int threads) {
    Axis points = {length, planner->point_bytes >> (form == REAL_FORWARD), planner->point_bytes};
    return plan_rows(planner, (Lines){form, points, {.length = 1}, in_place, threads});
}

Pass *plan_lines(const Planner *planner, Lines lines) {
    if (lines.matrix)
        return plan_product(planner, lines);
    if (lines.points.in == planner->point_bytes >> (lines.form == REAL_FORWARD) &&
        lines.points.out == planner->point_bytes >> (lines.form == REAL_BACKWARD))
        return plan_rows(planner, lines);
    Pass *best = NULL;
    for (const InstructionSet *set = planner->set; set->name; set++) {
        const Kernels *kernels = kernels_of(planner, set);
        best = cheaper(best, lines.form == COMPLEX ? plan_columns(planner, kernels, lines)
                                                   : plan_real_columns(planner, kernels, lines));
    }
    Pass *tiled = best;
    for (const InstructionSet *set = planner->set; set->name && tiled && lines.form == COMPLEX; set++)
        best = cheaper(best, plan_short_columns(planner, kernels_of(planner, set), lines, tiled));
    bool is_bulky = best && best->scratch_bytes > GROUP_SCRATCH_LIMIT;
    if (best && !is_bulky && largest_factor(lines.points.length) <= LARGEST_FAST_FACTOR &&
        lines.lines.length >= MAX_LANES)
        return best;
    Pass *transposed = plan_transposed(planner, lines);
    return is_bulky && transposed ? transposed : cheaper(best, transposed);
}
