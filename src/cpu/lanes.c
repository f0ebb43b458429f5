#include "cpu/lanes.h"

#include "support/error.h"

#include <math.h>

// The cost model, in cycles for each slot, fitted to timings of the codelets on Zen 3.
static const double LEAST_COST = 2.1;     // of loading and storing it
static const double OPERATION_COST = 0.3; // of any arithmetic
static const double PRODUCT_COST = 0.55;  // more, since a product also loads or copies an operand
static const double STAGE_COST = 0.4;     // more than in a loop timed alone
static const double TWIDDLE_COST = 1.1;
static const double CROWDING_COST = 1.8; // more, if the butterfly leaves the twiddles no registers
static const double SHUFFLE_COST = 1.1;  // for each round of a transposition
static const double WIDEST_COST = 1.25;  // a factor: many processors have fewer units of 512 bits
static const double L2_COST = 3, L3_COST = 12;

static bool is_printed(const Kernels *kernels, int radix, CodeletKind kind) {
    return radix <= MAX_RADIX && kernels->radices[radix].codelet[kind];
}

static bool is_looped(const Kernels *kernels, int radix, bool twiddled) {
    return radix > 1 && !is_printed(kernels, radix, twiddled ? CODELET_TWIDDLED : CODELET_PLAIN) &&
           smallest_factor(radix) == radix;
}

static double width_factor(const Kernels *kernels) {
    return kernels->slot_bytes > CACHE_LINE ? WIDEST_COST : 1;
}

double radix_cost(const Kernels *kernels, int radix, bool twiddled) {
    double cost = LEAST_COST;
    if (is_looped(kernels, radix, twiddled)) {
        cost = 2 * LEAST_COST + (OPERATION_COST + PRODUCT_COST) * radix;
    } else {
        const Radix *printed = &kernels->radices[radix];
        double crowding = fmax(0, log2(2.0 * radix / kernels->registers));
        cost =
            fmax(cost, crowding / 2 +
                           (OPERATION_COST * printed->operations + PRODUCT_COST * printed->products) / radix);
    }
    if (twiddled)
        cost += TWIDDLE_COST + (radix % 8 == 0 && 2 * radix >= kernels->registers ? CROWDING_COST : 0);
    return cost * width_factor(kernels);
}

double interleaved_cost(const Kernels *kernels, int radix) {
    static const double REGISTER_COST = 2.6;                              // for a vector that finds none
    int operations = kernels->radices[radix].real_operations + 3 * radix; // each bin is loaded and mixed
    return (OPERATION_COST * operations + REGISTER_COST * max64(0, radix - kernels->registers)) *
           width_factor(kernels);
}

double turning_cost(const Kernels *kernels, int radix, int squares) {
    static const double ROUND_COST = 0.5; // for each vector: of shuffles, and four more to twiddle and store
    static const double TILES_COST = 0.5; // for each bin, if there are several squares
    double turning = ROUND_COST * squares * kernels->lanes * (__builtin_ctz(kernels->lanes) + 4);
    return interleaved_cost(kernels, radix) +
           (turning + TILES_COST * (squares > 1) * radix) * width_factor(kernels);
}

double transpose_cost(const Kernels *kernels) {
    return SHUFFLE_COST * (1 + __builtin_ctz(kernels->lanes)) * width_factor(kernels);
}

double spill_cost(size_t bytes) {
    return bytes <= L1_BYTES ? 0 : bytes <= L2_BYTES ? L2_COST : L3_COST;
}

typedef struct {
    int count;
    int radix[MAX_STAGES];
    double cost; // for each slot
} Radices;

// A radix that divides the length.
typedef struct {
    int radix;
    double cost[2]; // plain and twiddled
} Candidate;

typedef struct {
    const Lanes *lanes;
    int count;
    Candidate candidates[MAX_PRIME]; // largest first
    Radices best;
} Search;

static double cost_of(const Lanes *lanes, int radix, bool twiddled) {
    return radix_cost(lanes->kernels, radix, twiddled) + STAGE_COST + (double)CALL_COST / lanes->length;
}

static void list_candidates(Search *search) {
    const Lanes *lanes = search->lanes;
    int largest = (int)max64(MAX_RADIX, largest_factor(lanes->length));
    for (int radix = largest; radix > 1; radix--)
        if ((int)lanes->length % radix == 0 &&
            (is_printed(lanes->kernels, radix, CODELET_PLAIN) || is_looped(lanes->kernels, radix, false)))
            search->candidates[search->count++] =
                (Candidate){radix, {cost_of(lanes, radix, false), cost_of(lanes, radix, true)}};
}

// Where an end stage cannot move the data, a stage of radix 1 does.
static void consider(Search *search, const Radices *factors) {
    const Lanes *lanes = search->lanes;
    Radices all = {0};
    if (lanes->enters && !is_printed(lanes->kernels, factors->radix[0], CODELET_ENTER))
        all.radix[all.count++] = 1;
    for (int i = 0; i < factors->count; i++)
        all.radix[all.count++] = factors->radix[i];
    if (lanes->leaves &&
        (all.count == lanes->enters || !is_printed(lanes->kernels, all.radix[all.count - 1], CODELET_LEAVE)))
        all.radix[all.count++] = 1;
    all.cost = factors->cost + (all.count - factors->count) * LEAST_COST;
    if (all.cost < search->best.cost)
        search->best = all;
}

// The first radix has no twiddles, so any may go there; the others' order matters little. No twiddled
// radix costs less than 1.5 cycles for each doubling of the length, which prunes the search.
static void search_radices(Search *search, Radices *factors, int rest, int from) {
    if (rest == 1)
        consider(search, factors);
    double cost = factors->cost;
    if (cost + 1.5 * (31 - __builtin_clz(rest)) >= search->best.cost || factors->count == MAX_STAGES - 2)
        return;
    for (int i = from; i < search->count; i++) {
        const Candidate *candidate = &search->candidates[i];
        if (rest % candidate->radix)
            continue;
        factors->cost = cost + candidate->cost[factors->count > 0];
        factors->radix[factors->count++] = candidate->radix;
        search_radices(search, factors, rest / candidate->radix, factors->count > 1 ? i : 0);
        factors->count--;
    }
    factors->cost = cost;
}

static CodeletKind kind_of(const Lanes *lanes, int stage, bool twiddled) {
    if (lanes->enters && stage == 0)
        return CODELET_ENTER;
    if (lanes->leaves && stage == lanes->count - 1)
        return twiddled ? CODELET_TWIDDLED_LEAVE : CODELET_LEAVE;
    return twiddled ? CODELET_TWIDDLED : CODELET_PLAIN;
}

// The stage joins `radix` transforms of length `done`.
static Stage plan_stage(const Lanes *lanes, int index, int radix, int64_t done, int parts) {
    const Kernels *kernels = lanes->kernels;
    ptrdiff_t slot = kernels->slot_bytes;
    CodeletKind kind = kind_of(lanes, index, done > 1 && radix > 1);
    Stage stage = {is_printed(kernels, radix, kind) ? kernels->radices[radix].codelet[kind] : kernels->prime,
                   .sweep = {.radix = radix, .count = done}};
    Sweep *sweep = &stage.sweep;
    int64_t in_part = lanes->length / parts / (done * radix);
    if (kind == CODELET_ENTER) {
        sweep->count = sweep->in.leg = lanes->length / radix;
        sweep->out.repeat = (ptrdiff_t)lanes->tile_bytes;
    } else if (index == lanes->count - 1) {
        sweep->in = (Walk){lanes->part_bytes, slot, (ptrdiff_t)lanes->tile_bytes};
        sweep->out = (Walk){done, 1, slot};
    } else if (lanes->rounds > 1 || parts == 1) {
        sweep->in = (Walk){done * slot, slot, done * radix * slot};
        stage.repeats = in_part;
    } else { // either done or in_part is 1
        sweep->count = done * in_part;
        sweep->in = (Walk){done * slot, done > 1 ? slot : radix * slot, lanes->part_bytes};
        stage.repeats = parts;
    }
    return stage;
}

static size_t places_bytes(const Lanes *lanes) {
    return whole_lines((lanes->length + 1) * sizeof(int32_t));
}

bool plan_lanes(Lanes *lanes, const Kernels *kernels, int64_t length, bool enters, bool leaves) {
    if (length > MAX_TILE_POINTS || largest_factor(length) > MAX_PRIME)
        return false;
    *lanes = (Lanes){kernels, length, .enters = enters, .leaves = leaves};
    Search search = {lanes, .best.cost = INFINITY};
    list_candidates(&search);
    search_radices(&search, &(Radices){.count = length == 1, .radix = {1}}, (int)length, 0);
    const Radices *best = &search.best;
    if (best->count == 0)
        return false;
    int parts = best->radix[best->count - 1];
    ptrdiff_t slot = kernels->slot_bytes;
    lanes->count = best->count;
    lanes->cost = best->cost * length;
    lanes->part_bytes = length / parts * slot;
    lanes->part_bytes += lanes->part_bytes % CROWDED_BYTES ? 0 : whole_lines(slot);
    lanes->tile_bytes = whole_lines(parts * lanes->part_bytes + slot);
    lanes->rounds = best->count > 3 || (best->count == 3 && lanes->tile_bytes > L1_BYTES) ? parts : 1;
    // Twiddles telescope to fewer than the length, and so do the roots of looped primes.
    lanes->table_bytes = 2 * places_bytes(lanes) + whole_lines(2 * length * point_bytes(kernels));
    int64_t done = 1;
    for (int i = 0; i < best->count; done *= best->radix[i++])
        lanes->stages[i] = plan_stage(lanes, i, best->radix[i], done, parts);
    return true;
}

static void fill_places(const Lanes *lanes, int32_t *before, int32_t *after) {
    ptrdiff_t slot = lanes->kernels->slot_bytes;
    int64_t known = 1;
    int64_t done = lanes->length;
    before[0] = 0;
    for (int i = lanes->count - 1; i >= 0; i--) {
        int radix = lanes->stages[i].sweep.radix;
        done /= radix;
        ptrdiff_t leg = i == lanes->count - 1 ? lanes->part_bytes : done * slot;
        for (int64_t k = known; k < known * radix; k++)
            before[k] = (int32_t)(before[k - known] + leg);
        known *= radix;
    }
    int64_t in_part = lanes->length / lanes->stages[lanes->count - 1].sweep.radix;
    for (int64_t k = 0; k < lanes->length; k++)
        after[k] = (int32_t)(k < in_part ? k * slot : after[k - in_part] + lanes->part_bytes);
    before[lanes->length] = after[lanes->length] = (int32_t)(lanes->tile_bytes - slot);
}

skfft_status fill_lanes(Lanes *lanes, char *table) {
    const Kernels *kernels = lanes->kernels;
    int32_t *before = (int32_t *)table;
    int32_t *after = (int32_t *)(table + places_bytes(lanes));
    fill_places(lanes, before, after);
    lanes->before = lanes->stages[0].sweep.places = before;
    lanes->after = after;
    table += 2 * places_bytes(lanes);
    int64_t done = 1;
    for (int i = 0; i < lanes->count; i++) {
        Sweep *sweep = &lanes->stages[i].sweep;
        int radix = sweep->radix;
        if (done > 1) {
            sweep->twiddles = table;
            TRY(fill_roots(kernels, table, done * radix, (Progression){done, 0, 1},
                           (Progression){radix - 1, 1, 1}));
            table += done * (radix - 1) * point_bytes(kernels);
        }
        if (lanes->stages[i].codelet == kernels->prime) {
            sweep->roots = table;
            TRY(fill_roots(kernels, table, radix, (Progression){1, 1, 0}, (Progression){radix, 0, 1}));
            table += radix * point_bytes(kernels);
        }
        done *= radix;
    }
    return SKFFT_OK;
}
