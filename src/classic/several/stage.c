#include "classic/several/stage.h"

enum { AXIS_X = 1 << 0, AXIS_Y = 1 << 1, AXIS_Z = 1 << 2 };

bool stage_can_start(const Spread *spread, bool is_shuffled) {
    if (spread->kind != SPREAD_SLABS)
        return !is_shuffled;
    skfft_kind kind = spread->problem.kind;
    return kind == SKFFT_C2C || spread->problem.rank == 3 || is_shuffled == (kind == SKFFT_C2R);
}

// Real rows are padded on both sides, also in a stage that runs out of place.
static void pad_real_rows(skfft_problem *problem) {
    int64_t *strides = problem->kind == SKFFT_R2C ? problem->in.strides : problem->out.strides;
    int last = problem->rank - 1;
    strides[last] = 1;
    strides[last - 1] = 2 * (problem->shape[last] / 2 + 1);
    if (last == 2)
        strides[0] = strides[1] * problem->shape[1];
}

// Whole rows let a device transform y, and whole columns x. Axis z goes along with one of them: for real
// transforms first on the way forward and last on the way back.
static void slab_problem(const Spread *spread, SpreadStage stage, int part, skfft_problem *problem) {
    const skfft_problem *whole = &spread->problem;
    bool has_rows = stage == ROWS_FIRST || stage == ROWS_LAST;
    bool is_first = stage == ROWS_FIRST || stage == COLUMNS_FIRST;
    bool takes_last_axis = whole->kind == SKFFT_C2C ? has_rows : is_first == (whole->kind == SKFFT_R2C);
    *problem = (skfft_problem){
        .kind = takes_last_axis ? whole->kind : SKFFT_C2C,
        .rank = whole->rank,
        .shape = {spread->rows, spread->columns, whole->rank == 3 ? spread->depth : 0},
        .axes = (has_rows ? AXIS_Y : AXIS_X) | (takes_last_axis && whole->rank == 3 ? AXIS_Z : 0),
        .direction = whole->kind == SKFFT_C2R ? SKFFT_INVERSE : SKFFT_FORWARD,
        .placement = is_first ? SKFFT_OUT_OF_PLACE : SKFFT_IN_PLACE,
        .in.type = whole->in.type,
    };
    if (takes_last_axis)
        problem->shape[whole->rank - 1] = whole->shape[whole->rank - 1];
    int64_t *dealt = &problem->shape[has_rows ? 0 : 1];
    *dealt = spread_share(*dealt, spread->parts, part).count;
    if (problem->kind != SKFFT_C2C)
        pad_real_rows(problem);
}

// A row of twiddles is the product of a coarse table and a fine one, each about its square root in length.
static int64_t fine_count(const Spread *spread) {
    return (int64_t)1 << __builtin_ctzll(spread->columns) / 2;
}

Table stage_twiddles(const Spread *spread, int part, bool of_output, bool inverse) {
    Share rows = spread_share(spread->rows, spread->parts, part);
    int64_t fine = fine_count(spread), sign = inverse ? -1 : 1;
    return (Table){
        .kind = TABLE_ROOTS,
        .type = spread->problem.in.type,
        .order = spread->rows * spread->columns,
        .rows = {rows.count, sign * rows.first, sign},
        .columns = of_output ? (Progression){fine, 0, 1} : (Progression){spread->columns / fine, 0, fine},
    };
}

// Point a + factor2 * b is transformed along b into row a, twiddled, and transformed down the columns.
static bool line_problem(const Spread *spread, SpreadStage stage, skfft_problem *problem) {
    int64_t strings = spread->strings / spread->parts, rows = spread->rows, columns = spread->columns;
    int64_t width = rows / spread->strings, fine = fine_count(spread), coarse = columns / fine;
    if (stage == ROWS_FIRST)
        *problem = (skfft_problem){
            .shape = {strings, width, columns}, .axes = AXIS_Z, .in.strides = {width * columns, 1, width}};
    else if (stage == TWIDDLES) // a transform of length 1 leaves only the multipliers
        *problem = (skfft_problem){
            .shape = {1, strings * width, coarse, fine},
            .axes = AXIS_X,
            .placement = SKFFT_IN_PLACE,
            .in = {.multiplier = SKFFT_COMPLEX_MULTIPLIER, .multiplier_strides = {0, coarse, 1, 0}},
            .out = {.multiplier = SKFFT_COMPLEX_MULTIPLIER, .multiplier_strides = {0, fine, 0, 1}},
        };
    else
        *problem = (skfft_problem){.shape = {strings, rows, columns / spread->strings},
                                   .axes = AXIS_Y,
                                   .placement = SKFFT_EITHER_PLACE};
    problem->in.type = spread->problem.in.type;
    return stage != COLUMNS_FIRST && stage != ROWS_LAST;
}

bool stage_problem(const Spread *spread, SpreadStage stage, int part, skfft_problem *problem) {
    if (spread->kind == SPREAD_LINE)
        return line_problem(spread, stage, problem);
    if (spread->kind == SPREAD_SLABS) {
        slab_problem(spread, stage, part, problem);
        return stage != TWIDDLES && stage_can_start(spread, stage == COLUMNS_FIRST || stage == ROWS_LAST);
    }
    *problem = spread->problem;
    problem->shape[0] = spread_share(spread->batch, spread->parts, part).count;
    return stage == ROWS_FIRST && problem->shape[0] > 0;
}
