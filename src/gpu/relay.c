// How passes that share a kernel are grouped and spaced.
#include "gpu/schedule.h"
#include "math/integer.h"

#include <math.h>

// As parts of L2. The gap, from the last write of a group to its first read, covers the blocks in
// flight. Ever more of what is on its way is evicted to memory, and all of it at the lost part.
static const double GAP_PART = 0.14;
static const double LOST_PART = 0.661;
static const double MOST_GROUP_PART = 0.7;
// L2 writes this much of a ring's old contents back to memory, although nobody will read them.
static const double RING_WRITTEN_BACK = 0.363;
// More slices would mix the passes no better, and waste tickets where they divide the tiles unevenly.
static const double MOST_TICKETS_A_TILE = 1.05;
enum { MOST_SLICES = 32, COUNTER_ALIGNMENT = 256 };

static bool is_transformed(const Pass *passes, int count, int piece) {
    for (int p = 0; p < count; p++)
        if (transforms(&passes[p], piece))
            return true;
    return false;
}

static double group_bytes(const Pass *pass, const int64_t *width) {
    double bytes = point_bytes(pass->job);
    for (int i = 0; i < pass->split.piece_count; i++)
        bytes *=
            (double)width[i] / (i == pass->split.halved && width[i] == pass->split.pieces[i].length ? 2 : 1);
    return bytes;
}

static double lost_part(const Limits *limits, double held_bytes) {
    return fmin(1, held_bytes / (double)limits->l2_bytes / LOST_PART);
}

double least_spill(const Limits *limits, const Launch *launch) {
    const Pass *passes = launch->passes;
    int handovers = launch->pass_count - 1;
    if (!handovers)
        return 0;
    int64_t width[MAX_PIECES] = {0};
    for (int i = 0; i < passes->split.piece_count; i++)
        width[i] = is_transformed(passes, launch->pass_count, i) ? passes->split.pieces[i].length : 1;
    double l2 = (double)limits->l2_bytes;
    double group = group_bytes(passes, width);
    if (group >= MOST_GROUP_PART * l2)
        return INFINITY;
    double all = job_points(passes->job) * point_bytes(passes->job);
    return all * 2 * handovers * lost_part(limits, fmin(all, handovers * group + GAP_PART * l2));
}

int64_t relay_share(const Relay *relay, int pass) {
    return ceil_div(relay->tiles[pass], relay->slices);
}

// Widths are powers of two or whole pieces, so the widest tile's is a multiple of the others'.
static void form_groups(Launch *launch) {
    Relay *relay = &launch->relay;
    const Split *split = &launch->passes->split;
    relay->groups = 1;
    for (int i = 0; i < split->piece_count; i++) {
        bool whole = is_transformed(launch->passes, launch->pass_count, i);
        relay->width[i] = whole ? split->pieces[i].length : 1;
        for (int p = 0; p < launch->pass_count; p++)
            relay->width[i] = max64(relay->width[i], tile_width(&launch->tiles[p], i));
        relay->groups *= ceil_div(launch->passes->extent[i], relay->width[i]);
    }
    for (int p = 0; p < launch->pass_count; p++) {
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

double plan_relay(const Limits *limits, Launch *launch, bool in_ring) {
    Relay *relay = &launch->relay;
    form_groups(launch);
    if (launch->pass_count == 1)
        return 0;
    int handovers = launch->pass_count - 1;
    double l2 = (double)limits->l2_bytes;
    double bytes = group_bytes(launch->passes, relay->width);
    relay->slices = choose_slices(relay, launch->pass_count);
    int64_t gap = (int64_t)ceil(GAP_PART * l2 / handovers / bytes * (double)relay->slices);
    relay->lag = min64(relay->slices + gap, relay->slices * relay->groups);
    // A slot is free again once the last pass has left it, and most of a gap later nobody waits for that.
    int64_t slots = 1 + ceil_div(relay->lag * handovers + gap * 2 / 3, relay->slices);
    relay->slots = in_ring && slots < relay->groups ? slots : 0;
    double held =
        bytes * fmin((double)relay->groups, (double)(relay->lag * handovers) / (double)relay->slices);
    double lost = lost_part(limits, held);
    return bytes * (double)relay->groups *
           (2 * handovers * lost + (relay->slots ? RING_WRITTEN_BACK * (1 - lost) : 0));
}

size_t relay_counter_bytes(const Launch *launch) {
    int64_t counters = 1 + launch->relay.groups * launch->pass_count;
    return launch->pass_count > 1 ? round_up(counters * (int64_t)sizeof(uint32_t), COUNTER_ALIGNMENT) : 0;
}
