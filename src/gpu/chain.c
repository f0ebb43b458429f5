// Jobs as one kernel, such as the axes of a cosine transform. Each finds its input on its block's shelf, or
// in L2.
#include "gpu/schedule.h"
#include "gpu/shelf.h"
#include "gpu/tiling.h"

#include <math.h>

// What the runners-up take turns at.
typedef enum { APART, THROUGH_L2, THROUGH_SHELF, WAYS } Way;

typedef struct {
    Arena *arena;
    const Limits *limits;
    Chain chain;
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

// The passes share a block size.
static void try_passes(Search *s, const Pass *passes) {
    int count = s->chain.count;
    Tile *tiles = ARENA_NEW(s->arena, Tile, count * COMMON_SIZES);
    bool lacks[COMMON_SIZES] = {false};
    for (int p = 0; p < count; p++) {
        Shortlist lists[COMMON_SIZES];
        find_tiles(s->limits, &passes[p], lists, 1, INFINITY);
        for (int size = 0; size < COMMON_SIZES; size++)
            if (lists[size].count)
                tiles[size * count + p] = lists[size].tilings->tile;
            else
                lacks[size] = true;
    }
    for (int size = 0; size < COMMON_SIZES; size++, tiles += count) {
        if (lacks[size])
            continue;
        Launch trial = {.pass_count = count, .passes = passes, .tiles = tiles};
        double on_device = settle_launch(s->limits, &trial, false);
        double nanoseconds = call_nanoseconds(on_device, count_kernels(&trial), 0, s->limits);
        if (nanoseconds < s->nanoseconds) {
            s->nanoseconds = nanoseconds;
            s->best = trial;
        }
    }
}

static void try_shelves(Search *s) {
    const Chain *chain = &s->chain;
    if (!(chain->links[chain->count - 1]->job->merges >> (chain->count - 1) & 1))
        return;
    Shelf shelf = narrowest_shelf(chain);
    do {
        const Pass *passes = shelve_passes(s->arena, s->limits, chain, shelf);
        if (!passes)
            return;
        try_passes(s, passes);
    } while (widen_shelf(&shelf, chain));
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

const Schedule *join_schedules(Arena *arena, const Schedule *first, const Schedule *second, int choice) {
    Search s = {arena, &first->limits, first->chain,
                .nanoseconds = choice ? INFINITY : first->nanoseconds + second->nanoseconds};
    if ((first->job && !add_link(&s.chain, first)) || !add_link(&s.chain, second))
        return NULL;
    if (choice ? choice % WAYS == THROUGH_L2 : !is_cached(second->job, s.limits))
        try_relay(&s);
    if (!choice || choice % WAYS == THROUGH_SHELF)
        try_shelves(&s);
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
