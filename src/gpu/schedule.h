// A job's passes, their tiles, and the kernels that they are grouped into.
#pragma once
#include "gpu/cost.h"
#include "gpu/program.h"

// Passes that share a kernel hand the data over through L2, one group at a time: a group is a part
// of the data that those passes do not mix with the rest. Blocks draw tickets, in rounds that hold a
// slice of a group for each pass, and each pass is `lag` rounds behind the one before. That is at
// least a whole group, so a block waits only for lower tickets, which are already running.
typedef struct {
    int64_t width[MAX_PIECES]; // of a group
    int64_t groups;
    int64_t tiles[MAX_PASSES]; // in a group
    int64_t slices;            // of a group
    int64_t lag;
    int64_t slots; // groups that the scratch holds, in a ring; 0 if they all have their own place
    int64_t slot_bytes;
} Relay;

// One kernel, not counting one that clears its counters. If it is no relay, each of its tiles is a group.
typedef struct {
    int pass_count;
    const Pass *passes;
    const Tile *tiles;
    Relay relay;
    Demand demand;
} Launch;

struct Schedule {
    const Job *job; // or NULL if it joins several
    Chain chain;    // of the jobs that it joins
    Limits limits;
    Side middle; // the data between passes
    int launch_count;
    Launch *launches;
    size_t counter_bytes, scratch_bytes; // the counters are the start of the scratch
    double nanoseconds;
};

// The bytes that a launch's hand-overs spill however it is tiled, or infinity if L2 cannot hold a group.
double least_spill(const Limits *limits, const Launch *launch);
// Fills in the demand and the relay of a launch whose tiles are chosen. Returns its nanoseconds.
double settle_launch(const Limits *limits, Launch *launch, bool in_ring);

enum { COUNTER_ALIGNMENT = 256 };

static inline bool is_relay(const Launch *launch) {
    return relays(launch->passes);
}
static inline int count_kernels(const Launch *launch) {
    return is_relay(launch) ? 2 : 1;
}
// A counter for the tickets, and one for each pass of each group.
size_t relay_counter_bytes(const Launch *launch);
// The tickets that a pass has in each round.
int64_t relay_share(const Relay *relay, int pass);
