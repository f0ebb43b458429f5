// How the passes of a kernel are grouped and spaced.
#include "gpu/schedule.h"
#include "math/integer.h"

#include <math.h>

// The gaps to try between the last write of a group and its first read, as parts of the blocks that are
// resident. A short one makes readers wait, and a long one spills.
static const double GAPS[] = {0.85, 1.2};
// As parts of L2. Ever more of what is on its way is evicted to memory, and all of it at the lost part.
static const double LOST_PART = 0.877;
static const double LEAST_GAP_PART = 0.1; // that any tiles' gap holds
static const double MOST_GROUP_PART = 0.7;
// More slices would mix the passes no better, and waste tickets where they divide the tiles unevenly.
static const double MOST_TICKETS_A_TILE = 1.05;
enum { MOST_SLICES = 32 };
enum { MOST_BLOCKS = 1 << 30 }; // of one kernel, which leaves a grid room for idle tickets

static bool is_transformed(const Pass *passes, int count, int piece) {
    for (int p = 0; p < count; p++)
        if (transforms(&passes[p], piece))
            return true;
    return false;
}

// By all groups together, in the first hand-over, which stands for the others.
static double handed_bytes(const Launch *launch) {
    return side_bytes(launch->passes->job, launch->passes->store.side);
}

static double lost_part(const Limits *limits, double held_bytes) {
    return fmin(1, held_bytes / (double)limits->l2_bytes / LOST_PART);
}

double least_spill(const Limits *limits, const Launch *launch) {
    const Pass *passes = launch->passes;
    int handovers = launch->pass_count - 1;
    if (!handovers)
        return 0;
    double all = handed_bytes(launch);
    double group = all;
    for (int i = 0; i < passes->split.piece_count; i++)
        group /= is_transformed(passes, launch->pass_count, i) ? 1 : (double)passes->extent[i];
    double l2 = (double)limits->l2_bytes;
    if (group >= MOST_GROUP_PART * l2)
        return INFINITY;
    return all * 2 * handovers * lost_part(limits, fmin(all, handovers * group + LEAST_GAP_PART * l2));
}

int64_t relay_share(const Relay *relay, int pass) {
    return ceil_div(relay->tiles[pass], relay->slices);
}

// Widths are powers of two or whole pieces, so the widest tile's is a multiple of the others'.
static void form_groups(Launch *launch) {
    Relay *relay = &launch->relay;
    const Split *split = &launch->passes->split;
    const Shelf *shelf = launch->passes->shelf;
    int count = is_relay(launch) ? launch->pass_count : 1;
    relay->groups = 1;
    for (int i = 0; i < split->piece_count; i++) {
        bool whole =
            is_transformed(launch->passes, count, i) || (shelf && shelf->axis == split->pieces[i].axis);
        relay->width[i] = 1;
        for (int p = 0; p < count; p++)
            relay->width[i] = max64(relay->width[i], whole ? launch->passes[p].split.pieces[i].length
                                                           : tile_width(&launch->tiles[p], i));
        relay->groups *= ceil_div(launch->passes->extent[i], relay->width[i]);
    }
    for (int p = 0; p < count; p++) {
        const Pass *pass = &launch->passes[p];
        relay->tiles[p] = 1;
        for (int i = 0; i < split->piece_count; i++)
            if (!transforms(pass, i))
                relay->tiles[p] *=
                    ceil_div(min64(relay->width[i], pass->extent[i]), tile_width(&launch->tiles[p], i));
    }
}

static int64_t choose_slices(const Relay *relay, int pass_count) {
    for (int64_t slices = MOST_SLICES;; slices--) {
        int64_t tiles = 0;
        int64_t tickets = 0;
        for (int p = 0; p < pass_count; p++) {
            tiles += relay->tiles[p];
            tickets += round_up(relay->tiles[p], slices);
        }
        if ((double)tickets <= MOST_TICKETS_A_TILE * (double)tiles)
            return slices;
    }
}

// Spaces the passes by that gap, and notes what that costs.
static void space_passes(const Limits *limits, Launch *launch, double gap, bool in_ring) {
    Relay *relay = &launch->relay;
    Demand *demand = &launch->demand;
    int handovers = launch->pass_count - 1;
    double groups = (double)relay->groups;
    double running_groups = resident_blocks(demand, limits) * limits->processors / demand->blocks * groups;
    int64_t rounds = (int64_t)ceil(gap * running_groups * (double)relay->slices);
    relay->lag = min64(relay->slices + rounds, relay->slices * relay->groups);
    // A slot is free again once the last pass has left it, and most of a gap later nobody waits for that.
    int64_t slots = 1 + ceil_div(relay->lag * handovers + rounds * 2 / 3, relay->slices);
    relay->slots = in_ring && slots < relay->groups ? slots : 0;
    double held_groups = fmin(groups, (double)(relay->lag * handovers) / (double)relay->slices);
    double lost = lost_part(limits, handed_bytes(launch) * held_groups / groups);
    // L2 writes a ring's old contents back to memory, although nobody will read them.
    demand->spilled_bytes = handed_bytes(launch) * (2 * handovers * lost + (relay->slots ? 1 - lost : 0));
    demand->gap = gap;
    demand->running_groups = running_groups;
}

// Returns the relay's nanoseconds.
static double choose_gap(const Limits *limits, Launch *launch, bool in_ring) {
    launch->relay.slices = choose_slices(&launch->relay, launch->pass_count);
    Launch trial = *launch;
    double best = INFINITY;
    for (size_t i = 0; i < sizeof GAPS / sizeof *GAPS; i++) {
        space_passes(limits, &trial, GAPS[i], in_ring);
        double nanoseconds = kernel_nanoseconds(&trial.demand, limits);
        if (nanoseconds < best) {
            best = nanoseconds;
            *launch = trial;
        }
    }
    return best;
}

double settle_launch(const Limits *limits, Launch *launch, bool in_ring) {
    Demand *demand = &launch->demand;
    *demand = (Demand){0};
    for (int p = 0; p < launch->pass_count; p++) {
        Rounds rounds;
        add_pass(demand, &rounds, limits, &launch->passes[p], &launch->tiles[p]);
        add_rounds(demand, &rounds, launch->tiles[p].threads);
    }
    form_groups(launch);
    if (demand->blocks > MOST_BLOCKS)
        return INFINITY;
    return is_relay(launch) ? choose_gap(limits, launch, in_ring) : kernel_nanoseconds(demand, limits);
}

size_t relay_counter_bytes(const Launch *launch) {
    int64_t counters = 1 + launch->relay.groups * launch->pass_count;
    return is_relay(launch) ? round_up(counters * (int64_t)sizeof(uint32_t), COUNTER_ALIGNMENT) : 0;
}
