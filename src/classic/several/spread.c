#include "classic/several/spread.h"

#include "math/integer.h"
#include "problem/problem.h"

// cuFFT's limits for one transform, and the strings that it gives each device if there are rows enough.
enum {
    MOST_PARTS_FOR_ONE = 16,
    SHORTEST_SLAB_AXIS = 32,
    SHORTEST_LINE = 64,
    SHORTEST_LINE_ON_8 = 128,
    SHORTEST_LINE_ON_16 = 1024,
    STRINGS_PER_PART = 4,
};

Share spread_share(int64_t items, int parts, int part) {
    return (Share){part * (items / parts) + min64(part, items % parts),
                   items / parts + (part < items % parts)};
}

int64_t spread_complex_bytes(const Spread *spread) {
    return 2 * type_bytes(spread->problem.in.type);
}

static bool is_power_of_two(int64_t n) {
    return (n & (n - 1)) == 0;
}

static Spacing spacing_of(const skfft_problem *problem, Buffer side) {
    Array array = problem_array(problem, side);
    Layout one = array_layout(&array, problem->rank);
    one.extent[0] = 1;
    return (Spacing){one.stride[0], layout_span(&one).high};
}

static mufftResult measure(const skfft_problem *given, bool in_place, Spacing *in, Spacing *out) {
    skfft_problem problem = *given;
    REQUIRE(planning_result(skfft_resolve(&problem, in_place)));
    *in = spacing_of(&problem, BUFFER_IN);
    *out = spacing_of(&problem, BUFFER_OUT);
    return MUFFT_SUCCESS;
}

static mufftResult spread_batch(Spread *spread) {
    Spacing in, out;
    spread->kind = SPREAD_BATCH;
    REQUIRE(measure(&spread->problem, false, &spread->input, &spread->output));
    REQUIRE(measure(&spread->problem, true, &in, &out));
    spread->in_place = (Spacing){in.distance == out.distance ? in.distance : 0, max64(in.span, out.span)};
    if (spread->output.span > spread->output.distance || spread->input.span > spread->input.distance)
        return refuse(MUFFT_NOT_SUPPORTED, "transforms that interleave or overlap cannot be dealt out to "
                                           "several devices: make each dist at least one transform's extent");
    return MUFFT_SUCCESS;
}

static mufftResult spread_line(Spread *spread) {
    int64_t n = spread->problem.shape[0];
    int parts = spread->parts;
    int shortest = parts == 16 ? SHORTEST_LINE_ON_16 : parts == 8 ? SHORTEST_LINE_ON_8 : SHORTEST_LINE;
    if (spread->problem.kind != SKFFT_C2C || !is_power_of_two(parts) || !is_power_of_two(n) || n < shortest)
        return refuse(MUFFT_INVALID_SIZE,
                      "one 1D transform must be complex, on 2, 4, 8 or 16 devices, and here have a power of "
                      "two of at least %d points",
                      shortest);
    spread->kind = SPREAD_LINE;
    // The second factor is the cube root, rounded up: that keeps the rows that are copied long.
    spread->rows = (int64_t)1 << ceil_div(__builtin_ctzll(n), 3);
    spread->columns = n / spread->rows;
    spread->strings = parts * (parts * STRINGS_PER_PART <= spread->rows ? STRINGS_PER_PART : 1);
    return MUFFT_SUCCESS;
}

static mufftResult spread_slabs(Spread *spread) {
    const skfft_problem *problem = &spread->problem;
    if (problem->shape[0] < SHORTEST_SLAB_AXIS || problem->shape[1] < SHORTEST_SLAB_AXIS)
        return refuse(MUFFT_INVALID_SIZE, "on several devices, the first two lengths must be at least %d",
                      SHORTEST_SLAB_AXIS);
    int64_t stored[] = {problem->shape[0], problem->shape[1], problem->rank == 3 ? problem->shape[2] : 1};
    if (problem->kind != SKFFT_C2C)
        stored[problem->rank - 1] = stored[problem->rank - 1] / 2 + 1;
    spread->kind = SPREAD_SLABS;
    spread->rows = stored[0];
    spread->columns = stored[1];
    spread->depth = stored[2];
    spread->strings = spread->parts;
    return MUFFT_SUCCESS;
}

// Embeds are welcome if they only spell out the layout that one transform must have.
static mufftResult check_packed(const skfft_problem *problem) {
    skfft_problem given = *problem;
    skfft_problem packed = {.kind = given.kind, .axes = given.axes, .placement = SKFFT_IN_PLACE};
    for (int axis = 0; axis < given.rank; axis++)
        packed.shape[axis] = given.shape[axis];
    REQUIRE(planning_result(skfft_resolve(&given, true)));
    REQUIRE(planning_result(skfft_resolve(&packed, true)));
    for (int axis = 1; axis < given.rank; axis++)
        if (given.shape[axis] > 1 && (given.in.strides[axis] != packed.in.strides[axis] ||
                                      given.out.strides[axis] != packed.out.strides[axis]))
            return refuse(MUFFT_NOT_SUPPORTED, "on several devices one transform is packed, with real rows "
                                               "padded as in place: pass NULL embeds");
    return MUFFT_SUCCESS;
}

mufftResult spread_of(const Transform *transform, int parts, Spread *spread) {
    const skfft_problem *given = &transform->problem;
    *spread = (Spread){.parts = parts, .problem = *given, .batch = given->shape[0], .depth = 1};
    if (given->in.type != SKFFT_F32 && given->in.type != SKFFT_F64)
        return refuse(MUFFT_SETUP_FAILED, "16-bit data cannot be transformed on several devices");
    if (spread->batch > 1)
        return spread_batch(spread);
    if (parts > MOST_PARTS_FOR_ONE)
        return refuse(MUFFT_INVALID_SIZE, "one transform takes at most %d devices", MOST_PARTS_FOR_ONE);
    REQUIRE(check_packed(given));
    skfft_problem *one = &spread->problem;
    *one = (skfft_problem){.kind = given->kind, .in.type = given->in.type};
    for (int axis = 1; axis < given->rank; axis++)
        if (given->shape[axis] > 1 || (axis == given->rank - 1 && given->kind != SKFFT_C2C))
            one->shape[one->rank++] = given->shape[axis];
    return one->rank < 2 ? spread_line(spread) : spread_slabs(spread);
}

mufftResult spread_check_format(const Spread *spread, int format) {
    int last = spread->kind == SPREAD_BATCH ? MUFFT_XT_FORMAT_INPLACE : MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED;
    if (format == MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED && spread->kind != SPREAD_LINE)
        return refuse(MUFFT_INVALID_PLAN, "the format 1D_INPUT_SHUFFLED is for a single 1D transform");
    if (format < 0 || format > last)
        return refuse(MUFFT_INVALID_VALUE, "the format is %d, and this plan takes 0 to %d", format, last);
    if (spread->kind == SPREAD_BATCH && format == MUFFT_XT_FORMAT_INPLACE && !spread->in_place.distance)
        return refuse(MUFFT_NOT_SUPPORTED,
                      "idist and odist differ in bytes: use the formats INPUT and OUTPUT");
    return MUFFT_SUCCESS;
}

// A batch is a single row.
static Piece piece_of_batch(const Spread *spread, int format, int part) {
    Spacing spacing = format == MUFFT_XT_FORMAT_INPUT    ? spread->input
                      : format == MUFFT_XT_FORMAT_OUTPUT ? spread->output
                                                         : spread->in_place;
    Share share = spread_share(spread->batch, spread->parts, part);
    int64_t bytes = share.count ? (share.count - 1) * spacing.distance + spacing.span : 0;
    return (Piece){part, 0, {0, 1}, {share.first * spacing.distance, bytes}};
}

size_t spread_part_bytes(const Spread *spread, int format, int part) {
    if (spread->kind == SPREAD_BATCH)
        return piece_of_batch(spread, format, part).bytes.count;
    int64_t by_rows = spread_share(spread->rows, spread->parts, part).count * spread->columns;
    int64_t by_columns = spread_share(spread->columns, spread->parts, part).count * spread->rows;
    return max64(by_rows, by_columns) * spread->depth * spread_complex_bytes(spread);
}

Deal spread_deal(const Spread *spread, int format, int other) {
    bool is_input = format == MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED || other == MUFFT_XT_FORMAT_1D_INPUT_SHUFFLED;
    int64_t rows = is_input ? spread->columns : spread->rows;
    int64_t columns = is_input ? spread->rows : spread->columns;
    int64_t entry = spread->depth * spread_complex_bytes(spread);
    bool is_shuffled = format > MUFFT_XT_FORMAT_INPLACE;
    Deal deal = {.count = is_shuffled ? (int)spread->strings : spread->parts};
    for (int i = 0; i < deal.count; i++) {
        Share strip = spread_share(columns, deal.count, i);
        int each = deal.count / spread->parts;
        if (spread->kind == SPREAD_BATCH)
            deal.pieces[i] = piece_of_batch(spread, format, i);
        else if (is_shuffled)
            deal.pieces[i] = (Piece){i / each,
                                     i % each * rows * strip.count * entry,
                                     {0, rows},
                                     {strip.first * entry, strip.count * entry}};
        else
            deal.pieces[i] = (Piece){i, 0, spread_share(rows, deal.count, i), {0, columns * entry}};
    }
    return deal;
}

Deal spread_whole(const Deal *deal) {
    Deal whole = {.count = 1};
    Piece *all = whole.pieces;
    for (const Piece *piece = deal->pieces; piece < deal->pieces + deal->count; piece++) {
        all->rows.count = max64(all->rows.count, piece->rows.first + piece->rows.count);
        all->bytes.count = max64(all->bytes.count, piece->bytes.first + piece->bytes.count);
    }
    return whole;
}
