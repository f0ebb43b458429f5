// Jobs as one kernel, such as the axes of a cosine transform. Each finds its input on a shelf, or in L2.
#include "gpu/schedule.h"
#include "gpu/shelf.h"
#include "gpu/tiling.h"

#include <math.h>
#include <string.h>

// What the runners-up take turns at.
typedef enum { APART, THROUGH_L2, IN_BLOCK, IN_CLUSTER, WAYS } Way;

// The tiles that each pass on a shelf offers, and how far behind the best they may start and still win.
enum { VARIANTS = 3 };
static const double PROMISING = 1.1;

// A block with less on its shelf spends longer starting than working. A small job has time to spare for that.
enum { LEAST_SHELF_BYTES = 8192, LEAST_SMALL_SHELF_BYTES = 2048 };
static const double LEAST_SHELF_PART = 0.25; // of shared memory, where that is less still

typedef struct {
    Arena *arena;
    const Limits *limits;
    Chain chain;
    Shortlist *lists[MAX_PASSES]; // one for each block size
    Tile *tiles;                  // of the best
    Launch best;
    double nanoseconds; // of its call, or what a launch must beat to become the best
} Search;

static bool add_link(Chain *chain, const Schedule *schedule) {
    const Pass *pass = schedule->launches->passes;
    if (chain->count == MAX_PASSES || schedule->launch_count > 1 || schedule->launches->pass_count > 1 ||
        pass->job->in.view.callback || pass->job->out.view.callback)
        return false;
    chain->links[chain->count++] = pass;
    return true;
}

// Returns the nanoseconds of a call, and keeps the launch if it is the best so far.
static double try_tiles(Search *s, const Pass *passes, const Tile *tiles) {
    Launch trial = {.pass_count = s->chain.count, .passes = passes, .tiles = tiles};
    double on_device = settle_launch(s->limits, &trial, false);
    double nanoseconds = call_nanoseconds(on_device, count_kernels(&trial), 0, s->limits);
    if (nanoseconds < s->nanoseconds) {
        s->nanoseconds = nanoseconds;
        s->best = trial;
        s->best.tiles = memcpy(s->tiles, tiles, trial.pass_count * sizeof *tiles);
    }
    return nanoseconds;
}

// The passes share a block size, and the registers and shared memory of the greediest. So a pass's own best
// tile may not be the kernel's, and each tries its runners-up in turn.
static void try_size(Search *s, const Pass *passes, int size) {
    Tile tiles[MAX_PASSES];
    for (int p = 0; p < s->chain.count; p++) {
        if (!s->lists[p][size].count)
            return;
        tiles[p] = s->lists[p][size].tilings->tile;
    }
    double best = try_tiles(s, passes, tiles);
    for (int p = 0; p < s->chain.count && best < PROMISING * s->nanoseconds; p++)
        for (int v = 1; v < s->lists[p][size].count; v++) {
            Tile before = tiles[p];
            tiles[p] = s->lists[p][size].tilings[v].tile;
            double nanoseconds = try_tiles(s, passes, tiles);
            tiles[p] = nanoseconds < best ? tiles[p] : before;
            best = fmin(best, nanoseconds);
        }
}

static void try_passes(Search *s, const Pass *passes) {
    for (int p = 0; p < s->chain.count; p++) {
        if (!s->lists[p])
            s->lists[p] = ARENA_NEW(s->arena, Shortlist, COMMON_SIZES);
        find_tiles(s->limits, &passes[p], s->lists[p], passes->shelf ? VARIANTS : 1, INFINITY);
    }
    for (int size = 0; size < count_sizes(passes); size++)
        try_size(s, passes, size);
}

// Returns whether so many blocks can hold the part.
static bool try_shelf(Search *s, Shelf part, int blocks) {
    part.blocks = blocks;
    const Pass *passes = shelve_passes(s->arena, s->limits, &s->chain, part);
    if (passes)
        try_passes(s, passes);
    return passes;
}

static void try_blocks(Search *s) {
    Shelf part = narrowest_shelf(&s->chain);
    while (try_shelf(s, part, 1) && widen_shelf(&part, &s->chain))
        continue;
}

// More members would only call for more blocks, unless they make the runs in memory longer.
static void try_clusters(Search *s) {
    const Job *job = s->chain.links[0]->job;
    double least = fmin(is_small(job, s->limits) ? LEAST_SMALL_SHELF_BYTES : LEAST_SHELF_BYTES,
                        s->limits->shared_per_block * LEAST_SHELF_PART);
    Shelf part = narrowest_shelf(&s->chain);
    do {
        double bytes = points_on_shelf(job, &part) * point_bytes(job) / (job->real_axis < 0 ? 1 : 2);
        double most = fmin(s->limits->cluster_blocks, bytes / least);
        for (int blocks = 2; blocks <= most; blocks++)
            try_shelf(s, part, blocks);
    } while (cuts_rows(&part, &s->chain) && widen_shelf(&part, &s->chain));
}

static bool can_shelve(const Chain *chain) {
    return chain->links[chain->count - 1]->job->merges >> (chain->count - 1) & 1;
}

// A group is numbered by pieces, which must stand for the same axes in all passes.
static bool have_same_pieces(const Split *a, const Split *b) {
    for (int i = 0; i < a->piece_count; i++)
        if (a->pieces[i].axis != b->pieces[i].axis)
            return false;
    return a->piece_count == b->piece_count;
}

// In place, the later jobs keep to the memory of their own group, and spare the input of later ones.
// A convolution is bound by its arithmetic, and is no faster in a relay.
static bool can_relay(const Chain *chain) {
    for (int i = 0; i < chain->count; i++) {
        const Pass *link = chain->links[i];
        if (link->kind == JOB_CONVOLVE || (i > 0 && !link->job->in_place) ||
            !have_same_pieces(&link->split, &chain->links[0]->split))
            return false;
    }
    return true;
}

static void try_relay(Search *s) {
    const Chain *chain = &s->chain;
    if (!can_relay(chain))
        return;
    Pass *passes = ARENA_NEW(s->arena, Pass, chain->count);
    for (int i = 0; i < chain->count; i++) {
        make_pass(&passes[i], chain->links[i]->job, &chain->links[i]->split, NULL, 0);
        passes[i].load.is_handover = i > 0;
        passes[i].store.is_handover = i + 1 < chain->count;
    }
    if (!isinf(least_spill(s->limits, &(Launch){.pass_count = chain->count, .passes = passes})))
        try_passes(s, passes);
}

const Schedule *join_schedules(Arena *arena, const Limits *limits, const Schedule *first,
                               const Schedule *second, int choice) {
    Search s = {arena, limits, first->chain,
                .nanoseconds = choice ? INFINITY : first->nanoseconds + second->nanoseconds};
    if ((first->job && !add_link(&s.chain, first)) || !add_link(&s.chain, second))
        return NULL;
    s.tiles = ARENA_NEW(arena, Tile, s.chain.count);
    if (choice ? choice % WAYS == THROUGH_L2 : !is_cached(second->job, s.limits))
        try_relay(&s);
    if (can_shelve(&s.chain) && (!choice || choice % WAYS == IN_BLOCK))
        try_blocks(&s);
    if (can_shelve(&s.chain) && (!choice || choice % WAYS == IN_CLUSTER))
        try_clusters(&s);
    if (!s.best.pass_count)
        return NULL;
    Launch *launch = ARENA_NEW(arena, Launch, 1);
    *launch = s.best;
    Schedule *joined = ARENA_NEW(arena, Schedule, 1);
    *joined = (Schedule){.chain = s.chain,
                         .limits = *s.limits,
                         .launch_count = 1,
                         .launches = launch,
                         .nanoseconds = s.nanoseconds};
    joined->scratch_bytes = joined->counter_bytes = relay_counter_bytes(launch);
    return joined;
}
