// Two jobs as one relay, such as the two axes of a cosine transform: the second finds its input in L2.
#include "gpu/schedule.h"
#include "gpu/tiling.h"

#include <math.h>

enum { LINKS = 2 };

// A convolution is bound by its arithmetic, and is no faster in a relay.
static bool can_link(const Schedule *schedule) {
    const Job *job = schedule->launches->passes->job;
    return schedule->launch_count == 1 && schedule->launches->pass_count == 1 && job->kind != JOB_CONVOLVE &&
           !job->in.view.callback && !job->out.view.callback;
}

// A group is numbered by pieces, which must stand for the same axes in both passes.
static bool have_same_pieces(const Split *a, const Split *b) {
    for (int i = 0; i < a->piece_count; i++)
        if (a->pieces[i].axis != b->pieces[i].axis)
            return false;
    return a->piece_count == b->piece_count;
}

// In place, the second job keeps to the memory of its own group, and spares the input of later ones.
static bool can_join(const Schedule *first, const Schedule *second) {
    return can_link(first) && can_link(second) && second->job->in_place &&
           have_same_pieces(&first->launches->passes->split, &second->launches->passes->split);
}

// Gives the launch its fastest tiles, and returns its nanoseconds.
static double choose_tiles(Arena *arena, const Limits *limits, Launch *launch) {
    Shortlist lists[LINKS][RELAY_SIZES];
    for (int p = 0; p < LINKS; p++)
        find_tiles(limits, &launch->passes[p], lists[p], 1, INFINITY);
    double best = INFINITY;
    for (int size = 0; size < RELAY_SIZES; size++) {
        if (!lists[0][size].count || !lists[1][size].count)
            continue;
        Tile *tiles = ARENA_NEW(arena, Tile, LINKS);
        for (int p = 0; p < LINKS; p++)
            tiles[p] = lists[p][size].tilings->tile;
        Launch trial = {.pass_count = LINKS, .passes = launch->passes, .tiles = tiles};
        double nanoseconds = settle_launch(limits, &trial, false);
        if (nanoseconds < best) {
            best = nanoseconds;
            *launch = trial;
        }
    }
    return best;
}

const Schedule *join_schedules(Arena *arena, const Schedule *first, const Schedule *second, int choice) {
    const Limits *limits = &first->limits;
    if (!can_join(first, second) || (choice ? choice % 2 == 0 : is_cached(first->job, limits)))
        return NULL;
    Pass *passes = ARENA_NEW(arena, Pass, LINKS);
    make_pass(&passes[0], first->job, &first->launches->passes->split, NULL, 0);
    make_pass(&passes[1], second->job, &second->launches->passes->split, NULL, 0);
    passes[0].store.is_handover = passes[1].load.is_handover = true;
    Launch *launch = ARENA_NEW(arena, Launch, 1);
    *launch = (Launch){.pass_count = LINKS, .passes = passes};
    if (isinf(least_spill(limits, launch)))
        return NULL;
    double nanoseconds =
        call_nanoseconds(choose_tiles(arena, limits, launch), count_kernels(launch), 0, limits);
    if (nanoseconds >= (choice ? INFINITY : first->nanoseconds + second->nanoseconds))
        return NULL;
    Schedule *joined = ARENA_NEW(arena, Schedule, 1);
    *joined =
        (Schedule){.limits = *limits, .launch_count = 1, .launches = launch, .nanoseconds = nanoseconds};
    joined->scratch_bytes = joined->counter_bytes = relay_counter_bytes(launch);
    return joined;
}
